import csv
import io
from itertools import combinations

import pytest

from engine.formats import read_bytes
from tests import site


def finished_run(api, **settings):
    started = api.post("runs/", 201, **{"method": "turchin"} | settings)
    site.finish_jobs()
    return api.get(f"runs/{started['id']}/")


def test_a_run_needs_no_parameter(api):
    run = api.get(f"runs/{api.client.post(f'{api.base}runs/').json()['id']}/")
    assert (run["state"], run["method"]) == ("queued", api.get("/methods/")["default_method"])
    assert "queued" in api.get(f"runs/{run['id']}/pairs/", 409)["detail"]


def test_a_run_posted_as_a_form_keeps_the_defaults(api):
    api.client.post(f"{api.base}runs/", "method=sca&threshold=0.4", content_type="application/x-www-form-urlencoded")
    (run,) = api.rows("runs/", method="sca")
    assert run["use_judgments"]


@pytest.mark.parametrize("settings", [{"method": "magic"}, {"threshold": 2}, {"threshold": "nan"}, {"treshold": 0.5}])
def test_wrong_settings_start_nothing(api, settings):
    api.post("runs/", 400, **settings)
    assert api.rows("/jobs/") == []


def test_proposals_cover_every_word_and_continue_judged_sets(api):
    forms = api.rows("forms/")
    judgment = api.post("judgments/", form=forms[0]["id"], new_set="a")
    run = finished_run(api)
    proposals = api.rows("proposals/")
    assert proposals == api.rows("proposals/", run=run["id"])
    words = {word["form"]: word for proposal in proposals for word in proposal["words"]}
    assert words.keys() == {form["id"] for form in forms}
    assert words[judgment["form"]]["set"] == judgment["set"]


def test_a_proposal_and_the_file_of_pairs_give_the_same_probabilities(api):
    run = finished_run(api, method="sca")
    table = csv.DictReader(io.StringIO(api.get(f"runs/{run['id']}/pairs/").decode()), delimiter="\t")
    in_file = {(row["ID_A"], row["ID_B"]): float(row["PROBABILITY"]) for row in table}
    names = {form["id"]: form["identifier"] for form in api.rows("forms/")}
    given = {}
    for listed in api.rows("proposals/"):
        proposal = api.get(f"proposals/{listed['id']}/")
        pairs = combinations([names[word["form"]] for word in proposal["words"]], 2)
        given.update(zip(pairs, proposal["probabilities"], strict=True))
    assert len(given) == 75
    assert given == pytest.approx(in_file, abs=2e-4)


def test_an_export_holds_proposals_only_when_asked(api):
    finished_run(api)
    plain, filled = (api.get("export/tsv/", **query) for query in ({}, {"proposals": "true"}))
    assert [len(read_bytes(content, "words.tsv").wordlist.proposals) for content in (plain, filled)] == [0, 30]


def test_a_run_is_scored_regrouped_and_removed(judged_api):
    api = judged_api
    path = f"runs/{finished_run(api, method='edit', use_judgments=False)['id']}/"
    assert api.get(f"{path}evaluation/")["comparison"]["words"] == 30
    lumped = api.get(f"{path}regroup/", threshold=1)
    assert (lumped["sets"], lumped["scores"]["recall"]) == (5, 1)
    api.get(f"{path}regroup/", 400, threshold="nan")
    regrouped = api.post(f"{path}regroup/", threshold=1)["id"]
    site.finish_jobs()
    assert api.get(f"runs/{regrouped}/evaluation/")["comparison"]["scores"] == pytest.approx(lumped["scores"])
    api.delete(path)
    assert [run["id"] for run in api.rows("runs/")] == [regrouped]


def test_a_run_is_scored_on_judgments_that_came_after_it(api):
    path = f"runs/{finished_run(api)['id']}/evaluation/"
    api.post("judgments/bulk/", add=[{"form": form["id"], "new_set": "a"} for form in api.rows("forms/", limit=6)])
    api.get(path, 409)
    api.post("runs/evaluate/")
    site.finish_jobs()
    assert api.get(path)["comparison"]["words"] == 6


def test_comparing_starts_a_run_of_every_method(api):
    started = api.post("runs/compare/")["runs"]
    assert {api.get(f"runs/{run['id']}/")["method"] for run in started} == api.get("/methods/")["methods"].keys()
