"""The published methods beside LingPy and their papers: `python -m benchmarks.methods [PART ...]`.

accuracy   each list scored by parameters that never saw its family; the first run trains those, and runs LingPy
commands   the whole `detect` command beside LingPy's, both timed now (about 7 minutes, nearly all LingPy's)
computing  the other methods' computing time beside LingPy's (about 8 minutes)
scale      time and memory as the languages grow
"""

import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import fmean

from benchmarks.lingpy_peer import Cost, lexstat_seconds, lingpy_scores, run_command, run_lingpy
from engine import formats
from engine.cognates.comparison import Comparison, compare
from engine.cognates.detect import detect
from engine.cognates.judged import gold_sets
from engine.cognates.parameters import Parameters
from engine.cognates.proposals import without_sets
from engine.cognates.settings import Settings
from engine.wordlist import Wordlist
from training.corpus import CORPUS, Entry, entries, entry
from training.held_out import held_out_parameters, svm_paper_parameters

# Each row's method and partition, and LingPy's name for the two.
ROWS = {
    ("turchin", "upgma"): "turchin",
    ("edit", "upgma"): "edit",
    ("sca", "upgma"): "sca",
    ("pmi", "upgma"): None,
    ("lexstat", "upgma"): "lexstat",
    ("lexstat", "infomap"): "lexstat-infomap",
    ("lexstat", "mcl"): None,
    ("lexstat", "crp"): None,
    ("svm", "infomap"): None,
}
SVM_PAPER = {"jaeger2017-abvd": 0.817, "jaeger2017-central_asian": 0.929, "jaeger2017-ielex": 0.820}
MORPHEME_PAPER = {"list2016-bai": 0.893, "list2016-chinese": 0.835, "list2016-tujia": 0.916}
TIMED, LARGEST = "jaeger2017-abvd", "lexibank-grollemundbantu"
REPEATS = 3

read = cache(Entry.read)


def scored(wordlist: Wordlist, settings: Settings, parameters: Parameters) -> Comparison:
    detection = detect(wordlist, replace(settings, use_judgments=False), parameters=parameters)
    comparison = compare(detection, gold_sets(wordlist, settings.morphemes))
    assert comparison is not None
    return comparison


@cache
def held_out(source: Entry, method: str, partition: str) -> Comparison:
    return scored(read(source), Settings(method, partition), held_out_parameters(source.families))


def accuracy() -> None:
    tests = entries("test")
    six = [source for source in tests if source.name.startswith("list2017-")]
    print_head(
        "score",
        "partition",
        "F, 6 lists",
        "LingPy",
        "F, 14 lists",
        "corrections",
        "average precision",
        "calibration error",
    )
    for choice, peer in ROWS.items():
        found = [held_out(source, *choice) for source in tests]
        print_row(
            *(f"`{name}`" for name in choice),
            share(held_out(source, *choice).scores.f for source in six),
            share(lingpy_scores(source, peer).f for source in six) if peer else "",
            share(one.scores.f for one in found),
            f"{fmean(one.scores.corrections for one in found):.1f}",
            share(one.average_precision or 0 for one in found),
            share(one.calibration_error for one in found),
        )

    print_head("LexStat-Infomap", "F", "LingPy", "corrections", "LingPy")
    both = {
        f"`{source.name}`": [(held_out(source, "lexstat", "infomap").scores, lingpy_scores(source, "lexstat-infomap"))]
        for source in tests
    }
    for name, pairs in (both | {"mean": [pair for (pair,) in both.values()]}).items():
        sides = list(zip(*pairs, strict=True))
        corrections = (f"{fmean(one.corrections for one in side):.1f}" for side in sides)
        print_row(name, *(share(one.f for one in side) for side in sides), *corrections)

    print_head("list", "method", "F", "paper")
    for name, published in SVM_PAPER.items():
        found_f = scored(read(entry(name)), Settings("svm"), svm_paper_parameters()).scores.f
        print_row(f"`{name}`", "`svm`, trained on the paper's 15 lists", share([found_f]), share([published]))
    for name, published in MORPHEME_PAPER.items():
        wordlist = formats.read(CORPUS / "partial" / f"{name}.tsv").wordlist
        parameters = held_out_parameters(frozenset({"Sino-Tibetan"}))
        found_f = scored(wordlist, Settings("lexstat", morphemes=True), parameters).scores.f
        print_row(f"`{name}`", "`lexstat --morphemes`", share([found_f]), share([published]))


