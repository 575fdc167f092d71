"""NEXUS in the dialect that each program reads, and the trees of a NEXUS file. A matrix comes with plain labels."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError
from engine.formats.newick import parse_newick, unquoted
from engine.formats.phylip import distance_rows, labelled_rows, plain_labels
from engine.trees.matrix import MISSING, Block, Matrix, States, rows_as_text
from engine.trees.tree import Node

_WORD = r"'(?:[^']|'')*'|[^\s,;']+"
_BINARY = 'datatype=standard symbols="01"'
LONGEST_TOKEN = 50_000  # MrBayes stops at 99,990, which autoencoder bits pass with 1,000 concepts


def for_mrbayes(labels: Sequence[str], states: States, setup: Sequence[str] = (), commands: Sequence[str] = ()) -> str:
    """MrBayes takes no TAXA block and no labels for characters, and corrects for sets that no language has."""
    attested = states[:, (states == 1).any(axis=0)]
    model = ["lset coding=noabsencesites rates=gamma", *commands]
    before = _block("mrbayes", setup) if setup else ""
    return "#NEXUS\n" + before + _data(labels, attested, "datatype=restriction") + _block("mrbayes", model)


def for_beast(matrix: Matrix) -> str:
    """A partition for each concept, led by the all-zero column that BEAST's ascertainment correction reads."""
    blocks = [_with_ascertainment(block) for block in matrix.blocks if block.labels]
    ends = np.cumsum([len(block.labels) for block in blocks]).tolist()
    # In BEAST's XML, taxa and partitions share one space of identifiers.
    names = plain_labels([*matrix.names, *(block.concept for block in blocks)])[len(matrix.names) :]
    charsets = [
        f"charset {name} = {end - len(block.labels) + 1}-{end}"
        for name, block, end in zip(names, blocks, ends, strict=True)
    ]
    return _labelled(Matrix(matrix.names, blocks)) + _block("assumptions", charsets)


def for_splitstree(matrix: Matrix) -> str:
    """Plain NEXUS, which IQ-TREE reads too."""
    return _labelled(matrix)


def distances_to_nexus(names: Sequence[str], distances: NDArray[np.float64]) -> str:
    labels = list(map(_splitstree_label, names, plain_labels(names)))
    size = f"dimensions ntax={len(names)}"
    rows = "matrix\n" + labelled_rows(labels, distance_rows(distances))
    taxa = _block("taxa", [size, "taxlabels " + " ".join(labels)])
    return "#NEXUS\n" + taxa + _block("distances", [size, "format labels=left diagonal triangle=both", rows])


def parse_tree(text: str) -> Node:
    """The first tree of a Newick or NEXUS file."""
    if not text.lstrip()[:6].upper().startswith("#NEXUS"):
        return parse_newick(text)
    found = re.findall(r"'[^']*'|\[[^\[\]]*\]|;|[^'\[;]+", text)
    plain = ("\0" if piece == ";" else piece for piece in found if not piece.startswith("["))
    names: dict[str, str] = {}
    for command in "".join(plain).split("\0"):
        keyword, *rest = command.split(maxsplit=1) or [""]
        if keyword.lower() == "translate" and rest:
            words = [unquoted(word) for word in re.findall(_WORD, rest[0])]
            names = dict(zip(words[::2], words[1::2], strict=False))
        elif keyword.lower() in ("tree", "utree") and rest:
            return parse_newick(rest[0].partition("=")[2]).renamed(names)
    raise InputError("This NEXUS file holds no tree.")


def _splitstree_label(name: str, plain: str) -> str:
    """SplitsTree ends a bare word at an accented letter, knows no doubled quote, and escapes with a backslash."""
    words = name.replace("'", "’").replace("\\", "/").split()
    return plain if name.isdigit() else f"'{' '.join(words)}'"


def _with_ascertainment(block: Block) -> Block:
    lacks_concept = (block.states == MISSING).all(axis=1, keepdims=True)
    first = np.where(lacks_concept, MISSING, 0).astype(np.int8)
    return Block(block.concept, ["ascertainment", *block.labels], np.hstack([first, block.states]))


def _labelled(matrix: Matrix) -> str:
    columns = plain_labels([f"{block.concept} {label}" for block in matrix.blocks for label in block.labels])
    numbered = ",\n".join(f"    {number} {label}" for number, label in enumerate(columns, start=1))
    return "#NEXUS\n" + _data(matrix.names, matrix.states(), _BINARY, f"charstatelabels\n{numbered}")


def _data(labels: Sequence[str], states: States, datatype: str, *commands: str) -> str:
    size = f"dimensions ntax={len(labels)} nchar={states.shape[1]}"
    starts = range(0, states.shape[1], LONGEST_TOKEN)
    tokens = [" ".join(row[start : start + LONGEST_TOKEN] for start in starts) for row in rows_as_text(states)]
    rows = "matrix\n" + labelled_rows(labels, tokens)
    return _block("data", [size, f"format {datatype} missing=? gap=-", *commands, rows])


def _block(name: str, commands: Iterable[str]) -> str:
    return f"\nbegin {name};\n" + "".join(f"  {command};\n" for command in commands) + "end;\n"
