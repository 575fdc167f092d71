"""How well two people agree on which words are cognate."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import astuple, dataclass
from math import comb
from statistics import fmean

from engine.cognates.evaluation import Labels, score_partition


@dataclass(frozen=True, slots=True)
class AgreementScores:
    b_cubed: float  # F, which does not depend on who is taken as the standard
    adjusted_rand: float
    kappa: float


def score_agreement(concepts: Labels, first: Labels, second: Labels) -> AgreementScores:
    """For each of at least one word: its concept, and its set in the eyes of either person.

    Sets are compared within concepts. For one concept, kappa equals the adjusted Rand index (Warrens 2008); over
    several, the index also counts the pairs from different concepts, and kappa does not.
    """
    first, second = list(zip(concepts, first, strict=True)), list(zip(concepts, second, strict=True))
    scores = score_partition(first, second)
    return AgreementScores(scores.f, scores.adjusted_rand, _pair_kappa(concepts, first, second))


def mean_agreement(pairs_of_people: Sequence[AgreementScores]) -> AgreementScores:
    return AgreementScores(*map(fmean, zip(*map(astuple, pairs_of_people), strict=True)))


def _pair_kappa(concepts: Labels, first: Labels, second: Labels) -> float:
    """Cohen's kappa on the question "are these two cognate?", asked of every two words of one concept."""
    asked, by_first, by_second = _pairs_within(concepts), _pairs_within(first), _pairs_within(second)
    differing = by_first + by_second - 2 * _pairs_within(zip(first, second, strict=True))
    if not differing:
        return 1.0
    differing_by_chance = (by_first * (asked - by_second) + by_second * (asked - by_first)) / asked
    return 1 - differing / differing_by_chance


def _pairs_within(labels: Iterable[Hashable]) -> int:
    return sum(comb(size, 2) for size in Counter(labels).values())
