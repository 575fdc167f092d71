"""Features of the merge in which average linkage brings two words together: the decision that a partition makes."""

import numpy as np
from numpy.typing import NDArray

from engine.align.linkage import average_linkage
from engine.align.pairwise import Floats
from engine.cognates.learned.network import Features, pack
from engine.kernels import kernel
from engine.sounds.encoding import Indices

# Between the two clusters: their mean probability; the best logit, the mean of each word's best, and the mean; the best
# and mean regularity; their closest two languages, and how much closer than the rest each word's closest is; the
# languages that they share. Then, for the smaller and the larger, its size and the link of its own last merge.
FEATURES = 13


def features(probabilities: Floats, logits: Floats, regular: Floats, shared: Floats, synonyms: Floats) -> Features:
    """`probabilities` are condensed, and the others are the square tables of a `ConceptGraph`."""
    size = len(logits)
    merges, heights = average_linkage(1 - probabilities, size)
    of_merges = np.zeros((FEATURES, size - 1), dtype=np.float32)
    steps = np.empty(len(probabilities), dtype=np.int32)
    following, clusters = np.full(size, -1), np.ones((2, size))
    _describe(merges, heights, logits, regular, shared, synonyms, following, clusters, of_merges, steps)
    return pack(of_merges).take(steps, axis=1)


@kernel
def _describe(
    merges: Indices,
    heights: NDArray[np.float64],
    logits: Floats,
    regular: Floats,
    shared: Floats,
    synonyms: Floats,
    following: NDArray[np.intp],
    clusters: NDArray[np.float64],
    of_merges: Floats,
    steps: Indices,
) -> None:
    """A cluster's words are a chain through `following`; `clusters` holds each one's size and its last merge's link."""
    size, sizes, cohesion = len(logits), clusters[0], clusters[1]
    for step in range(size - 1):
        kept, absorbed = merges[step, 0], merges[step, 1]
        small, large = (kept, absorbed) if sizes[kept] < sizes[absorbed] else (absorbed, kept)
        best = most_regular = -9.0
        mean = mean_best = mean_regular = closest = mean_closest = mean_shared = overlap = 0.0
        one = small
        while one >= 0:
            own_best, own_closest = -9.0, 0.0
            other = large
            while other >= 0:
                own_best = max(own_best, logits[one, other])
                own_closest = max(own_closest, shared[one, other] * (1 - synonyms[one, other]))
                most_regular = max(most_regular, regular[one, other])
                mean += logits[one, other]
                mean_regular += regular[one, other]
                mean_shared += shared[one, other]
                overlap += synonyms[one, other]
                low, high = min(one, other), max(one, other)
                steps[low * (2 * size - low - 1) // 2 + high - low - 1] = step
                other = following[other]
            best, closest = max(best, own_best), max(closest, own_closest)
            mean_best += own_best
            mean_closest += own_closest
            one = following[one]

        link, pairs, row = min(max(1 - heights[step], 0.002), 0.998), sizes[small] * sizes[large], of_merges[:, step]
        row[0] = np.log(link / (1 - link)) / 2
        row[1], row[2], row[3] = best / 3, mean_best / sizes[small] / 3, mean / pairs / 3
        row[4], row[5] = most_regular, mean_regular / pairs
        row[6], row[7] = 3 * closest, 3 * (mean_closest / sizes[small] - mean_shared / pairs)
        row[8] = 2 * overlap / sizes[small]
        row[9], row[10] = np.log(sizes[small]), np.log(sizes[large]) - 1
        row[11], row[12] = 3 * cohesion[small], 3 * cohesion[large]

        last = kept
        while following[last] >= 0:
            last = following[last]
        following[last] = absorbed
        sizes[kept], cohesion[kept] = sizes[kept] + sizes[absorbed], link
