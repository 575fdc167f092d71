"""Neighbour joining (Saitou & Nei 1987)."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.kernels import kernel
from engine.trees.tree import Node


def neighbour_joining(distances: NDArray[np.float64], names: Sequence[str]) -> Node:
    """The unrooted tree of three or more names. A length that comes out negative becomes 0."""
    parents = np.empty(2 * len(names) - 3, np.int64)
    lengths = np.empty(len(parents))
    _join(np.array(distances, np.float64, order="C"), parents, lengths)
    nodes = [Node(name) for name in names] + [Node() for _ in names[2:]]
    for node, parent, length in zip(nodes, parents.tolist(), lengths.round(9).tolist(), strict=False):
        node.length = max(0.0, length)
        nodes[parent].children.append(node)
    return nodes[-1]


@kernel
def _join(distances: NDArray[np.float64], parents: NDArray[np.int64], lengths: NDArray[np.float64]) -> None:
    """The nodes not yet joined stay in the top left corner of `distances`. Inner nodes count on from the leaves."""
    size = len(distances)
    nodes = np.arange(size)
    totals = distances.sum(axis=1)
    for left in range(size, 3, -1):
        pulls = totals[:left] / (left - 2)
        best, a, b = np.inf, 0, 1
        for row in range(1, left):
            near = distances[row]
            for column in range(row):
                if near[column] - pulls[column] < best + pulls[row]:
                    best, a, b = near[column] - pulls[column] - pulls[row], column, row
        between, last = distances[a, b], left - 1
        lengths[nodes[a]] = (between + pulls[a] - pulls[b]) / 2
        lengths[nodes[b]] = between - lengths[nodes[a]]
        parents[nodes[a]] = parents[nodes[b]] = 2 * size - left
        nodes[a] = 2 * size - left
        totals[a] = (totals[a] + totals[b] - left * between) / 2
        for other in range(left):
            if other != a and other != b:
                joined = (distances[a, other] + distances[b, other] - between) / 2
                totals[other] -= joined + between
                distances[a, other] = distances[other, a] = joined
        nodes[b], totals[b] = nodes[last], totals[last]
        for other in range(last):
            distances[b, other] = distances[other, b] = distances[last, other]
    for a in range(3):
        b, c = (a + 1) % 3, (a + 2) % 3
        parents[nodes[a]] = len(parents)
        lengths[nodes[a]] = (distances[a, b] + distances[a, c] - distances[b, c]) / 2
