"""How far a tree is from a reference: exact over all quartets, in time that grows with the square of the leaves.

A resolved quartet ab|cd is seen from two nodes: the one where a and b part, with c and d down a third branch, and the
one where c and d part. So the quartets that two trees share can be counted for each pair of their nodes, from the
sizes of the overlaps of the branches around them (Christiansen et al. 2006).
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError
from engine.trees.tree import Clade, Node, as_split, clades, compatible, is_inner

Counts = NDArray[np.int64]


@dataclass(frozen=True, slots=True)
class _Forks:
    """The branches around each inner node: a row of `sides` marks the leaves down one of them."""

    sides: NDArray[np.float32]
    starts: Counts  # each node's first row
    owners: Counts  # each row's node


def quartet_distance(reference: Node, tree: Node) -> float:
    """The share of the reference's resolved quartets that the tree lacks, over the leaves that both have."""
    names = common_leaves(reference, tree)
    if len(names) < 4:
        raise InputError(f"The trees have {len(names)} languages in common, and a quartet needs four.")
    expected, found = _forks(reference, names), _forks(tree, names)
    resolved = _shared_quartets(expected, expected)
    if not resolved:
        raise InputError("The reference resolves no quartet: it needs a group of two languages, and two outside it.")
    return 1 - _shared_quartets(expected, found) / resolved


def common_leaves(first: Node, second: Node) -> list[str]:
    return sorted(set(first.leaf_names()) & set(second.leaf_names()))


def differing_branches(tree: Node, other: Node) -> dict[Node, bool]:
    """The branches of `tree` that `other` lacks: True where it contradicts them, False where it leaves them open.

    Several nodes may part the common leaves alike, as the root's two children do. The smallest stands for that branch.
    """
    names = common_leaves(tree, other)
    size = len(names)
    theirs = {as_split(clade, size) for clade in clades(other, names).values()}
    ours: dict[Clade, Node] = {}
    for node, clade in sorted(clades(tree, names).items(), key=lambda pair: pair[1].bit_count()):
        ours.setdefault(as_split(clade, size), node)
    return {
        node: not all(compatible(split, rival) for rival in theirs)
        for split, node in ours.items()
        if is_inner(split, size) and split not in theirs
    }


def _forks(tree: Node, names: list[str]) -> _Forks:
    below = clades(tree, names)
    sides, degrees = [], []
    for node, clade in below.items():
        around = [side for side in (below[tree] ^ clade, *(below[child] for child in node.children)) if side]
        if node.children and len(around) >= 3:
            sides += around
            degrees.append(len(around))
    packed = np.frombuffer(b"".join(side.to_bytes(len(names) // 8 + 1, "little") for side in sides), np.uint8)
    marks = np.unpackbits(packed.reshape(len(sides), -1), axis=1, bitorder="little")
    starts = np.cumsum([0, *degrees[:-1]])
    return _Forks(marks.astype(np.float32), starts, np.repeat(np.arange(len(degrees)), degrees))


def _shared_quartets(first: _Forks, second: _Forks) -> int:
    def over_other_rows(counts: Counts) -> Counts:
        return np.add.reduceat(counts, first.starts, axis=0)[first.owners] - counts

    def over_other_columns(counts: Counts) -> Counts:
        return np.add.reduceat(counts, second.starts, axis=1)[:, second.owners] - counts

    overlap = (first.sides @ second.sides.T).astype(np.int64)
    rest_of_row, rest_of_column = over_other_columns(overlap), over_other_rows(overlap)
    together = _pairs(overlap)
    # Pairs outside the row and the column that part in both trees, by inclusion and exclusion.
    parted = _pairs(over_other_rows(rest_of_row))
    parted -= over_other_rows(_pairs(rest_of_row))
    parted -= over_other_columns(_pairs(rest_of_column))
    parted += over_other_rows(over_other_columns(together))
    return int((together * parted).sum()) // 2


def _pairs(counts: Counts) -> Counts:
    return counts * (counts - 1) >> 1
