"""How near each tree method comes to Glottolog, and how fast the default is: `python -m benchmarks.trees`.

No model has seen the family that it is scored on, and inference never sees a Glottocode or the reference.
Trees from RAxML and MrBayes are kept in .cache/trees by their input, so only the first run is long.
"""

import argparse
import hashlib
import os
import runpy
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from statistics import fmean

from engine.align.scores import SoundScores
from engine.cognates.learned.learner import Learner
from engine.cognates.registry import resolve_names
from engine.cognates.settings import Settings
from engine.formats.newick import parse_newick, to_newick
from engine.trees.evidence import Evidence, gather
from engine.trees.infer import build_tree, infer
from engine.trees.runs import Run, conclude, execute
from engine.trees.settings import MATRIX_METHODS, TreeSettings
from engine.trees.tree import Node
from engine.wordlist import Wordlist
from training import corpus
from training.learned.folds import held_out_weights
from training.sound_scores import train_sound_scores

CACHE = Path(__file__).resolve().parents[1] / ".cache" / "trees"
MOST_LANGUAGES = 100
TIMED_LIST = "lexibank-iecor"
RAXML = TreeSettings("raxml", starts=1, resamples=0)
MRBAYES = TreeSettings("mrbayes", generations=50_000)


@dataclass(frozen=True, slots=True)
class Trial:
    label: str
    settings: TreeSettings


DEFAULT = Trial("the default, with expert judgments", TreeSettings(resamples=0))
TRIALS = [
    DEFAULT,
    Trial("the default, from words alone", TreeSettings(sets="proposed", resamples=0)),
    Trial("neighbour joining on PMI distances", TreeSettings("nj-pmi", resamples=0)),
    Trial("RAxML on expert cognates", RAXML),
    Trial("RAxML on proposed cognates", replace(RAXML, sets="proposed")),
    Trial("RAxML on alignments", replace(RAXML, characters="alignments")),
    Trial("RAxML on autoencoder bits", replace(RAXML, characters="autoencoder")),
    Trial("MrBayes on expert cognates", MRBAYES),
]


class TimeIsUp(Exception):
    pass


def reference_path(entry: corpus.Entry) -> Path:
    return corpus.CORPUS / "glottolog" / f"{entry.name}.nwk"


@cache
def blinded(entry: corpus.Entry) -> Wordlist:
    wordlist = entry.read()
    return replace(wordlist, languages=[replace(one, glottocode="", group="") for one in wordlist.languages])


@cache
def judged(entry: corpus.Entry) -> corpus.Judged:
    return corpus.Judged.read(entry)


@cache
def held_out_sounds(families: frozenset[str]) -> SoundScores:
    return train_sound_scores([judged(entry) for entry in corpus.trainable(families)])


def held_out_evidence(entry: corpus.Entry, settings: TreeSettings) -> Evidence:
    wordlist, detection, sounds = blinded(entry), None, None
    if settings.sets == "proposed":
        wordlist = replace(wordlist, sets=[], judgments=[])
        learner = Learner(wordlist, resolve_names(Settings()), weights=held_out_weights(entry.families))
        detection = learner.propose(wordlist)
    if settings.method == "nj-pmi" or settings.characters == "alignments":
        sounds = held_out_sounds(entry.families)
    return gather(wordlist, settings, detection=detection, sounds=sounds)


def cache_path(evidence: Evidence) -> Path:
    settings = evidence.settings
    key = repr((settings.method, settings.starts, settings.generations, evidence.names)).encode()
    return CACHE / f"{hashlib.sha256(key + evidence.characters.states().tobytes()).hexdigest()[:20]}.nwk"


def program_tree(evidence: Evidence, may_run: bool) -> Node | None:
    path, settings = cache_path(evidence), evidence.settings
    if may_run and not path.exists():
        runs = [Run(0, seed, evidence.characters) for seed in range(1, settings.starts + 1)]
        finished = [(0, execute(run, settings, lambda done, output: None)) for run in runs]
        CACHE.mkdir(parents=True, exist_ok=True)
        path.write_text(to_newick(conclude(finished, evidence.names, settings)[0]), "utf-8")
    return parse_newick(path.read_text("utf-8")) if path.exists() else None


