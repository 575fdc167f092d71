"""Markov clustering (van Dongen 2000): random walks, sharpened at every step, settle in a graph's dense parts."""

import numpy as np

from engine.align.pairwise import Floats
from engine.cognates.pairs import square
from engine.sounds.encoding import Indices

_MAX_STEPS = 100
_NEGLIGIBLE = 1e-6


def markov_clusters(distances: Floats, size: int, threshold: float) -> Indices:
    """For each item, the item that attracts it. Pairs within the threshold are linked by their similarity."""
    similarity = np.where(distances <= np.float32(threshold), np.maximum(1 - distances, _NEGLIGIBLE), 0)
    flow = square(similarity, size, diagonal=1)
    flow /= flow.sum(axis=0)
    for _ in range(_MAX_STEPS):
        previous, flow = flow, np.square(flow @ flow)
        flow /= flow.sum(axis=0)
        flow[flow < _NEGLIGIBLE] = 0
        if np.abs(flow - previous).max() < _NEGLIGIBLE:
            break
    # Where several items attract alike, rounding must not choose among them.
    return (flow >= flow.max(axis=0) / 2).argmax(axis=0).astype(np.int32)
