"""Two-level Infomap (Rosvall & Bergstrom 2008) on an undirected, unweighted graph.

It seeks the modules that give a random walk its shortest description. Times twice the number of edges, and without
its constant terms, the map equation is f(all exits) + sum of f(exits + degrees) - 2 f(exits) over the modules, where
f(x) = x log x. Those are all whole numbers, so f is a table.
"""

import numpy as np
from numpy.typing import NDArray

from engine.align.pairwise import Floats
from engine.kernels import kernel
from engine.sounds.encoding import Indices

TRIALS = 4
_TINY = 1e-7


def infomap(distances: Floats, size: int, threshold: float, seed: int = 0) -> Indices:
    """A module for each item, in the graph that links the pairs within the threshold."""
    is_edge = distances <= np.float32(threshold)
    counts = np.arange(4 * np.count_nonzero(is_edge) + 1, dtype=np.float64)
    modules = np.arange(size, dtype=np.int32)
    _search(is_edge, counts * np.log(np.maximum(counts, 1)), seed, modules)
    return modules


@kernel
def _search(is_edge: NDArray[np.bool_], f: NDArray[np.float64], seed: int, best: Indices) -> None:
    """Each trial moves nodes, then the modules found, and so on, and begins again from the nodes while that helps."""
    size = len(best)
    starts = np.zeros(size + 1, dtype=np.int32)
    neighbours = np.empty(len(f) // 2 + 1, dtype=np.int32)
    for node in range(size):
        end = starts[node]
        for other in range(size):
            if other != node:
                low, high = min(node, other), max(node, other)
                neighbours[end] = other
                end += is_edge[low * (2 * size - low - 3) // 2 + high - 1]
        starts[node + 1] = end

    np.random.seed(seed)  # numba's generator is one for each thread
    modules, units = np.empty_like(best), np.empty_like(best)
    shortest = np.inf
    for _ in range(TRIALS):
        for node in range(size):
            modules[node] = node
        length = previous = np.inf
        while True:
            for node in range(size):
                units[node] = node
            while True:
                shorter = _move_units(starts, neighbours, f, units, modules)
                if shorter > length - _TINY:
                    break
                length = shorter
                for node in range(size):
                    units[node] = modules[node]
            if length > previous - _TINY:
                break
            previous = length
        if length < shortest - _TINY:
            shortest = length
            for node in range(size):
                best[node] = modules[node]


@kernel
def _move_units(
    starts: Indices, neighbours: Indices, f: NDArray[np.float64], units: Indices, modules: Indices
) -> float:
    """Move each unit of nodes, in random order, to the linked module where it helps most, until none moves.

    Gives the description length that is reached.
    """
    size = len(units)
    scratch = np.zeros((9, size), dtype=np.int32)
    degrees, exits, unit_degrees, unit_exits = scratch[0], scratch[1], scratch[2], scratch[3]
    links, linked, order, first, following = scratch[4], scratch[5], scratch[6], scratch[7], scratch[8]
    all_exits = count = 0
    for node in range(size):
        unit, module = units[node], modules[node]
        if starts[node] == starts[node + 1]:
            continue
        if not first[unit]:
            place = np.random.randint(0, count + 1)
            order[count] = order[place]
            order[place] = unit
            count += 1
        following[node], first[unit] = first[unit], node + 1  # a unit's nodes are a linked list, counted from 1
        for at in range(starts[node], starts[node + 1]):
            leaves = modules[neighbours[at]] != module
            exits[module] += leaves
            all_exits += leaves
            unit_exits[unit] += units[neighbours[at]] != unit
        degrees[module] += starts[node + 1] - starts[node]
        unit_degrees[unit] += starts[node + 1] - starts[node]

    moved = True
    while moved:
        moved = False
        for place in range(count):
            unit = order[place]
            old, degree, out = modules[first[unit] - 1], unit_degrees[unit], unit_exits[unit]
            if not exits[old]:
                continue
            choices, member = 0, first[unit]
            while member:
                for at in range(starts[member - 1], starts[member]):
                    if units[neighbours[at]] != unit:
                        module = modules[neighbours[at]]
                        linked[choices] = module
                        choices += not links[module]
                        links[module] += 1
                member = following[member - 1]

            old_exits = exits[old] - out + 2 * links[old]
            leaving = f[old_exits + degrees[old] - degree] - 2 * f[old_exits]
            leaving -= f[exits[old] + degrees[old]] - 2 * f[exits[old]] + f[all_exits]
            others = all_exits - exits[old] + old_exits
            new, new_exits, change = old, 0, -_TINY
            for choice in range(choices):
                module = linked[choice]
                joined = exits[module] + out - 2 * links[module]
                links[module] = 0
                if module == old:
                    continue
                joining = f[others - exits[module] + joined] + f[joined + degrees[module] + degree] - 2 * f[joined]
                joining -= f[exits[module] + degrees[module]] - 2 * f[exits[module]]
                if leaving + joining < change:
                    new, new_exits, change = module, joined, leaving + joining
            if new == old:
                continue
            moved, all_exits = True, others - exits[new] + new_exits
            exits[old], exits[new] = old_exits, new_exits
            degrees[old] -= degree
            degrees[new] += degree
            member = first[unit]
            while member:
                modules[member - 1], member = new, following[member - 1]

    length = f[all_exits]
    for module in range(size):
        length += f[exits[module] + degrees[module]] - 2 * f[exits[module]]
    return length
