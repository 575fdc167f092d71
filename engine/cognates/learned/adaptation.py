"""Learning from a dataset's judgments, cheaply enough to do it again after every reviewed concept.

The networks' logits are corrected twice. A ridge regression over all their features learns how readily the team lumps,
and what it pays heed to. What that leaves unexplained is credited to the sound correspondences of the judged pairs.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.align.pairwise import Floats
from engine.cognates.items import Items
from engine.cognates.learned.analysis import Analysis
from engine.cognates.learned.layout import Layout
from engine.cognates.learned.network import STEPS_PER_UNIT, sigmoid
from engine.cognates.learned.spelling import CLASSES
from engine.kernels import kernel_with
from engine.sounds.encoding import Indices

Pairs = NDArray[np.intp] | slice

_PAIRS_PER_CONCEPT = 300
_NEWTON_STEPS = 4
_STEP_LENGTHS = (1.0, 0.5, 0.1)  # far from the fit, a whole step overshoots
_PAIRS_FOR_CURVATURE = 4000


@dataclass(frozen=True, slots=True)
class Caution:
    """How strongly each kind of correction is held near 0: the precision of its Gaussian prior."""

    bias: float = 1.0
    slope: float = 8.0
    feature: float = 6.0
    sound: float = 2.0
    credit: float = 4.0  # for the scale of all the sounds' credits


@dataclass(frozen=True)
class Lesson:
    coefficients: Floats  # for the rows of `Pupil.inputs`
    correspondences: Floats  # [a language's sound, the class of its partner]


def importance(items: Items, probabilities: Floats) -> Floats:
    """A pair counts for less the larger its words' likely sets are: one misplaced word spoils many such pairs."""
    first, second = items.pairs
    sizes = 1 + np.bincount(first, probabilities, len(items)) + np.bincount(second, probabilities, len(items))
    set_sizes = sizes.astype(np.float32)
    return 1 / (set_sizes[first] + set_sizes[second])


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
        corrected = logits * (1 + slope / 3) + (bias - by_feature @ self._centre)
        corrected += by_feature @ self._analysis.features[:, pairs].astype(np.float32)
        first, second = (side[pairs] for side in self._analysis.items.pairs)
        _visit(self._analysis.layout, first, second, corrected, lesson.correspondences, False)
        return corrected

    def _regress(self, inputs: Floats, logits: Floats, cognate: Floats, weights: Floats) -> Floats:
        precisions = np.full(inputs.shape[1], self._caution.feature, dtype=np.float32)
        precisions[:2] = self._caution.bias, self._caution.slope
        coefficients: Floats = np.zeros_like(precisions)
        stride = -(-len(logits) // _PAIRS_FOR_CURVATURE)

        def cost(logits: Floats, coefficients: Floats) -> float:
            surprise = np.maximum(logits, 0) - cognate * logits + np.log1p(np.exp(-np.abs(logits)))
            return float(weights @ surprise + precisions @ coefficients**2 / 2)

        for _ in range(_NEWTON_STEPS):
            probabilities = sigmoid(logits)
            slope = (weights * (cognate - probabilities)) @ inputs - precisions * coefficients
            curvatures = (weights * probabilities * (1 - probabilities))[::stride]
            scaled = inputs[::stride] * np.sqrt(stride * curvatures[:, None])
            step = np.linalg.solve(scaled.T @ scaled + np.diag(precisions), slope).astype(np.float32)
            change = inputs @ step
            costs = {length: cost(logits + length * change, coefficients + length * step) for length in _STEP_LENGTHS}
            length = min(costs, key=costs.__getitem__)
            coefficients, logits = coefficients + length * step, logits + length * change
        return coefficients

    def _credit_sounds(self, first: Indices, second: Indices, errors: Floats, curvatures: Floats) -> Floats:
        """The credits are scaled by how well those from each half of the concepts foretell the other half's errors."""
        layout = self._analysis.layout
        is_odd = np.unique(layout.concepts[first], return_inverse=True)[1] % 2 == 1
        halves = (is_odd, ~is_odd)
        sums = np.zeros((2, 2, len(layout.classes), CLASSES), dtype=np.float32)
        for half, tables in zip(halves, sums, strict=True):
            for values, table in zip((errors, curvatures), tables, strict=True):
                _visit(layout, first[half], second[half], values[half], table, True)
        gain = cost = 0.0
        for half, tables in zip(halves, sums[::-1], strict=True):
            change = np.zeros(half.sum(), dtype=np.float32)
            _visit(layout, first[half], second[half], change, self._credits(tables), False)
            gain, cost = gain + errors[half] @ change, cost + curvatures[half] @ change**2
        return self._credits(sums.sum(axis=0)) * np.float32(max(gain, 0) / (cost + self._caution.credit))

    def _credits(self, sums: Floats) -> Floats:
        errors, curvatures = sums
        return errors / (curvatures + self._caution.sound)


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


@kernel_with(fastmath=True)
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
