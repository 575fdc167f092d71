"""A tree beside a reference, which may spell the languages' names in its own way."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from engine.errors import InputError
from engine.formats.nexus import parse_tree
from engine.trees.quartets import common_leaves, differing_branches, quartet_distance
from engine.trees.rooting import ladderised
from engine.trees.tree import Node
from engine.wordlist import Language

LONGEST_REFERENCE = 2_000_000
_NO_TREE = "A reference must be one tree in Newick or NEXUS, saved as UTF-8 text of up to 2 MB."
_GLOTTOCODE = re.compile(r"\b[a-z0-9]{4}\d{4}\b")


@dataclass(frozen=True, slots=True)
class Comparison:
    distance: float
    common: list[str]
    only_in_tree: list[str]
    only_in_reference: list[str]
    # Branches that the other lacks: True where it contradicts them, False where it leaves them open.
    tree_differs: dict[Node, bool]
    reference_differs: dict[Node, bool]


def compare(tree: Node, reference: Node) -> Comparison:
    common = common_leaves(tree, reference)
    return Comparison(
        quartet_distance(reference, tree),
        common,
        only_in_tree=sorted(set(tree.leaf_names()).difference(common)),
        only_in_reference=sorted(set(reference.leaf_names()).difference(common)),
        tree_differs=differing_branches(tree, reference),
        reference_differs=differing_branches(reference, tree),
    )


def subgroup_tree(languages: Sequence[Language]) -> Node:
    """A group written as a path, such as “Germanic > West” or with semicolons, is nested."""
    root = Node()
    groups: dict[tuple[str, ...], Node] = {(): root}
    for language in languages:
        path = tuple(filter(None, map(str.strip, re.split("[>;]", language.group))))
        for depth in range(1, len(path) + 1):
            if path[:depth] not in groups:
                groups[path[:depth]] = Node(path[depth - 1])
                groups[path[: depth - 1]].children.append(groups[path[:depth]])
        if path:
            groups[path].children.append(Node(language.name))
    if not root.children:
        raise InputError("No language has a subgroup, so there is nothing to compare with.")
    return _of_languages(root, {leaf: [leaf.name] for leaf in root.leaves()})


def tree_text(data: bytes) -> str:
    try:
        if len(data) <= LONGEST_REFERENCE:
            return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        pass
    raise InputError(_NO_TREE)


def read_reference(text: str, languages: Sequence[Language]) -> tuple[Node, list[str]]:
    """The tree of those languages that the text names, by their own names, and its leaves that match no language."""
    if len(text) > LONGEST_REFERENCE or "\0" in text:
        raise InputError(_NO_TREE)
    tree = parse_tree(unicodedata.normalize("NFC", text))
    matched = _match(tree, languages)
    if (count := sum(map(len, matched.values()))) < 4:
        raise InputError(
            f"Only {count} of the tree's names are those of languages here, and a comparison needs four. It has "
            f"“{tree.leaf_names()[0][:60]}”, for one. Use the languages' names, identifiers or Glottocodes."
        )
    unmatched = [leaf.name for leaf in tree.leaves() if leaf not in matched]
    return _of_languages(tree, matched), unmatched


def _match(tree: Node, languages: Sequence[Language]) -> dict[Node, list[str]]:
    """By exact name, then by identifier, then loosely, then by Glottocode, which may name an inner node too."""
    leaves = tree.leaves()
    by_name = {leaf.name: leaf for leaf in leaves}
    loosely = Counter(_loose(leaf.name) for leaf in leaves)
    by_loose_name = {key: leaf for leaf in leaves if (key := _loose(leaf.name)) and loosely[key] == 1}
    by_code = {code: node for node in tree.top_down() for code in _GLOTTOCODE.findall(node.name)}
    uses = Counter(leaf.name for leaf in leaves)
    matched: dict[Node, list[str]] = {}
    waiting = list(languages)
    for find in (
        lambda language: by_name.get(language.name),
        lambda language: by_name.get(language.id),
        lambda language: by_loose_name.get(_loose(language.name)),
    ):
        for language in list(waiting):
            if (leaf := find(language)) and leaf not in matched:
                if uses[leaf.name] > 1:
                    raise InputError(f"The tree has “{leaf.name}” more than once.")
                matched[leaf] = [language.name]
                waiting.remove(language)
    for language in waiting:
        if node := by_code.get(language.glottocode):
            matched.setdefault(node, []).append(language.name)
    return matched


def _loose(name: str) -> str:
    """What is left of a name whether a program has dropped its accents or put underscores for its spaces."""
    return "".join(letter for letter in unicodedata.normalize("NFKD", name).casefold() if letter.isalnum())


def _of_languages(tree: Node, languages: Mapping[Node, list[str]]) -> Node:
    """The tree with these languages at its nodes and no other leaves, and no node with only one child."""
    kept: dict[Node, Node] = {}
    for node in tree.bottom_up():
        children = [kept[child] for child in node.children if child in kept]
        children += [Node(name) for name in languages.get(node, [])]
        if len(children) > 1:
            kept[node] = Node(node.name if node.children else "", node.length, node.support, children)
        elif children:
            kept[node] = only = children[0]
            only.length = None if node.length is None else node.length + (only.length or 0.0)
    return ladderised(kept[tree])
