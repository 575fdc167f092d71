"""How many concepts a tree needs (Rama & Wichmann 2018): trees from the n most stable, for growing n."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from engine.progress import Progress, ignore_progress
from engine.trees.distances import Weights
from engine.trees.evidence import Evidence
from engine.trees.infer import runs_on, weighted
from engine.trees.joined import Joiner
from engine.trees.matrix import Block
from engine.trees.quartets import quartet_distance
from engine.trees.runs import Run
from engine.trees.settings import MATRIX_METHODS, TreeSettings
from engine.trees.tree import Node

POINTS_BY_JOINING, POINTS_BY_PROGRAM = 200, 8


@dataclass(frozen=True, slots=True)
class Point:
    concepts: int
    distance: float | None  # None where the tree of one more concept resolves nothing


def stability(block: Block) -> float:
    """The share of pairs of languages with a set in common: high where the word is rarely replaced.

    One pair that differs is added, so that a concept known from two languages does not come first.
    """
    present = (block.states == 1).astype(np.float32)
    known = int(present.any(axis=1).sum())
    sharing = (int((present @ present.T > 0).sum()) - known) // 2
    return sharing / (known * (known - 1) // 2 + 1)


def with_sets(settings: TreeSettings) -> TreeSettings:
    """Stability is read off cognate sets, even where the trees use none. A curve shows no support."""
    sets = settings.sets or (None if settings.uses_sets else "both")
    return replace(settings, sets=sets, resamples=0, sample_sets=False)


class Ladder:
    """The concepts by stability, and the numbers of them that trees are built from."""

    def __init__(self, evidence: Evidence, reference: Node | None, step: int | None = None) -> None:
        if reference:  # one that can score no tree is refused before the trees are built
            quartet_distance(reference, Node(children=[Node(name) for name in evidence.names]))
        self.evidence = evidence
        self.stabilities = [stability(block) for block in evidence.cognates.blocks]
        self.order = np.argsort(-np.array(self.stabilities), kind="stable")
        total = len(self.order)
        points = POINTS_BY_PROGRAM if evidence.settings.method in MATRIX_METHODS else POINTS_BY_JOINING
        step = step or ceil(total / points)
        last = total if reference else total - 1
        self.steps = [*range(step, last, step), last] if last else []
        self.sizes = sorted({*self.steps, *([] if reference else [size + 1 for size in self.steps])})

    def ranking(self) -> list[tuple[str, float]]:
        return [(self.evidence.sets[concept].concept, self.stabilities[concept]) for concept in self.order]

    def joined_trees(self, progress: Progress = ignore_progress) -> dict[int, Node]:
        joiner = Joiner(self.evidence)
        trees: dict[int, Node] = {}
        for size in self.sizes:
            progress(len(trees) / len(self.sizes), f"Joining on {size} concepts")
            trees[size] = joiner.tree(self._top(size))
        return trees

    def planned_runs(self) -> Iterator[tuple[int, Run]]:
        settings = self.evidence.settings
        for size in self.sizes:
            for run in runs_on(weighted(self.evidence.characters, self._top(size)), 0, settings.starts, settings):
                yield size, run

    def _top(self, size: int) -> Weights:
        return np.bincount(self.order[:size], minlength=len(self.order))


def curve(
    trees: Mapping[int, Node], steps: list[int], reference: Node | None, progress: Progress = ignore_progress
) -> list[Point]:
    """The distance of each step's tree from the reference or, without one, from the tree of one more concept."""
    points: list[Point] = []
    for size in steps:
        progress(len(points) / len(steps), "Counting quartets")
        target = reference or trees[size + 1]
        is_star = not any(child.children for child in target.children)
        points.append(Point(size, None if is_star else quartet_distance(target, trees[size])))
    return points
