"""What a sample of trees says: how often it has each branch, and the tree of its commonest branches."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from engine.trees.tree import Clade, Node, as_split, clades, compatible, is_inner, split_lengths


@dataclass(slots=True)
class SplitTally:
    trees: int = 0
    counts: Counter[Clade] = field(default_factory=Counter)
    lengths: Counter[Clade] = field(default_factory=Counter)  # summed over the trees that have the branch

    def add(self, lengths: Mapping[Clade, float]) -> None:
        self.trees += 1
        self.counts.update(lengths.keys())
        self.lengths.update(lengths)

    def share(self, split: Clade) -> float:
        return self.counts[split] / self.trees


def tally_splits(trees: Iterable[Node], names: Sequence[str]) -> SplitTally:
    tally = SplitTally()
    for tree in trees:
        tally.add(split_lengths(tree, names))
    return tally


def pool(tallies: Iterable[SplitTally]) -> SplitTally:
    pooled = SplitTally()
    for tally in tallies:
        pooled.trees += tally.trees
        pooled.counts.update(tally.counts)
        pooled.lengths.update(tally.lengths)
    return pooled


def add_support(tree: Node, tally: SplitTally, names: Sequence[str]) -> None:
    if tally.trees:
        for node, clade in clades(tree, names).items():
            if is_inner(split := as_split(clade, len(names)), len(names)):
                node.support = tally.share(split)


def consensus(tally: SplitTally, names: Sequence[str]) -> Node:
    """The majority's branches, then each rarer one that fits (MrBayes's `allcompat`), with mean lengths."""
    kept: list[Clade] = []
    for split, _ in tally.counts.most_common():
        if all(compatible(split, other) for other in kept):
            kept.append(split)
    tree = from_splits({split: tally.lengths[split] / tally.counts[split] for split in kept}, names)
    add_support(tree, tally, names)
    return tree


def from_splits(lengths: Mapping[Clade, float], names: Sequence[str]) -> Node:
    """The unrooted tree with these branches, which must be compatible and include those of the leaves."""
    all_but_first = (1 << len(names)) - 2
    waiting = {1 << position: Node(name, lengths.get(1 << position)) for position, name in enumerate(names)}
    waiting[1].length = lengths.get(all_but_first)
    for split in sorted((split for split in lengths if is_inner(split, len(names))), key=int.bit_count):
        inside = [clade for clade in waiting if clade & split]
        waiting[split] = Node(length=lengths[split], children=[waiting.pop(clade) for clade in inside])
    return Node(children=list(waiting.values()))
