"""A tree, and its branches as sets of leaves. Nothing here recurses, so a tree may be of any depth."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

# A set of leaves: bit i stands for the i-th of a list of names.
Clade = int


@dataclass(slots=True, eq=False)
class Node:
    """A leaf, or the root of a subtree. `length` and `support` (0 to 1) belong to the branch above it."""

    name: str = ""
    length: float | None = None
    support: float | None = None
    children: list["Node"] = field(default_factory=list)

    def top_down(self) -> Iterator["Node"]:
        """Every node before its children, and the leaves in their order."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting.extend(reversed(node.children))

    def bottom_up(self) -> list["Node"]:
        """Every node after its children."""
        return list(self.top_down())[::-1]

    def leaves(self) -> list["Node"]:
        return [node for node in self.top_down() if not node.children]

    def leaf_names(self) -> list[str]:
        return [leaf.name for leaf in self.leaves()]

    def copy(self) -> "Node":
        return self.renamed({})

    def renamed(self, names: Mapping[str, str]) -> "Node":
        """A copy whose leaves carry these names in place of their own."""
        copies: dict[Node, Node] = {}
        for node in self.bottom_up():
            name = node.name if node.children else names.get(node.name, node.name)
            copies[node] = Node(name, node.length, node.support, [copies[child] for child in node.children])
        return copies[self]


def clades(tree: Node, names: Sequence[str]) -> dict[Node, Clade]:
    """The leaves under every node, children first. Leaves that are not in `names` are left out."""
    bits = {name: 1 << position for position, name in enumerate(names)}
    found: dict[Node, Clade] = {}
    for node in tree.bottom_up():
        found[node] = sum(found[child] for child in node.children) if node.children else bits.get(node.name, 0)
    return found


def members(clade: Clade) -> list[int]:
    return [position for position in range(clade.bit_length()) if clade >> position & 1]


def as_split(clade: Clade, size: int) -> Clade:
    """The side of a branch that lacks the first leaf, which names the branch wherever the root is."""
    return clade ^ ((1 << size) - 1) if clade & 1 else clade


def is_inner(split: Clade, size: int) -> bool:
    return 1 < split.bit_count() < size - 1


def split_lengths(tree: Node, names: Sequence[str]) -> dict[Clade, float]:
    """Every branch of the unrooted tree, with its length."""
    lengths: dict[Clade, float] = {}
    for node, clade in clades(tree, names).items():
        if split := as_split(clade, len(names)):
            lengths[split] = lengths.get(split, 0.0) + (node.length or 0.0)
    return lengths


def compatible(first: Clade, second: Clade) -> bool:
    """Whether one tree can hold both splits, each given by `as_split`."""
    return first & second in (0, first, second)
