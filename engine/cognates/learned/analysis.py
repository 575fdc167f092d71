"""What the words alone say of each pair, before any judgment: the costly part of a run.

A rough guess from the alignments comes first. Each stage then adds features that rest on the latest probabilities, and
a network turns them into better ones.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from engine.align.pairwise import Floats
from engine.cognates.items import Items
from engine.cognates.learned import comparison, correspondences, graph, kinship
from engine.cognates.learned.layout import lay_out
from engine.cognates.learned.network import STEPS_PER_UNIT, Network, Weights, sigmoid
from engine.cognates.learned.spelling import Spelling
from engine.parallel import thread_map
from engine.progress import Progress, ignore_progress, part_of

_KINSHIP_START = comparison.FEATURES
_REGULARITY_START = _KINSHIP_START + kinship.FEATURES
_GRAPH_START = _REGULARITY_START + correspondences.FEATURES
FEATURES = _GRAPH_START + graph.FEATURES

_PAIRS_PER_TASK = 32768


class Analysis:
    def __init__(
        self,
        items: Items,
        spelling: Spelling,
        sound_scores: Floats,
        threads: int | None = None,
        progress: Progress = ignore_progress,
    ) -> None:
        self.items, self.threads = items, threads
        self.features = np.empty((FEATURES, items.pair_offsets[-1]), dtype=np.int8)
        compared = comparison.compare(items, spelling, sound_scores, self.features[:_KINSHIP_START], threads, progress)
        self.layout = lay_out(items, spelling, compared)
        self.logits = comparison.guess(compared.likeness)
        self._likeness, self._sound_scores = compared.likeness, compared.sound_scores

    def count_correspondences(self) -> None:
        probabilities = sigmoid(self.logits)
        closeness = kinship.Kinship.measure(self.items, probabilities, self._likeness)
        self.features[_KINSHIP_START:_REGULARITY_START] = closeness.features(self.items)
        self.features[_REGULARITY_START:_GRAPH_START] = correspondences.regularity(
            self.items, self.layout, self._sound_scores, probabilities, self.threads
        )

    def read_graphs(self) -> None:
        closeness = kinship.Kinship.measure(self.items, sigmoid(self.logits), self._likeness)
        regularity = self.features[_REGULARITY_START + correspondences.OVERALL]

        def read(concept: int) -> None:
            languages, pairs = self.items.languages[self.items.item_range(concept)], self.items.pair_range(concept)
            words = graph.ConceptGraph(languages, closeness, self.logits[pairs], regularity[pairs] / STEPS_PER_UNIT)
            self.features[_GRAPH_START:, pairs] = words.features()

        thread_map(read, np.flatnonzero(np.diff(self.items.pair_offsets)).tolist(), self.threads)

    def apply(self, network: Network, rows: slice) -> None:
        def score(start: int) -> None:
            pairs = slice(start, start + _PAIRS_PER_TASK)
            self.logits[pairs] = network.logits(self.features[rows, pairs])

        thread_map(score, range(0, len(self.logits), _PAIRS_PER_TASK), self.threads)


class Stage(NamedTuple):
    prepare: Callable[[Analysis], None]
    rows: slice  # the features that its network reads
    message: str


STAGES = 2 * (
    Stage(Analysis.count_correspondences, slice(_GRAPH_START), "Counting sound correspondences"),
    Stage(Analysis.read_graphs, slice(_REGULARITY_START, FEATURES), "Comparing likely sets"),
)


def analyse(items: Items, spelling: Spelling, weights: Weights, threads: int | None, progress: Progress) -> Analysis:
    aligned = 0.3
    analysis = Analysis(items, spelling, weights.sound_scores, threads, part_of(progress, 0, aligned))
    for number, (stage, network) in enumerate(zip(STAGES, weights.networks, strict=True)):
        progress(aligned + (1 - aligned) * number / len(STAGES), stage.message)
        stage.prepare(analysis)
        analysis.apply(network, stage.rows)
    return analysis
