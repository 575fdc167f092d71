"""The default detector: `python -m benchmarks.learned [PART ...]`.

accuracy   each list scored by weights that never saw its family; the first run trains those, in a few minutes
others     the same for the remaining test lists, and for morphemes
costs      learning from one more concept beside a full run, and the largest list's time and memory

`python -m benchmarks.methods commands` times the whole command beside LingPy.
"""

import sys
import time
import timeit
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import numpy as np

from benchmarks.methods import LARGEST, command_cost, print_head, print_row, share
from engine import formats
from engine.cognates.certainty import assess
from engine.cognates.comparison import compare
from engine.cognates.detect import detect
from engine.cognates.evaluation import PartitionScores, calibration_error, score_partition
from engine.cognates.judged import gold_sets, judged_sets
from engine.cognates.learned.learner import Learner
from engine.cognates.pairs import same_label
from engine.cognates.result import ConceptProposal
from engine.cognates.second_opinion import second_opinion
from engine.cognates.settings import Settings
from engine.wordlist import Wordlist
from training.corpus import CORPUS, entries, entry
from training.learned.certainty import expert_groups, held_out_certainty, misplaced
from training.learned.examples import cut, judged_only
from training.learned.folds import held_out_weights, scored_lists

Proposals = dict[str, ConceptProposal]
Figures = dict[str, float]

SPLITS = 4
CUTS = 3
RELEARNT = "rama2018-ie"
MOVED_SHARE, TOP_SHARE = 0.02, 0.05