def commands() -> None:
    print_head("whole command", "method", "seconds", "LingPy's LexStat-Infomap", "ratio", "ratio of CPU seconds")
    for name, methods in (("list2017-romance", ["lexstat"]), (TIMED, ["lexstat", "learned"])):
        theirs = run_lingpy(entry(name), "lexstat-infomap")
        for method in methods:
            ours = command_cost(entry(name).read(), method, REPEATS)
            ratios = f"{theirs.wall / ours.wall:.0f}", f"{theirs.cpu / ours.cpu:.0f}"
            print_row(f"`{name}`", f"`{method}`", f"{ours.wall:.2f}", f"{theirs.wall:.0f}", *ratios)


def computing() -> None:
    source = entry(TIMED)
    wordlist = without_sets(source.read())
    theirs = {(method, "upgma"): float(run_lingpy(source, method).printed) for method in ("turchin", "edit", "sca")}
    theirs |= {("lexstat", name): cost for name, cost in lexstat_seconds(source, {"upgma": 0.6, "mcl": 0.55}).items()}
    print_head("score", "partition", "CPU seconds", "LingPy", "ratio")
    for choice in ROWS:
        ours = min(computing_seconds(wordlist, Settings(*choice)) for _ in range(REPEATS))
        peer = (f"{theirs[choice]:.1f}", f"{theirs[choice] / ours:.0f}") if choice in theirs else ("", "")
        print_row(*(f"`{name}`" for name in choice), f"{ours:.2f}", *peer)


def scale() -> None:
    whole = entry(LARGEST).read()
    print_head("method", "languages", "million pairs", "seconds", "CPU seconds", "for a million pairs", "peak MB")
    for method, step in (("lexstat", 4), ("lexstat", 2), ("lexstat", 1), ("svm", 1)):
        kept = {language.id for language in whole.languages[::step]}
        part = replace(whole, forms=[form for form in whole.forms if form.language in kept])
        pairs = sum(len(forms) * (len(forms) - 1) / 2e6 for forms in part.forms_by_concept().values())
        cost = command_cost(part, method, repeats=1)
        figures = (f"{value:.1f}" for value in (pairs, cost.wall, cost.cpu, cost.cpu / pairs))
        print_row(f"`{method}`", str(len(kept)), *figures, f"{cost.megabytes:.0f}")


def command_cost(wordlist: Wordlist, method: str, repeats: int) -> Cost:
    """The median run on the words without their judgments, after one on a few words that compiles the kernels."""
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder) / "in.tsv", Path(folder) / "out.tsv"
        command = Path(sys.executable).with_name("cognateweb"), "detect", source, target, "--method", method
        formats.write(replace(without_sets(wordlist), forms=wordlist.forms[::20]), source)
        run_command(*command)
        formats.write(without_sets(wordlist), source)
        return sorted((run_command(*command) for _ in range(repeats)), key=lambda cost: cost.wall)[repeats // 2]


def computing_seconds(wordlist: Wordlist, settings: Settings) -> float:
    start = time.process_time()
    detect(wordlist, settings, threads=1)
    return time.process_time() - start


def share(values: Iterable[float]) -> str:
    """Their mean, as .123."""
    return f"{fmean(values):.3f}".removeprefix("0")


def print_head(*headings: str) -> None:
    print()
    print_row(*headings)
    print("|---" * len(headings) + "|")


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main(names: Sequence[str]) -> None:
    parts = {part.__name__: part for part in (accuracy, commands, computing, scale)}
    if not set(names) <= parts.keys():
        raise SystemExit(__doc__)
    for name in names or parts:
        parts[name]()


if __name__ == "__main__":
    main(sys.argv[1:])
