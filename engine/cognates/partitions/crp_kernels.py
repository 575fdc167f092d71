"""One sweep of MCMC over the partitions of all concepts, under a Chinese restaurant process."""

from math import lgamma

import numpy as np
from numpy.typing import NDArray

from engine.align.pairwise import Floats
from engine.kernels import kernel, kernel_with
from engine.sounds.encoding import Indices

Doubles = NDArray[np.float64]

# What a sweep tells of each concept: the pairs within sets and the sums of their distances and squared distances, the
# number of sets, and the sum of the log factorials of their sizes less one.
PAIRS, SUM, SQUARES, SETS, ARRANGEMENTS = range(5)
STATISTICS = 5

_FORBIDDEN = -1e6
_SPLIT_MERGE_TRIES = 4
_HOPELESS = -20.0


@kernel
def sweep(
    distances: Floats,
    pair_offsets: Indices,
    offsets: Indices,
    weights: Doubles,
    shifts: Doubles,
    is_fixed: NDArray[np.bool_],
    curve: Doubles,
    log_alpha: float,
    seed: int,
    labels: Indices,
    statistics: Doubles,
) -> None:
    """Move each free item by Gibbs sampling, then try to split and merge whole sets.

    `curve` gives the log likelihood ratio of a distance: three coefficients, then the least and the greatest distance
    that it is read at. A concept's distances are read with its shift added and count by its weight. An infinite
    one forbids a pair. A concept's labels are less than its number of items.
    """
    np.random.seed(seed)
    for concept in range(len(weights)):
        own = labels[offsets[concept] : offsets[concept + 1]]
        fixed = is_fixed[offsets[concept] : offsets[concept + 1]]
        own_distances = distances[pair_offsets[concept] : pair_offsets[concept + 1]]
        gains = _gains(own_distances, len(own), weights[concept], shifts[concept], curve)
        sizes = np.zeros(len(own), dtype=np.int32)
        for label in own:
            sizes[label] += 1
        _move_items(gains, fixed, log_alpha, own, sizes)
        for _ in range(_SPLIT_MERGE_TRIES if len(own) > 2 else 0):
            _split_or_merge(gains, fixed, log_alpha, own, sizes)
        _describe(own_distances, own, sizes, statistics[concept])


@kernel
def _gains(distances: Floats, size: int, weight: float, shift: float, curve: Doubles) -> Floats:
    """[item, item]: what it adds to the log likelihood to have the two in one set."""
    constant, linear, quadratic, least, greatest = curve[0], curve[1], curve[2], curve[3], curve[4]
    condensed = np.empty_like(distances)
    for pair in range(len(distances)):
        distance = min(max(distances[pair] + shift, least), greatest)
        gain = weight * (constant + distance * (linear + distance * quadratic))
        condensed[pair] = gain if distances[pair] < np.inf else _FORBIDDEN
    gains, start = np.empty((size, size), dtype=np.float32), 0
    for i in range(size):
        gains[i, i] = 0
        for step in range(size - i - 1):
            j = np.uint64(i + 1 + step)
            gains[i, j] = gains[j, i] = condensed[np.uint64(start + step)]
        start += size - i - 1
    return gains


@kernel_with(fastmath={"reassoc"})
def _describe(distances: Floats, labels: Indices, sizes: Indices, statistics: Doubles) -> None:
    statistics.fill(0)
    start = 0
    for i in range(len(labels)):
        pairs = total = squares = np.float32(0)
        for step in range(len(labels) - i - 1):
            distance = distances[np.uint64(start + step)]
            counts = (labels[np.uint64(i + 1 + step)] == labels[i]) & (distance < np.inf)
            within = distance if counts else np.float32(0)
            pairs, total, squares = pairs + np.float32(counts), total + within, squares + within * within
        start += len(labels) - i - 1
        statistics[PAIRS] += pairs
        statistics[SUM] += total
        statistics[SQUARES] += squares
        if sizes[i]:
            statistics[SETS] += 1
            statistics[ARRANGEMENTS] += lgamma(sizes[i])


