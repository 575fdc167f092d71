"""Other ways that the proposed words might be grouped, drawn by the detector's probabilities."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from engine.cognates.pairs import same_label
from engine.cognates.result import ConceptProposal
from engine.kernels import kernel
from engine.trees.cognacy import UNKNOWN, ConceptSets


class SetSampler:
    """Draws the sets of one concept. Judged words stay where they are."""

    def __init__(self, sets: ConceptSets, proposal: ConceptProposal) -> None:
        places = {form: item for item, form in enumerate(proposal.forms)}
        self.sets, self.proposal = sets, proposal
        self.items = np.array([places.get(form, -1) for form in sets.forms], np.int32)
        self.free = np.flatnonzero(sets.proposed & (self.items >= 0))
        self.fixed = np.flatnonzero(~sets.proposed & (self.items >= 0) & (sets.sets != UNKNOWN))
        self.labels = sets.labels + [f"sampled {number + 1}" for number in range(len(self.free))]

    def draw(self, number: int, random: np.random.Generator) -> ConceptSets:
        """`number` picks among the detector's own samples, where it drew any."""
        size = len(self.proposal.forms)
        probabilities = self.proposal.probabilities
        if (samples := self.proposal.samples) is not None:
            sample = samples[-1 - number % len(samples)]
            probabilities = same_label(sample).astype(np.float32)
        drawn = self.sets.sets.copy()
        order = np.concatenate([self.fixed, random.permutation(self.free)])
        chances = random.random(len(self.free))
        _seat(probabilities, size, self.items, order, chances, len(self.sets.labels), drawn)
        return replace(self.sets, labels=self.labels, sets=drawn)


@kernel
def _seat(
    probabilities: NDArray[np.float32],
    size: int,
    items: NDArray[np.int32],
    order: NDArray[np.intp],
    chances: NDArray[np.float64],
    labels: int,
    sets: NDArray[np.int32],
) -> None:
    """The last words of `order`, one for each chance, join a set by their mean probability with its words so far."""
    fixed = len(order) - len(chances)
    members = np.zeros(labels + len(chances))
    means = np.zeros_like(members)
    for step, entry in enumerate(order):
        if step >= fixed:
            means[:labels] = 0
            for other in order[:step]:
                low, high = min(items[entry], items[other]), max(items[entry], items[other])
                pair = low * (2 * size - low - 3) // 2 + high - 1
                means[sets[other]] += probabilities[pair] / members[sets[other]] if low < high else 0
            left = chances[step - fixed] * max(1.0, means[:labels].sum())
            chosen = 0
            while chosen < labels and left >= means[chosen]:
                left -= means[chosen]
                chosen += 1
            sets[entry] = chosen
            labels = max(labels, chosen + 1)
        members[sets[entry]] += 1
