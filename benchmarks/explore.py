"""The time of each view beyond one concept: `python -m benchmarks.explore [--cpu]`.

Requests pass through the whole site in this process, but through no socket. The lists are made up, and half judged.
It works in a scratch database: SQLite, or one beside `DATABASE_URL`.
"""

import argparse
import time
from collections.abc import Callable
from statistics import median

from benchmarks.made_up import made_up_wordlist
from benchmarks.scratch import scratch_database

USUAL, LARGE = (50, 200), (100, 1000)  # languages and concepts; the large list is only searched
REPEATS = 3


def measure(languages: int, concepts: int, clock: Callable[[], float]) -> dict[str, tuple[float, float, float]]:
    """For each page, in ms: its very first view, its first after a word is corrected, and the one after that."""
    from django.test import Client

    from annotation.explore import search, survey
    from annotation.wordlists.words import correct_form
    from engine.align import sets
    from engine.cognates.settings import Settings
    from tests import site

    user = site.make_user(f"reader-{concepts}")
    scope = site.make_dataset(user, made_up_wordlist(languages, concepts, judged=0.5))
    is_large = (languages, concepts) == LARGE
    if not is_large:
        site.propose(scope, Settings(method="turchin"))
    client = Client(headers={"Host": "localhost", "HX-Request": "true"})
    client.force_login(user)
    form = scope.dataset.forms.earliest("pk")
    pages = {
        "search by spelling": scope.url("words", q="ka"),
        "search by sound": scope.url("words", q="# k V", by="sound"),
        "languages": scope.url("languages"),
        "one language": scope.url("language", form.language_id),
        "concepts": scope.url("concepts"),
        "sets": scope.url("sets"),
        "one set": scope.url("set", form.judgments.get().cognate_set_id),
        "correspondences": scope.url("correspondences"),
        "patterns": scope.url("patterns"),
        "shared cognates": scope.url("shared-cognates"),
        "checks": scope.url("checks"),
        "history": scope.url("history"),
    }

    def view(url: str, *, after_an_edit: bool) -> float:
        if after_an_edit:
            correct_form(scope, form.pk, None, note=str(scope.dataset.revision))
        start = clock()
        assert client.get(url).status_code == 200
        return 1000 * (clock() - start)

    def first_view(url: str) -> float:
        for cache in (sets._task, survey._shelf, search._index):
            cache.cache_clear()
        return view(url, after_an_edit=False)

    times = {}
    for name, url in pages.items():
        if is_large and not name.startswith("search"):
            continue
        first = [first_view(url) for _ in range(REPEATS)]
        edited, again = ([view(url, after_an_edit=edit) for _ in range(REPEATS)] for edit in (True, False))
        times[name] = median(first), median(edited), median(again)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cpu", action="store_true", help="CPU time in place of wall time, for a busy machine")
    clock = time.process_time if parser.parse_args().cpu else time.perf_counter
    with scratch_database():
        import cognateweb.wsgi  # noqa: F401  (sets the process up as a server's)

        measure(4, 4, clock)  # loads the code, the templates and the kernels
        print("| page, in ms | words | first view | after an edit | again |\n|---|--:|--:|--:|--:|")
        for languages, concepts in (USUAL, LARGE):
            for name, times in measure(languages, concepts, clock).items():
                print(f"| {name} | {languages * concepts:,} | {' | '.join(f'{ms:,.0f}' for ms in times)} |", flush=True)


if __name__ == "__main__":
    main()
