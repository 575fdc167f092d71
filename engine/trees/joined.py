"""The built-in methods: neighbour joining, with support from resampled concepts."""

import numpy as np

from engine.parallel import thread_map
from engine.progress import Progress, ignore_progress
from engine.trees.consensus import SplitTally, add_support
from engine.trees.distances import ROUNDING, Similarities, Square, Weights, language_distances
from engine.trees.evidence import Evidence
from engine.trees.joining import neighbour_joining
from engine.trees.matrix import varies
from engine.trees.similarities import set_similarities
from engine.trees.tree import Clade, Node, split_lengths


def resampled_weights(concepts: int, random: np.random.Generator) -> Weights:
    """Concepts are drawn, not columns: the sets of one concept are not independent of each other."""
    return np.bincount(random.integers(concepts, size=concepts), minlength=concepts)


class Joiner:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.kinds: list[Similarities] = list(evidence.sounds)
        if evidence.settings.uses_sets and varies(evidence.cognates.states()).any():
            self.kinds.append(set_similarities(evidence.sets, len(evidence.names)))

    def distances(self, weights: Weights | None = None) -> Square:
        return language_distances(self.kinds, np.ones(len(self.evidence.sets), int) if weights is None else weights)

    def tree(self, weights: Weights | None = None) -> Node:
        return neighbour_joining(self.distances(weights), self.evidence.names)

    def supported_tree(self, threads: int | None = None, progress: Progress = ignore_progress) -> Node:
        tree, tally = self.tree(), SplitTally()
        numbers = range(self.evidence.settings.resamples or 0)
        for splits in thread_map(self._resampled_splits, numbers, threads, progress, "Resampling concepts"):
            tally.add(splits)
        add_support(tree, tally, self.evidence.names)
        return tree

    def _resampled_splits(self, number: int) -> dict[Clade, float]:
        evidence, kinds = self.evidence, self.kinds
        random = np.random.default_rng([evidence.settings.seed, number])
        weights = resampled_weights(len(evidence.sets), random)
        if evidence.samplers:
            kinds = [*evidence.sounds, set_similarities(evidence.drawn_sets(number, random), len(evidence.names))]
        tree = neighbour_joining(language_distances(kinds, weights), evidence.names)
        # A branch of no length is only how a tie was broken, and would be broken the same way every time.
        return {split: length for split, length in split_lengths(tree, evidence.names).items() if length > ROUNDING}
