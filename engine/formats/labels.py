"""Set labels: whether they restart with each concept, and the sets that they name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import count

from engine.formats.cells import SPREADSHEET_ERRORS, slug, unused
from engine.formats.reading import LabelScope, Report

PLACEHOLDERS = frozenset({"", "0", "-", "?", "–", "—"})
# CLDF declares its own marks for "missing". Other tables have those of the programs that saved them.
NO_SET = PLACEHOLDERS | frozenset({"NA", "N/A", "n/a", "NaN", "nan", "NULL", "None"}) | SPREADSHEET_ERRORS
CONCEPTS_THAT_SHOW_A_HABIT = 5


def guess_scope(uses: Iterable[tuple[str, str]], *, morphemes: bool = False) -> LabelScope:
    """From pairs of concept and label. Labels restart where most concepts count from 1 or A, or share one label."""
    by_concept: dict[str, set[str]] = defaultdict(set)
    for concept, label in uses:
        by_concept[concept].add(label)
    spread = Counter(label for labels in by_concept.values() for label in labels)
    widest = max(spread.values(), default=0)
    if widest < 2:
        return "dataset"
    if all(re.fullmatch("[A-Za-z]", label) for label in spread):
        return "concept"
    counting = sum(_counts_from_start(labels) for labels in by_concept.values())
    # A concept that lacks the first label and has one of its own goes on from where another stopped.
    going_on = sum(
        labels.isdisjoint("1Aa") and any(spread[each] == 1 for each in labels) for labels in by_concept.values()
    )
    if counting > max(1, 3 * going_on) and counting >= (0.9 if morphemes else 0.5) * len(by_concept):
        return "concept"
    # One affix may well turn up in most concepts, but one word does not.
    is_everywhere = len(by_concept) >= CONCEPTS_THAT_SHOW_A_HABIT and widest * 2 > len(by_concept)
    return "concept" if is_everywhere and not morphemes else "dataset"


def _counts_from_start(labels: set[str]) -> bool:
    ranks = set()
    for label in labels:
        if re.fullmatch("[A-Za-z]", label):
            ranks.add(ord(label.lower()) - ord("a") + 1)
        elif is_number(label):
            ranks.add(int(label))
    return bool(ranks) and max(ranks) == len(ranks)


def is_number(label: str) -> bool:
    """Whether LingPy and EDICTOR would keep this identifier as it is."""
    return label.isascii() and label.isdigit() and label[0] != "0" and len(label) < 16


def numbers_after(ids: Iterable[str]) -> Iterator[str]:
    """New IDs, which count on from the highest of these that is a number."""
    return map(str, count(max(map(int, filter(is_number, ids)), default=0) + 1))


def name_sets(uses: list[tuple[str, str]], scope: LabelScope, report: Report) -> dict[tuple[str, str], str]:
    """A dataset-wide identifier for each pair of concept and label."""
    distinct = dict.fromkeys(uses)
    shared = [label for label, concepts in Counter(label for _, label in distinct).items() if concepts > 1]
    if scope == "dataset":
        for label in shared:
            report.add("Set labels were read as dataset-wide, so these sets span concepts", label)
        return {use: use[1] for use in distinct}
    if distinct:
        report.add("Set labels were read as restarting with each concept, so no set spans concepts")
    names: dict[tuple[str, str], str] = {}
    taken: set[str] = set()
    for concept, label in distinct:
        names[concept, label] = unused(f"{slug(concept)}-{slug(label)}", taken)
        taken.add(names[concept, label])
    return names
