"""How well proposed sets and probabilities agree with experts.

Labels are any hashable values, one for each word. To compare sets within concepts, make the concept part of the label.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

Labels = Sequence[Hashable]


@dataclass(frozen=True, slots=True)
class PartitionScores:
    precision: float  # B-cubed (Bagga & Baldwin 1998), as are recall and F
    recall: float
    f: float
    adjusted_rand: float
    corrections: float  # for every 100 words


@dataclass(frozen=True, slots=True)
class CalibrationBin:
    predicted: float
    observed: float
    pairs: int


def score_partition(gold: Labels, found: Labels) -> PartitionScores:
    """Needs at least one word."""
    both = Counter(zip(gold, found, strict=True))
    gold_sizes, found_sizes = Counter(gold), Counter(found)
    precision = sum(size * size / found_sizes[label] for (_, label), size in both.items()) / len(gold)
    recall = sum(size * size / gold_sizes[label] for (label, _), size in both.items()) / len(gold)

    in_gold, in_found = _pairs(gold_sizes.values()), _pairs(found_sizes.values())
    by_chance = in_gold * in_found / max(_pairs([len(gold)]), 1)
    room = (in_gold + in_found) / 2 - by_chance
    return PartitionScores(
        precision=precision,
        recall=recall,
        f=2 * precision * recall / (precision + recall),
        adjusted_rand=(_pairs(both.values()) - by_chance) / room if room else 1.0,
        corrections=100 * count_corrections(gold, found) / len(gold),
    )


def count_corrections(gold: Labels, found: Labels) -> int:
    """The words to move out of a proposed set, plus the merges of two proposed sets, that lead to the experts' sets."""
    largest: dict[Hashable, tuple[int, str, Hashable]] = {}
    for (gold_label, label), size in Counter(zip(gold, found, strict=True)).items():
        # Ties go by the label's text, so that the count does not depend on the order of the words.
        if label not in largest or (size, str(gold_label)) > largest[label][:2]:
            largest[label] = (size, str(gold_label), gold_label)
    moves = len(gold) - sum(size for size, _, _ in largest.values())
    merges = len(largest) - len({gold_label for _, _, gold_label in largest.values()})
    return moves + merges


def average_precision(cognate: ArrayLike, probabilities: ArrayLike) -> float | None:
    """The area under the curve of precision against recall over pairs. None where no pair is cognate."""
    truth = np.asarray(cognate, dtype=bool)
    if not truth.any():
        return None
    _, levels = np.unique(-np.asarray(probabilities), return_inverse=True)
    hits = np.bincount(levels, truth)
    precision = np.cumsum(hits) / np.cumsum(np.bincount(levels))
    return float(hits @ precision / hits.sum())


def calibration_bins(cognate: ArrayLike, probabilities: ArrayLike, bins: int = 10) -> list[CalibrationBin]:
    """Bins of equal width; empty ones are left out."""
    predicted = np.asarray(probabilities, dtype=np.float64)
    place = np.minimum((predicted * bins).astype(np.intp), bins - 1)
    sums = zip(np.bincount(place, predicted), np.bincount(place, np.asarray(cognate)), np.bincount(place), strict=True)
    return [CalibrationBin(float(total / size), float(hits / size), int(size)) for total, hits, size in sums if size]


def calibration_error(cognate: ArrayLike, probabilities: ArrayLike, bins: int = 10) -> float:
    """The mean gap, over pairs, between a bin's probability and its share of cognates."""
    found = calibration_bins(cognate, probabilities, bins)
    pairs = sum(one.pairs for one in found)
    return sum(abs(one.predicted - one.observed) * one.pairs for one in found) / max(pairs, 1)


def _pairs(sizes: Iterable[int]) -> int:
    return sum(size * (size - 1) // 2 for size in sizes)