class Trial:
    def __init__(self, wordlist: Wordlist, families: frozenset[str]) -> None:
        self.wordlist, self.families = wordlist, families
        self.learner = Learner(wordlist, weights=held_out_weights(families))
        self.concepts = self.learner.items.concept_ids
        self.sets = wordlist.word_sets()

    def propose(self, reviewed: Collection[str], wanted: Collection[str]) -> Proposals:
        proposals = self.learner.propose(judged_only(self.wordlist, set(reviewed)), wanted).concepts
        networks = held_out_certainty(self.families)
        for one in proposals.values():
            nothing_judged = np.zeros(len(one.forms), dtype=bool)
            one.certainty, one.expected_corrections = assess(one.probabilities, one.groups, nothing_judged, networks)
        return proposals

    def score(self, proposals: Proposals) -> PartitionScores:
        gold = [(name, self.sets[form][0]) for name, one in proposals.items() for form in one.forms]
        return score_partition(
            gold, [(name, group) for name, one in proposals.items() for group in one.groups.tolist()]
        )

    def calibration(self, proposals: Proposals) -> float:
        cognate = np.concatenate([same_label(expert_groups(one, self.sets)) for one in proposals.values()])
        return calibration_error(cognate, np.concatenate([one.probabilities for one in proposals.values()]))

    def misplaced_among_least_certain(self, proposals: Proposals) -> float:
        wrong = np.concatenate([misplaced(expert_groups(one, self.sets), one.groups) for one in proposals.values()])
        order = np.argsort(np.concatenate([one.certainty for one in proposals.values()]), kind="stable")
        return float(wrong[order[: len(order) // 5]].sum() / max(wrong.sum(), 1))


def unreviewed(trial: Trial) -> Figures:
    proposals = trial.propose((), trial.concepts)
    scores = trial.score(proposals)
    return {
        "F": scores.f,
        "corrections": scores.corrections,
        "least certain": trial.misplaced_among_least_certain(proposals),
    }


def partly_reviewed(trial: Trial) -> Figures:
    """Concepts are reviewed from one random half, and the other half is scored. Each half takes both parts in turn."""
    rows = []
    for split in range(SPLITS):
        order = np.random.default_rng(split // 2).permutation(trial.concepts).tolist()[:: -1 if split % 2 else 1]
        half = len(order) // 2
        few, many = (trial.propose(order[:count], order[half:]) for count in (round(len(order) / 8), half))
        rows.append(
            {
                "F, 12.5%": trial.score(few).f,
                "F, 50%": trial.score(many).f,
                "calibration, 12.5%": trial.calibration(few),
                "least certain, 12.5%": trial.misplaced_among_least_certain(few),
            }
        )
    return means(rows)


def whole_review(trial: Trial) -> Figures:
    """The concept with the most expected corrections is next. To save time, proposals are made anew after each of the
    first concepts and then whenever the reviewed ones have grown by a fifth; the site does so after every one."""
    corrected: Proposals = {}
    while open_concepts := [name for name in trial.concepts if name not in corrected]:
        proposals = trial.propose(corrected, open_concepts)
        queue = sorted(open_concepts, key=lambda name: -proposals[name].expected_corrections)
        corrected |= {name: proposals[name] for name in queue[: 1 + len(corrected) // 5]}
    expected = 100 * sum(one.expected_corrections for one in corrected.values()) / len(trial.wordlist.forms)
    return {"corrections, whole review": trial.score(corrected).corrections, "corrections foreseen": expected}


def planted_slips(trial: Trial) -> Figures:
    """Some words are moved to another set of their concept. How many does the second opinion rank at its top?"""
    random = np.random.default_rng(0)
    wordlist = trial.wordlist
    choices = {
        name: sorted({trial.sets[form.id][0] for form in forms}) for name, forms in wordlist.forms_by_concept().items()
    }
    movable = [form for form in wordlist.forms if len(choices[form.concept]) > 1]
    moved = {}
    for number in random.permutation(len(movable))[: round(MOVED_SHARE * len(wordlist.forms))]:
        form = movable[number]
        moved[form.id] = str(random.choice([name for name in choices[form.concept] if name != trial.sets[form.id][0]]))
    judgments = [replace(one, cognate_set=moved.get(one.form, one.cognate_set)) for one in wordlist.judgments]
    spoilt = replace(wordlist, judgments=judgments)
    top = second_opinion(
        trial.learner.propose(spoilt).concepts, judged_sets(spoilt), round(TOP_SHARE * len(wordlist.forms))
    )
    return {"slips found": sum(doubt.form in moved for doubt in top) / len(moved)}


def small_lists(trial: Trial) -> Figures:
    """Random cuts with nothing reviewed. LexStat-Infomap is ours, with the shipped scores and threshold."""
    wordlist, rows = trial.wordlist, []
    sizes = {"40 concepts": (len(wordlist.languages), 40), "4 languages": (4, len(wordlist.concepts))}
    for seed in range(CUTS):
        row = {}
        for name, size in sizes.items():
            part = Trial(cut(wordlist, *size, np.random.default_rng(seed)), trial.families)
            lexstat = detect(part.wordlist, Settings("lexstat", "infomap", use_judgments=False))
            row[f"F, {name}"] = part.score(part.propose((), part.concepts)).f
            row[f"LexStat, {name}"] = part.score(lexstat.concepts).f
        rows.append(row)
    return means(rows)


def means(rows: Sequence[Figures]) -> Figures:
    return {name: float(np.mean([row[name] for row in rows])) for name in rows[0]}


def print_table(rows: dict[str, Figures], columns: Sequence[str]) -> None:
    print_head("list", *columns)
    for name, row in rows.items():
        print_row(name, *(f"{row[one]:.1f}" if "corrections" in one else share([row[one]]) for one in columns))


def accuracy() -> None:
    rows = {}
    for source in scored_lists():
        trial, row = Trial(source.read(), source.families), Figures()
        for measure in (unreviewed, partly_reviewed, whole_review, planted_slips, small_lists):
            row |= measure(trial)
        rows[f"`{source.name}`"] = row
    rows["mean"] = means(list(rows.values()))
    print_table(rows, ["F", "F, 12.5%", "F, 50%", "corrections", "corrections, whole review", "corrections foreseen"])
    print_table(rows, ["calibration, 12.5%", "least certain", "least certain, 12.5%", "slips found"])
    print_table(rows, ["F, 40 concepts", "LexStat, 40 concepts", "F, 4 languages", "LexStat, 4 languages"])


def others() -> None:
    rows = {}
    for source in entries("test"):
        if source not in scored_lists():
            trial = Trial(source.read(), source.families)
            rows[f"`{source.name}`"] = unreviewed(trial) | partly_reviewed(trial)
    print_table(rows, ["F", "F, 12.5%", "F, 50%", "corrections"])

    print_head("morphemes", "F")
    settings, weights = Settings(morphemes=True, use_judgments=False), held_out_weights(frozenset({"Sino-Tibetan"}))
    for path in sorted((CORPUS / "partial").glob("*.tsv")):
        wordlist = formats.read(path).wordlist
        found = compare(Learner(wordlist, settings, weights=weights).propose(wordlist), gold_sets(wordlist, True))
        assert found is not None
        print_row(f"`{path.stem}`", share([found.scores.f]))


def costs() -> None:
    wordlist = entry(RELEARNT).read()
    names = list(wordlist.forms_by_concept())
    learner = Learner(wordlist, threads=1)
    learner.propose(wordlist, names[:1])
    print_head(f"`{RELEARNT}`: concepts reviewed", "full run, CPU seconds", "learning from the last", "share")
    for count in (1, len(names) // 8, len(names) // 2, len(names) - 1):
        reviewed, open_concepts = judged_only(wordlist, set(names[:count])), names[count:]
        full = least_seconds(lambda: Learner(reviewed, threads=1).propose(reviewed, open_concepts))  # noqa: B023
        again = least_seconds(lambda: learner.propose(reviewed, open_concepts))  # noqa: B023
        print_row(str(count), f"{full:.2f}", f"{again:.2f}", f"{again / full:.0%}")

    cost = command_cost(entry(LARGEST).read(), "learned", repeats=1)
    print_head("whole command", "seconds", "CPU seconds", "peak MB")
    print_row(f"`{LARGEST}`", f"{cost.wall:.0f}", f"{cost.cpu:.0f}", f"{cost.megabytes:.0f}")


def least_seconds(work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, timer=time.process_time, repeat=3, number=1))


def main(names: Sequence[str]) -> None:
    parts = {part.__name__: part for part in (accuracy, others, costs)}
    if not set(names) <= parts.keys():
        raise SystemExit(__doc__)
    for name in names or parts:
        parts[name]()


if __name__ == "__main__":
    main(sys.argv[1:])
