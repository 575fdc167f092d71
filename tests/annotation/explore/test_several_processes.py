"""Each web process keeps what it has worked out from a dataset, and none is told of an edit."""

import json
import re
from contextlib import ExitStack
from html import unescape

import pytest
from django.utils.html import strip_tags

from engine.formats import to_bytes
from tests.live_site import Visitor, Web, team_site
from tests.servers import free_port, running, scratch_folder
from tests.site import PASSWORD, small_wordlist

# In a new database, English and German are languages 1 and 2, their words for 'hand' 7 and 8, and its set is 2.
PAGES = {
    "words": "words/",
    "search": "words/?q=hent",
    "languages": "languages/",
    "English": "languages/1/",
    "concepts": "concepts/",
    "sets": "sets/",
    "set": "sets/2/",
    "correspondences": "correspondences/?left=1&right=2",
    "patterns": "patterns/",
    "shared": "shared/",
    "checks": "checks/",
    "opinion": "checks/?check=second-opinion",
    "bibliography": "bibliography/",
}
SOURCE = "@book{Kroonen2013, author = {Kroonen, Guus}, title = {Etymological Dictionary}, year = {2013}}"
# A request to the API, and what some pages then say for the first time.
EDITS = [
    (
        ("PATCH", "forms/7/", {"version": 0, "text": "hent", "segments": ["h", "e", "n", "t"]}),
        {
            "words": "hand English hent h e n t set 2",
            "search": "hand English hent",
            "English": "hand hent h e n t set 2 +3",
            "sets": "set 2 hand 4 hent, hant",
            "set": "English hent h e n t",
            "correspondences": "e a 1",
            "patterns": "e a ɑ a",
        },
    ),
    (
        ("PATCH", "judgments/13/", {"version": 0, "set": 5}),
        {
            "words": "dɒɡ d ɒ ɡ set 5",
            "English": "German 100%",
            "sets": "set 5 dog 5",
            "correspondences": "5 sets in common",
            "patterns": "ɒ ʊ ɔ ɵ a",
            "shared": '"shared": [[5, 5, 5, 5, 3, 2]',
        },
    ),
    (
        ("PATCH", "languages/2/", {"version": 0, "name": "Deutsch"}),
        dict.fromkeys(["words", "languages", "English", "set", "correspondences", "patterns", "shared"], "Deutsch"),
    ),
    (
        ("PATCH", "concepts/2/", {"version": 0, "name": "palm"}),
        dict.fromkeys(["words", "search", "English", "concepts", "sets", "set"], "palm"),
    ),
    (
        ("POST", "forms/", {"language": 1, "concept": 2, "text": "hent"}),
        {
            "words": "31 words",
            "search": "2 words",
            "languages": "English 6 5",
            "English": "6 words",
            "concepts": "palm 7 6",
            "checks": "Words entered twice 1",
        },
    ),
    (("POST", "sources/", {"bibtex": SOURCE}), {"bibliography": "Kroonen, Guus. 2013. Etymological Dictionary."}),
    (
        ("PATCH", "sets/2/", {"version": 0, "proto_form": "*handuz", "sources": ["Kroonen2013[207]"]}),
        {"sets": "*handuz", "English": "*handuz", "set": "Kroonen, Guus. 2013."},
    ),
    (
        ("PATCH", "sources/", {"key": "Kroonen2013", "seen": SOURCE, "bibtex": SOURCE.replace("{2013}", "{2009}")}),
        {"bibliography": "Kroonen, Guus. 2009.", "set": "Kroonen, Guus. 2009."},
    ),
    (("POST", "undo/", {}), {"set": "Citations None.", "sets": "set 2 palm 4"}),
    (
        ("DELETE", "languages/6/?version=0", {}),
        {"words": "26 words", "languages": "5 languages", "concepts": "tooth 5 5", "shared": "[[5, 5, 5, 5, 3],"},
    ),
]


def pages_at(port, browser):
    """The text of each, without the times, which pass."""
    browser.port, texts = port, {}
    for name, path in PAGES.items():
        answer = browser.get(f"/datasets/1/{path}")
        assert answer.status == 200, name
        main = re.sub(r"(?s)<time.*?</time>", "", re.search(r"(?s)<main.*</main>", answer.text)[0])
        texts[name] = " ".join(unescape(strip_tags(main.replace("<", " <"))).split())
    return texts


@pytest.fixture
def site_and_ports():
    """A port for each process, so that a request can choose which one answers."""
    with scratch_folder() as folder, ExitStack() as stack:
        site = stack.enter_context(team_site(folder, ["quick"], COGNATEWEB_THREADS="1"))
        ports = [site.port]
        for number in range(2):
            ports.append(free_port())
            web = Web([*site.program, "web"], ports[-1], folder / f"web-{number}.log", env=site.environment)
            stack.enter_context(running(web))
        yield site, ports


@pytest.mark.sweep
def test_every_process_shows_an_edit_that_another_took(site_and_ports):
    site, (*busy, idle) = site_and_ports
    browser, link = Visitor(site.port), site.first_account_path()
    browser.get(link)
    browser.submit(link, username="owner", password1=PASSWORD, password2=PASSWORD)
    script = site.client_of("owner")
    script.finish(script.upload("/api/v1/datasets/", "small.zip", to_bytes(small_wordlist(judged=True), "cldf")))
    site.workers[0].stop()  # or new proposals could arrive between two views

    before = pages_at(idle, browser)
    assert [pages_at(port, browser) for port in busy] == [before, before]
    for number, ((method, path, body), news) in enumerate(EDITS):
        script.port = busy[number % 2]
        answer = script.send(method, f"/api/v1/datasets/1/{path}", json.dumps(body), Content_Type="application/json")
        assert 200 <= answer.status < 300, answer.text
        after, elsewhere = (pages_at(port, browser) for port in busy)
        for page, text in news.items():
            assert text not in before[page] and text in after[page], (path, page, after[page])
        assert elsewhere == after, path
        before = after
    assert pages_at(idle, browser) == before, "a process that has missed all the edits"

    assert "No opinion yet" in before["opinion"]
    site.workers[0].start()
    script.finish(script.post("/api/v1/datasets/1/runs/"))
    assert not any("No opinion yet" in pages_at(port, browser)["opinion"] for port in (*busy, idle))
