"""How sure a proposal is, from its pair probabilities.

A word can be wrong in two ways: it should leave its set, or its set should join a larger one. Two small networks weigh
the signs of both. `training.learned.certainty` fits them.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.align.pairwise import Floats
from engine.cognates.learned.network import Features, Network, load_networks, pack, sigmoid
from engine.cognates.pairs import square
from engine.kernels import kernel
from engine.sounds.encoding import Indices

SHIPPED = Path(__file__).with_name("certainty.npz")

_NEVER_SURE = 2e-3


def affinities(probabilities: Floats, groups: Indices) -> NDArray[np.float64]:
    """[item, group]: the item's mean probability with the group's other items; 0 where there are none."""
    sizes = np.bincount(groups)
    sums = np.zeros((len(groups), len(sizes)))
    _sum_by_group(probabilities, groups, sums)
    return sums / np.maximum(sizes - (groups[:, np.newaxis] == np.arange(len(sizes))), 1)


def assess(
    probabilities: Floats, groups: Indices, is_judged: NDArray[np.bool_], networks: tuple[Network, ...] = ()
) -> tuple[Floats, float]:
    """For each item the probability that it is in the right set, and the concept's expected corrections."""
    if is_judged.all() or len(groups) == 1:
        return np.ones(len(groups), dtype=np.float32), 0.0
    signs = signs_of_error(probabilities, groups)
    misplaced, corrections = (
        sigmoid(network.logits(signs)) * ~is_judged for network in networks or _shipped_networks()
    )
    return 1 - misplaced, float(corrections.sum())


def signs_of_error(probabilities: Floats, groups: Indices) -> Features:
    sizes, items = np.bincount(groups), np.arange(len(groups))
    own_sizes = sizes[groups]
    is_alone = own_sizes == 1
    rivals = affinities(probabilities, groups)
    own = np.where(is_alone, 1, rivals[items, groups])
    rivals[items, groups] = 0
    # Of two sets that belong together, it is the smaller that is misplaced.
    larger_rivals = rivals * (1 + np.sign(sizes - own_sizes[:, None])) / 2
    joins = 1 - np.prod(1 - larger_rivals, axis=1)
    best_rival = rivals.argmax(axis=1)

    # Should the set fall apart, its best-connected word stays.
    order = np.lexsort((own, groups))
    cores = order[np.cumsum(sizes) - 1][groups]
    linked = square(probabilities, len(groups), diagonal=1)
    weakest = np.where(groups[:, None] == groups, linked, 1).min(axis=1)

    def of_set(values: NDArray[np.float64]) -> NDArray[np.float64]:
        return (np.bincount(groups, values) / sizes)[groups]

    chances = [own, of_set(own), own[cores], linked[items, cores], weakest]
    chances += [joins, of_set(joins), larger_rivals.max(axis=1), rivals[items, best_rival]]
    bounded = np.clip(chances, _NEVER_SURE, 1 - _NEVER_SURE)
    counts = np.log([own_sizes, sizes[best_rival], np.full(len(groups), len(groups))])
    signs = [np.log(bounded / (1 - bounded)) / 2, 20 * (own - of_set(own)), 2 * is_alone, counts - 2]
    return pack(np.vstack(signs, dtype=np.float32))


@cache
def _shipped_networks() -> tuple[Network, ...]:
    return load_networks(SHIPPED)[0]


@kernel
def _sum_by_group(probabilities: Floats, groups: Indices, sums: NDArray[np.float64]) -> None:
    pair = 0
    for i in range(len(groups)):
        for j in range(i + 1, len(groups)):
            sums[i, groups[j]] += probabilities[pair]
            sums[j, groups[i]] += probabilities[pair]
            pair += 1
