"""Learning from a dataset's judgments, cheaply enough to do it again after every reviewed concept.

The networks' logits are corrected twice. A ridge regression over all their features learns how readily the team lumps,
and what it pays heed to. What that leaves unexplained is credited to the sound correspondences of the judged pairs.
"""

from dataclasses import dataclass

import numpy as np
from numba import njit
from numpy.typing import NDArray

from engine.align.pairwise import Floats
from engine.cognates.items import Items
from engine.cognates.learned.analysis import Analysis
from engine.cognates.learned.correspondences import Layout
from engine.cognates.learned.network import STEPS_PER_UNIT, sigmoid
from engine.cognates.learned.spelling import CLASSES
from engine.sounds.encoding import Indices

Pairs = NDArray[np.intp] | slice

_PAIRS_PER_CONCEPT = 300
_NEWTON_STEPS = 5
_PAIRS_FOR_CURVATURE = 4000


@dataclass(frozen=True, slots=True)
class Caution:
    """The precision of the Gaussian prior on each kind of correction."""

    bias: float = 0.5
    slope: float = 3.0
    feature: float = 6.0
    class_pair: float = 10.0
    sound: float = 2.0


@dataclass(frozen=True)
class Lesson:
    coefficients: Floats  # for the rows of `Pupil.inputs`
    correspondences: Floats  # [a language's sound, the class of its partner]


def importance(items: Items, probabilities: Floats) -> Floats:
    """A pair counts for less the larger its words' likely sets are: one misplaced word spoils many such pairs."""
    first, second = items.pairs
    sizes = 1 + np.bincount(first, probabilities, len(items)) + np.bincount(second, probabilities, len(items))
    sizes = sizes.astype(np.float32)
    return 1 / (sizes[first] + sizes[second])


def doubtfulness(probabilities: Floats) -> Floats:
    """How much more often than others a pair should be drawn into a sample for fitting."""
    return 0.15 + 2 * np.sqrt(probabilities * (1 - probabilities))


