"""Trees as Newick text. Support is written as a percentage, where RAxML puts it and FigTree looks for it."""

import math
import re

from engine.errors import InputError
from engine.trees.tree import Node

_TOKEN = re.compile(r"'(?:[^']|'')*'|\[[^\]]*\]|[(),:;]|[^(),:;\[\]'\s][^(),:;\[\]\n\r]*|\S")
_NEEDS_QUOTES = re.compile(r"""[\s(),:;\[\]{}'"=/\\*<>`+]|^$""")


def _quoted(name: str) -> str:
    return "'" + name.replace("'", "''") + "'" if _NEEDS_QUOTES.search(name) else name


def unquoted(word: str) -> str:
    return word[1:-1].replace("''", "'") if word.startswith("'") else word.strip()


def to_newick(tree: Node) -> str:
    texts: dict[Node, str] = {}
    for node in tree.bottom_up():
        text = "(" + ",".join(texts.pop(child) for child in node.children) + ")" if node.children else ""
        if node.children and node.support is not None:
            text += f"{100 * node.support:.0f}"
        elif node.name or not node.children:
            text += _quoted(node.name)
        texts[node] = text if node.length is None else f"{text}:{node.length:.6g}"
    return texts[tree] + ";\n"


def parse_newick(text: str) -> Node:
    """The first tree in the text. A number on an inner node is its support, in percent or as a share."""
    root = node = Node()
    ancestors: list[Node] = []
    previous = ""
    for match in _TOKEN.finditer(text):
        token = match.group()
        if token == ";":
            break
        if token.startswith("[") and len(token) > 1:
            continue
        if previous == ":":
            node.length = _number(token)
            if node.length is None:
                raise _unexpected(match, "a branch length")
        elif token == "(" and previous in ("", "(", ","):
            ancestors.append(node)
            node = Node()
            ancestors[-1].children.append(node)
        elif token == "," and ancestors:
            node = Node()
            ancestors[-1].children.append(node)
        elif token == ")" and ancestors:
            node = ancestors.pop()
        elif token not in "(),:[]'" and previous in ("", "(", ",", ")"):
            node.name = unquoted(token)
        elif token != ":":
            raise _unexpected(match, "a name, a comma or a matching bracket")
        previous = token
    if ancestors:
        raise InputError(f"This Newick tree is cut short: {len(ancestors)} of its brackets never close.")
    if not root.children:
        raise InputError("This is not a Newick tree. One looks like ((English,Dutch),(French,Italian));")
    _read_support(root)
    return root


def _read_support(tree: Node) -> None:
    labelled = {node: _number(node.name) for node in tree.top_down() if node.children}
    numbers = {node: number for node, number in labelled.items() if number is not None and 0 <= number <= 100}
    are_shares = max(numbers.values(), default=0) <= 1 and any("." in node.name for node in numbers)
    for node, number in numbers.items():
        node.name, node.support = "", number if are_shares else number / 100


def _number(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _unexpected(match: re.Match[str], wanted: str) -> InputError:
    return InputError(
        f"This is not a Newick tree: expected {wanted} at character {match.start() + 1}, not “{match.group()[:30]}”."
    )
