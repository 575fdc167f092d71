"""Average linkage (UPGMA) in quadratic time, by chains of nearest neighbours: guide trees and flat clusters."""

import numpy as np
from numpy.typing import NDArray

from engine.align.pairwise import Floats
from engine.kernels import kernel
from engine.sounds.encoding import Indices


def average_linkage(distances: NDArray[np.floating], size: int) -> tuple[Indices, NDArray[np.float64]]:
    """The `size - 1` merges for condensed, finite distances, and the height of each.

    A cluster goes by its lowest item: merge `(a, b)` has a < b, and the union is `a` from then on. A cluster's own
    merges come before it is merged again, but the heights are not sorted.
    """
    merges = np.empty((max(size - 1, 0), 2), dtype=np.int32)
    heights = np.empty(len(merges))
    _link(
        np.ascontiguousarray(distances, dtype=np.float32),
        np.empty((size, size)),
        np.ones(size),
        np.empty(size, dtype=np.int32),
        merges,
        heights,
    )
    return merges, heights


def flat_clusters(distances: Floats, size: int, threshold: float) -> Indices:
    """For each item, the lowest item of its cluster, once all clusters within the threshold on average are merged."""
    merges, heights = average_linkage(distances, size)
    kept, absorbed = merges[heights <= np.float32(threshold)].T
    parents = np.arange(size, dtype=np.int32)
    parents[absorbed] = kept
    while not np.array_equal(grandparents := parents[parents], parents):
        parents = grandparents
    return parents


@kernel
def _link(
    distances: Floats,
    between: NDArray[np.float64],
    members: NDArray[np.float64],
    chain: Indices,
    merges: Indices,
    heights: NDArray[np.float64],
) -> None:
    size, pair = len(members), 0
    for i in range(size):
        between[i, i] = np.inf
        for j in range(i + 1, size):
            between[i, j] = between[j, i] = distances[pair]
            pair += 1
    depth = 0
    for step in range(size - 1):
        if depth == 0:
            chain[0], depth = 0, 1
        while True:
            tip = chain[depth - 1]
            previous = chain[depth - 2] if depth > 1 else tip
            nearest, height = previous, between[tip, previous]
            for other in range(size):
                if between[tip, other] < height:
                    nearest, height = other, between[tip, other]
            if nearest == previous:
                break
            chain[depth] = nearest
            depth += 1
        depth -= 2
        a, b = min(tip, nearest), max(tip, nearest)
        merges[step, 0], merges[step, 1], heights[step] = a, b, height
        total = members[a] + members[b]
        for other in range(size):
            mean = (members[a] * between[a, other] + members[b] * between[b, other]) / total
            between[a, other] = between[other, a] = mean
            between[other, b] = np.inf
        members[a] = total
