"""Distances between languages, from how alike their words are for each concept."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.cognates.pairs import upper_triangle

Weights = NDArray[np.int64]  # how often each concept counts
Square = NDArray[np.float64]

# No pair is less alike than this share of the closest, so that one which shares nothing is not infinitely far.
LEAST_SIMILARITY = 0.002
ROUNDING = 1e-5  # distances below this are an artefact of float32


@dataclass(frozen=True, slots=True)
class Similarities:
    """One kind of evidence."""

    values: NDArray[np.float32]  # concepts by pairs of languages, condensed; 0 where either has no word
    attested: NDArray[np.bool_]  # concepts by languages
    ceilings: NDArray[np.float32] | None = None  # for each concept, how alike each language is to itself, summed

    def ceiling(self, weights: Weights) -> float:
        languages = weights @ self.attested.sum(axis=1)
        return 0.0 if self.ceilings is None else float(weights @ self.ceilings / languages)

    def overlaps(self, weights: Weights) -> NDArray[np.float64]:
        """For each pair, the weight of the concepts that both have."""
        attested = self.attested.astype(np.float64)
        return np.asarray(((attested.T * weights) @ attested)[upper_triangle(attested.shape[1])])


def language_distances(kinds: Sequence[Similarities], weights: Weights) -> Square:
    """The log of how much less alike two languages are than one is to itself or, failing that, than the closest pair.

    Several kinds are scaled to the same mean, and count by the concepts that they have for the pair: five judged
    concepts do not outweigh the sounds of two hundred.
    """
    size = kinds[0].attested.shape[1]
    total, evidence = np.zeros((2, size * (size - 1) // 2))
    scales, closest = [], []
    for kind in kinds:
        overlaps = kind.overlaps(weights)
        means = weights.astype(np.float32) @ kind.values / np.maximum(overlaps, 1)
        if not means.any():
            continue
        distances = -np.log(np.maximum(means / means.max(), LEAST_SIMILARITY))
        if (scale := distances[overlaps > 0].mean()) > ROUNDING:
            total += overlaps * distances / scale
            evidence += overlaps
            scales.append(scale)
            closest.append(np.log(max(kind.ceiling(weights) / means.max(), 1.0)))
    square = np.zeros((size, size))
    if scales:
        # The distance of the closest pair is added to all, so it moves no branch and only lengthens the tips.
        scaled = np.mean(scales) * total / np.maximum(evidence, 1) + np.mean(closest)
        upper = upper_triangle(size)
        square[upper] = square.T[upper] = np.where(evidence > 0, scaled, np.inf)
    return _with_gaps_filled(square)


def _with_gaps_filled(distances: Square) -> Square:
    """Two languages without a concept in common are as far apart as the best third language is from the further."""
    gaps = np.isinf(distances)
    filled = distances.copy()
    for row in np.flatnonzero(gaps.any(axis=1)):
        filled[row, gaps[row]] = np.maximum(distances[row], distances[gaps[row]]).min(axis=1)
    return np.minimum(filled, distances[~gaps].max())
