"""Average linkage with a threshold that tightens as sets grow.

Two sets wrongly left apart cost a reviewer one merge. Wrongly joined, they cost a move for each word of the smaller.
"""

import numpy as np
from numpy.typing import NDArray

from engine.align.linkage import average_linkage
from engine.align.pairwise import Floats
from engine.kernels import kernel
from engine.sounds.encoding import Indices

# The threshold holds for a single word. It falls by a tenth each time that the smaller set doubles, up to the largest
# size at which that was seen to help.
_TAPER = 0.15
_LARGEST = 16.0


def tapered_clusters(distances: Floats, size: int, threshold: float) -> Indices:
    """For each item, the lowest item of its cluster."""
    labels = np.arange(size, dtype=np.int32)
    _cut(*average_linkage(distances, size), float(np.float32(threshold)), np.ones(size), labels)
    return labels


@kernel
def _cut(
    merges: Indices, heights: NDArray[np.float64], threshold: float, sizes: NDArray[np.float64], labels: Indices
) -> None:
    """A size of 0 marks a branch with a refused merge, above which nothing is merged."""
    for step in range(len(heights)):
        kept, absorbed = merges[step, 0], merges[step, 1]
        smaller = min(sizes[kept], sizes[absorbed])
        if smaller and heights[step] <= threshold * min(smaller, _LARGEST) ** -_TAPER:
            labels[absorbed] = kept
            sizes[kept] += sizes[absorbed]
        else:
            sizes[kept] = 0
    for item in range(len(labels)):
        labels[item] = labels[labels[item]]
