"""Putting the root somewhere else. Lengths and support stay with their branches."""

from collections.abc import Collection, Sequence

from engine.errors import InputError
from engine.trees.tree import Node, clades

NOTHING_OUTSIDE = "An outgroup must leave at least one language outside it."


def rooted(tree: Node, outgroup: Collection[str] = ()) -> Node:
    """A copy rooted on the outgroup or, without one, at the midpoint, with small groups before large ones."""
    tree = tree.copy()
    if len(tree.leaves()) > 2:
        tree = _unrooted(tree)
        tree = _root_above(tree, *(_outgroup_branch(tree, outgroup) if outgroup else _midpoint(tree)))
    return ladderised(tree)


def usable_outgroup(outgroup: Sequence[str], names: Collection[str]) -> list[str]:
    """Of one chosen before a tree was built, what can root it now that languages without data are left out."""
    kept = [name for name in outgroup if name in names]
    return kept if len(kept) < len(names) else []


def beside_outgroup(tree: Node, outgroup: Collection[str]) -> list[str]:
    """In a tree that was rooted on the outgroup, the other leaves on its side of the root: none if it is a clade."""
    side = next((names for child in tree.children if set(outgroup) & set(names := child.leaf_names())), [])
    return sorted(set(side).difference(outgroup))


def ladderised(tree: Node) -> Node:
    """The same tree, its children put in order of size."""
    sizes: dict[Node, int] = {}
    for node in tree.bottom_up():
        sizes[node] = sum(sizes[child] for child in node.children) or 1
        node.children.sort(key=lambda child: (sizes[child], child.name))
    return tree


def _unrooted(tree: Node) -> Node:
    """A root with two children is only a point on a branch."""
    while len(tree.children) == 1:
        tree = tree.children[0]
    if len(tree.children) != 2:
        return tree
    other, inner = sorted(tree.children, key=lambda child: len(child.children))
    if inner.length is not None:
        other.length = (other.length or 0.0) + inner.length
    if other.children and other.support is None:
        other.support = inner.support
    return Node(children=[*inner.children, other])


def _outgroup_branch(tree: Node, outgroup: Collection[str]) -> tuple[Node, float]:
    """The branch that cuts off the outgroup with the fewest other leaves."""
    names = tree.leaf_names()
    if unknown := sorted(set(outgroup) - set(names)):
        raise InputError(f"The tree has no language called “{unknown[0]}”, so it cannot be in the outgroup.")
    below = clades(tree, names)
    wanted = sum(1 << position for position, name in enumerate(names) if name in outgroup)
    sizes = {
        node: side.bit_count()
        for node, clade in below.items()
        for side in (clade, below[tree] ^ clade)
        if node is not tree and side & wanted == wanted
    }
    if not sizes:
        raise InputError(NOTHING_OUTSIDE)
    node = min(sizes, key=sizes.__getitem__)
    return node, (node.length or 0.0) / 2


def _midpoint(tree: Node) -> tuple[Node, float]:
    """The branch that holds the middle of the longest path, and how far above its lower end that lies."""
    heights: dict[Node, float] = {}
    for node in tree.bottom_up():
        heights[node] = max((heights[child] + (child.length or 0.0) for child in node.children), default=0.0)
    node, behind = tree, 0.0
    while True:
        *others, child = sorted(node.children, key=lambda child: heights[child] + (child.length or 0.0))
        behind = max([behind, *(heights[other] + (other.length or 0.0) for other in others)])
        length = child.length or 0.0
        if heights[child] <= behind + length:
            return child, min(length, (behind + length - heights[child]) / 2)
        node, behind = child, behind + length


def _root_above(tree: Node, node: Node, height: float) -> Node:
    """Turn round every branch on the way from the node to the old root."""
    parents = {child: parent for parent in tree.top_down() for child in parent.children}
    root = new_parent = Node(children=[node])
    length, support = node.length, node.support
    if length is not None:
        node.length, length = height, length - height
    while node in parents:
        parent = parents[node]
        parent.children.remove(node)
        new_parent.children.append(parent)
        parent.length, parent.support, length, support = length, support, parent.length, parent.support
        new_parent = node = parent
    return root