@kernel
def _move_items(gains: Floats, fixed: NDArray[np.bool_], log_alpha: float, labels: Indices, sizes: Indices) -> None:
    size = len(labels)
    odds = np.empty(size)
    used = labels.max() + 1  # new sets take the lowest free label, so those in use stay near the front
    for item in range(size):
        if fixed[item]:
            continue
        sizes[labels[item]] -= 1
        odds[:used] = 0
        for other in range(size):
            odds[np.uint64(labels[other])] += gains[item, other]
        top, vacant = log_alpha, used
        for label in range(used):
            if sizes[label]:
                top = max(top, odds[label])
            else:
                vacant = min(vacant, label)
        total = np.exp(log_alpha - top)
        for label in range(used):
            is_likely = sizes[label] > 0 and odds[label] - top > _HOPELESS
            odds[label] = sizes[label] * np.exp(odds[label] - top) if is_likely else 0
            total += odds[label]
        draw, chosen = np.random.random() * total, vacant
        for label in range(used):
            draw -= odds[label]
            if draw < 0:
                chosen = label
                break
        labels[item], used = chosen, max(used, chosen + 1)
        sizes[chosen] += 1


@kernel
def _split_or_merge(gains: Floats, fixed: NDArray[np.bool_], log_alpha: float, labels: Indices, sizes: Indices) -> None:
    """Dahl's (2003) sequential allocation: two random items seed a split of their set, or the merge of their two."""
    size = len(labels)
    first, second = np.random.randint(0, size), np.random.randint(0, size)
    a, b = labels[first], labels[second]
    if first == second:
        return
    members, count = np.empty(size, dtype=np.int32), 2
    members[0], members[1] = first, second
    for item in range(size):
        if labels[item] == a or labels[item] == b:
            if fixed[item]:
                return
            if item != first and item != second:
                place = np.random.randint(2, count + 1)
                members[count] = members[place]
                members[place] = item
                count += 1

    with_second = np.zeros(count, dtype=np.bool_)
    with_second[1] = True
    first_size = second_size = 1
    across, log_proposal = np.float64(gains[first, second]), 0.0
    for place in range(2, count):
        to_first = to_second = 0.0
        for earlier in range(place):
            gain = gains[members[place], members[earlier]]
            to_second += gain * with_second[earlier]
            to_first += gain * (not with_second[earlier])
        chance = 1 / (1 + first_size / second_size * np.exp(min(max(to_first - to_second, -30), 30)))
        with_second[place] = np.random.random() < chance if a == b else labels[members[place]] == b
        if with_second[place]:
            second_size, across, log_proposal = second_size + 1, across + to_first, log_proposal + np.log(chance)
        else:
            first_size, across, log_proposal = first_size + 1, across + to_second, log_proposal + np.log1p(-chance)

    for_split = log_alpha + lgamma(first_size) + lgamma(second_size) - lgamma(count) - across - log_proposal
    if np.log(np.random.random()) >= (for_split if a == b else -for_split):
        return
    target = sizes.argmin() if a == b else a
    sizes[b] -= second_size
    sizes[target] += second_size
    for place in range(count):
        if with_second[place]:
            labels[members[place]] = target


@kernel
def count_together(draws: NDArray[np.int16], offsets: Indices, shares: Floats) -> None:
    """For each pair, the share of the draws ([item, draw]) that have the two in one set."""
    pair = 0
    for concept in range(len(offsets) - 1):
        for i in range(offsets[concept], offsets[concept + 1]):
            for j in range(i + 1, offsets[concept + 1]):
                one, other, together = draws[i], draws[j], np.int16(0)
                for draw in range(len(one)):
                    together = np.int16(together + (one[draw] == other[draw]))
                shares[pair] = together / len(one)
                pair += 1