@cache
def independent_scorer() -> Callable[[Path, Path], float]:
    return runpy.run_path(str(corpus.CORPUS.parent / "tools" / "score.py"))["quartet_distance"]


def distance(entry: corpus.Entry, trial: Trial, may_run: bool) -> float | None:
    evidence = held_out_evidence(entry, trial.settings)
    tree = program_tree(evidence, may_run) if trial.settings.method in MATRIX_METHODS else infer(evidence).tree
    if tree is None:
        return None
    with tempfile.TemporaryDirectory() as folder:
        found = Path(folder) / "found.nwk"
        found.write_text(to_newick(tree), "utf-8")
        return independent_scorer()(reference_path(entry), found)


def print_accuracy(trials: list[Trial], run_up_to: int) -> None:
    sizes = {entry: len(blinded(entry).languages) for entry in corpus.entries() if reference_path(entry).exists()}
    entries = sorted((entry for entry, size in sizes.items() if size <= MOST_LANGUAGES), key=sizes.__getitem__)
    results: dict[Trial, dict[corpus.Entry, float]] = {}
    print("| method | lists | mean GQD | the default on the same lists |\n|---|---|---|---|")
    for trial in dict.fromkeys([DEFAULT, *trials]):
        found = {entry: distance(entry, trial, may_run=sizes[entry] <= run_up_to) for entry in entries}
        results[trial] = scored = {entry: score for entry, score in found.items() if score is not None}
        if scored:
            default = fmean(results[DEFAULT][entry] for entry in scored)
            print(f"| {trial.label} | {len(scored)} | {fmean(scored.values()):.3f} | {default:.3f} |", flush=True)
    print("\n| list | languages | " + " | ".join(trial.label for trial in results) + " |")
    print("|---" * (len(results) + 2) + "|")
    for entry in entries:
        cells = (f"{scores[entry]:.3f}" if entry in scores else "" for scores in results.values())
        print(f"| `{entry.name}` | {sizes[entry]} | " + " | ".join(cells) + " |")


def print_speed(patience: float) -> None:
    """Wall-clock time on all cores, from a wordlist in memory. RAxML is stopped once it is far enough behind."""
    wordlist = blinded(corpus.entry(TIMED_LIST))
    print(f"\n| `{TIMED_LIST}` | seconds | CPU seconds |\n|---|---|---|")
    seconds = {}
    for sets in ("both", "proposed"):
        build_tree(blinded(corpus.entry("list2017-tujia")), TreeSettings(sets=sets))  # loads the compiled kernels
        start, cpu = time.perf_counter(), time.process_time()
        build_tree(wordlist, TreeSettings(sets=sets))
        seconds[sets] = time.perf_counter() - start
        source = "expert judgments" if sets == "both" else "words alone, sets redrawn"
        print(f"| the default, 100 resamples, {source} | {seconds[sets]:.1f} | {time.process_time() - cpu:.1f} |")
    start, cpu, bound = time.perf_counter(), os.times().children_user, ""

    def stop_when_late(done: float, message: str) -> None:
        if time.perf_counter() - start > patience * seconds["both"]:
            raise TimeIsUp

    try:
        build_tree(wordlist, RAXML, progress=stop_when_late)
    except TimeIsUp:
        bound = "over "
    taken = time.perf_counter() - start
    print(f"| one RAxML search | {bound}{taken:.0f} | {bound}{os.times().children_user - cpu:.0f} |")
    print(f"\nWith expert judgments the default is {bound}{taken / seconds['both']:.0f} times faster.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["accuracy", "speed"])
    parser.add_argument("--method", default="", metavar="TEXT", help="only the methods whose label holds this")
    parser.add_argument(
        "--run-up-to", type=int, default=MOST_LANGUAGES, metavar="N", help="languages; larger lists only from the cache"
    )
    parser.add_argument("--patience", type=float, default=100, help="stop RAxML at this many times the default's time")
    args = parser.parse_args()
    if args.only != "speed":
        print_accuracy([trial for trial in TRIALS if args.method in trial.label], args.run_up_to)
    if args.only != "accuracy":
        print_speed(args.patience)


if __name__ == "__main__":
    main()
