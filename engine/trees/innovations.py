"""From a branch back to the words: the sets that it shares as innovations, and those that speak against it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.trees.matrix import Matrix, States
from engine.trees.tree import Node

_IMPOSSIBLE = 1_000_000


@dataclass(frozen=True, slots=True)
class Isogloss:
    """Where one set of one concept is found."""

    concept: str
    set: str
    inside: list[str]  # the branch's languages that have it
    lacking: list[str]  # those that are known not to
    outside: list[str]  # other languages that have it


@dataclass(frozen=True, slots=True)
class BranchEvidence:
    innovations: list[Isogloss]
    against: list[Isogloss]


def branch_evidence(tree: Node, branch: Node, matrix: Matrix) -> BranchEvidence:
    """Each list has its strongest sets first.

    An innovation is found under at least two of the branch's daughters and nowhere else, though some language
    elsewhere has a word for the concept. A set speaks against the branch when it joins some of its languages with
    outsiders, others lack it, and to suppose that the branch's ancestor had it saves no gain or loss. The outsiders
    must be the branch's sisters, which makes it a rival grouping, or else one clade, as after a loan: a set that is
    scattered over the tree is old, and favours no grouping.
    """
    states = matrix.states()
    rows = {name: row for row, name in enumerate(matrix.names)}

    def under(node: Node) -> NDArray[np.bool_]:
        return np.isin(range(len(rows)), [rows[name] for name in node.leaf_names()])

    inside = under(branch)
    parent = next(node for node in tree.top_down() if branch in node.children)
    present, absent = states == 1, states == 0
    having, lacking, outsiders = present[inside].sum(0), absent[inside].sum(0), present[~inside].sum(0)

    daughters = sum(present[under(child)].any(0) for child in branch.children)
    arose_here = daughters >= 2 if branch.children else having > 0
    is_innovation = arose_here & (outsiders == 0) & absent[~inside].any(0)
    without_it, with_it = _changes(tree, branch, states, rows)
    cuts_across = (having > 0) & (lacking > 0) & (outsiders > 0) & (without_it <= with_it)
    is_rival = ~present[~under(parent)].any(0) & (parent is not tree)
    is_against = cuts_across & (is_rival | (without_it <= 2))

    columns = [(block.concept, label) for block in matrix.blocks for label in block.labels]
    names = np.array(matrix.names, dtype=object)

    def isoglosses(chosen: NDArray[np.bool_], strength: NDArray[np.int64]) -> list[Isogloss]:
        return [
            Isogloss(
                *columns[column],
                inside=names[inside & present[:, column]].tolist(),
                lacking=names[inside & absent[:, column]].tolist(),
                outside=names[~inside & present[:, column]].tolist(),
            )
            for column in sorted(np.flatnonzero(chosen), key=lambda column: -strength[column])
        ]

    return BranchEvidence(
        innovations=isoglosses(is_innovation, having - lacking),
        against=isoglosses(is_against, np.minimum(having, outsiders) + len(rows) * is_rival),
    )


def _changes(tree: Node, branch: Node, states: States, rows: dict[str, int]) -> NDArray[np.int32]:
    """The fewest gains and losses of each column (Sankoff), with the branch's ancestor held at 0 and at 1."""
    ruled_out = _IMPOSSIBLE * (1 - np.eye(2, dtype=np.int32))[:, :, np.newaxis]
    costs: dict[Node, NDArray[np.int32]] = {}  # by the ancestor's state, the node's own, and column
    for node in tree.bottom_up():
        cost = np.zeros((2, 2, states.shape[1]), np.int32)
        for child in node.children:
            below = costs.pop(child)
            cost += np.minimum(below, below[:, ::-1] + 1)
        if not node.children:
            row = states[rows[node.name]]
            cost += _IMPOSSIBLE * np.array([row == 1, row == 0], np.int32)
        costs[node] = cost + ruled_out if node is branch else cost
    return np.asarray(costs[tree].min(axis=1))
