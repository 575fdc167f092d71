"""Ways to make a large or an uncertain tree easier to read."""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean

from engine.trees.tree import Node


def without_weak_branches(tree: Node, least_support: float) -> None:
    """Dissolve in place each branch with less support. Every leaf stays as far from the root as it was."""
    for node in tree.bottom_up():
        children = []
        for child in node.children:
            if child.children and child.support is not None and child.support < least_support:
                for below in child.children:
                    below.length = None if below.length is None else below.length + (child.length or 0.0)
                children += child.children
            else:
                children.append(child)
        node.children = children


def clades_of_groups(tree: Node, groups: Mapping[str, str]) -> list[Node]:
    """The largest clades whose languages are all of one subgroup."""
    found: dict[Node, set[str]] = {}
    for node in tree.bottom_up():
        found[node] = set().union(*(found[child] for child in node.children)) or {groups[node.name]}
    return _largest(tree, lambda node: len(found[node]) == 1 and found[node] != {""})


def overview(tree: Node, rows: int) -> list[Node]:
    """The clades to collapse so that the tree takes about this many rows: the largest are opened first."""
    sizes = {node: len(node.leaves()) for node in tree.top_down()}
    tips = [tree]
    while len(tips) < rows and (largest := max(tips, key=sizes.__getitem__)).children:
        tips.remove(largest)
        tips += largest.children
    return [tip for tip in tips if tip.children]


def _largest(tree: Node, fits: Callable[[Node], bool]) -> list[Node]:
    found, waiting = [], list(tree.children)
    while waiting:
        if (node := waiting.pop()).children and fits(node):
            found.append(node)
        else:
            waiting += node.children
    return found


def in_order_of(tree: Node, names: Sequence[str]) -> None:
    """Turn the branches in place, so that the leaves come as near to this order as the tree allows."""
    places = {name: place for place, name in enumerate(names)}
    middles: dict[Node, float] = {}
    for node in tree.bottom_up():
        node.children.sort(key=middles.__getitem__)
        middles[node] = fmean(places.get(name, len(places)) for name in node.leaf_names())