class Pupil:
    """Holds a fixed sample of each concept's pairs, and learns from those of them that are judged."""

    def __init__(self, analysis: Analysis, caution: Caution) -> None:
        self._analysis, self._caution = analysis, caution
        self._pairs, self._weights = _draw_pairs(analysis.items, sigmoid(analysis.logits))
        self._centre = np.zeros((len(analysis.features), 1), dtype=np.float32)
        self._centre += analysis.features[:, self._pairs].sum(axis=1, keepdims=True) / max(len(self._pairs), 1)
        self._inputs = np.ascontiguousarray(self.inputs(self._pairs).T)

    def inputs(self, pairs: Pairs) -> Floats:
        logits = self._analysis.logits[pairs]
        features = (self._analysis.features[:, pairs] - self._centre) / STEPS_PER_UNIT
        return np.vstack([np.ones_like(logits), logits / 3, features])

    def learn(self, labels: Indices, trust: Floats) -> Lesson | None:
        """`labels` are the items' judged sets, and `trust` is 0 for an item that is not to be learnt from."""
        first, second = (side[self._pairs] for side in self._analysis.items.pairs)
        weights = self._weights * np.minimum(trust[first], trust[second])
        if not len(judged := np.flatnonzero(weights)):
            return None
        first, second, weights, inputs = first[judged], second[judged], weights[judged], self._inputs[judged]
        cognate = (labels[first] == labels[second]).astype(np.float32)
        logits = self._analysis.logits[self._pairs[judged]]
        coefficients = self._regress(inputs, logits, cognate, weights)
        probabilities = sigmoid(logits + inputs @ coefficients)
        errors, curvatures = weights * (cognate - probabilities), weights * probabilities * (1 - probabilities)
        return Lesson(coefficients, self._credit_sounds(first, second, errors, curvatures))

    def logits(self, lesson: Lesson | None, pairs: slice) -> Floats:
        logits = self._analysis.logits[pairs]
        if lesson is None:
            return logits
        (bias, slope), by_feature = lesson.coefficients[:2], lesson.coefficients[2:] / STEPS_PER_UNIT
        corrected = by_feature @ self._analysis.features[:, pairs].astype(np.float32)
        corrected += logits * (1 + slope / 3) + (bias - by_feature @ self._centre)
        first, second = (side[pairs] for side in self._analysis.items.pairs)
        _visit(self._analysis.layout, first, second, corrected, lesson.correspondences, False)
        return corrected

    def _regress(self, inputs: Floats, logits: Floats, cognate: Floats, weights: Floats) -> Floats:
        precisions = np.full(inputs.shape[1], self._caution.feature)
        precisions[:2] = self._caution.bias, self._caution.slope
        coefficients = np.zeros(inputs.shape[1], dtype=np.float32)
        stride = -(-len(logits) // _PAIRS_FOR_CURVATURE)
        for _ in range(_NEWTON_STEPS):
            probabilities = sigmoid(logits)
            slope = (weights * (cognate - probabilities)) @ inputs - precisions * coefficients
            curvatures = weights * probabilities * (1 - probabilities)
            scaled = inputs[::stride] * np.sqrt(stride * curvatures[::stride, None])
            step = np.linalg.solve(scaled.T @ scaled + np.diag(precisions), slope).astype(np.float32)
            change = inputs @ step
            # The length that the curvature of all the pairs calls for, but no leap: far from the fit Newton overshoots.
            length = float(slope @ step / (curvatures @ change**2 + precisions @ step**2 + 1e-12))
            length = min(length, 1.5 / (float(np.abs(change).mean()) + 1e-12))
            coefficients += length * step
            logits = logits + length * change
        return coefficients

    def _credit_sounds(self, first: Indices, second: Indices, errors: Floats, curvatures: Floats) -> Floats:
        layout, caution = self._analysis.layout, self._caution
        by_sound = np.zeros((2, len(layout.classes), CLASSES), dtype=np.float32)
        for values, table in zip((errors, curvatures), by_sound, strict=True):
            _visit(layout, first, second, values, table, True)
        by_class = (np.arange(CLASSES)[:, None] == layout.classes).astype(np.float32) @ by_sound
        class_credit = by_class[0] / (by_class[1] + caution.class_pair)
        sound_credit = by_sound[0] / (by_sound[1] + caution.sound)
        credit = class_credit[layout.classes] + sound_credit
        # Each sound was credited with all of its pair's error, so the sum is scaled to the best fit.
        change = np.zeros(len(errors), dtype=np.float32)
        _visit(layout, first, second, change, credit, False)
        penalty = caution.class_pair * (class_credit**2).sum() + caution.sound * (sound_credit**2).sum()
        return credit * np.float32(errors @ change / (curvatures @ change**2 + penalty + 1e-12))


def _draw_pairs(items: Items, probabilities: Floats) -> tuple[NDArray[np.intp], Floats]:
    """A systematic sample of each concept's pairs, and weights that make it stand for all."""
    counts = np.diff(items.pair_offsets)
    # The words of a concept stand or fall together, so a large concept teaches less than its size suggests.
    weights = importance(items, probabilities)
    weights *= np.repeat((np.diff(items.concept_offsets) / np.float32(10)).astype(np.float32) ** -0.5, counts)
    chances = weights * doubtfulness(probabilities)
    totals = np.add.reduceat(chances, items.pair_offsets[:-1][counts > 0])
    chances *= np.repeat(_PAIRS_PER_CONCEPT / totals, counts[counts > 0])
    np.minimum(chances, 1, out=chances)
    pairs = np.flatnonzero(np.diff(np.cumsum(chances, dtype=np.float64).astype(np.int32), prepend=np.int32(0)))
    return pairs, weights[pairs] / chances[pairs]


@njit(nogil=True, cache=True, fastmath=True)
def _visit(layout: Layout, first: Indices, second: Indices, values: Floats, table: Floats, to_table: bool) -> None:
    """Add each pair's value to the table's cells for its correspondences, or else those cells to its value."""
    offsets, sounds, classes, partners = layout.offsets, layout.sounds, layout.classes, layout.partners
    for pair in range(len(first)):
        start = layout.concept_offsets[layout.concepts[first[pair]]]
        total = np.float32(0)
        for word, other in ((first[pair], second[pair]), (second[pair], first[pair])):
            length = offsets[word + 1] - offsets[word]
            row = layout.partner_offsets[word] + (other - start) * length
            for step in range(length):
                partner = partners[row + step]
                outcome = classes[sounds[offsets[other] + partner]] if partner >= 0 else 0
                if to_table:
                    table[sounds[offsets[word] + step], outcome] += values[pair]
                else:
                    total += table[sounds[offsets[word] + step], outcome]
        values[pair] += total
