"""Binary characters: a row for each language, and the columns of each concept side by side."""

import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from engine.trees.cognacy import UNKNOWN, ConceptSets

MISSING = -1
States = NDArray[np.int8]


@dataclass(frozen=True, slots=True)
class Block:
    """The columns of one concept."""

    concept: str
    labels: list[str]
    states: States  # languages by columns: 1, 0 or MISSING


@dataclass(frozen=True, slots=True)
class Matrix:
    names: list[str]
    blocks: list[Block]

    def states(self) -> States:
        return np.hstack([np.empty((len(self.names), 0), np.int8), *(block.states for block in self.blocks)])

    def with_data(self) -> "Matrix":
        """Without the languages of which nothing is known."""
        known = (self.states() != MISSING).any(axis=1)
        blocks = [Block(block.concept, block.labels, block.states[known]) for block in self.blocks]
        return Matrix(list(compress(self.names, known)), blocks)

    def with_language_names(self, names: Mapping[str, str]) -> "Matrix":
        return Matrix([names[name] for name in self.names], self.blocks)

    def with_concept_names(self, names: Mapping[str, str]) -> "Matrix":
        return Matrix(self.names, [Block(names[block.concept], block.labels, block.states) for block in self.blocks])

    def to_bytes(self) -> bytes:
        head = json.dumps([self.names, [[block.concept, block.labels] for block in self.blocks]])
        return zlib.compress(head.encode() + b"\n" + self.states().tobytes(), level=3)

    @classmethod
    def from_bytes(cls, packed: bytes) -> "Matrix":
        head, _, body = zlib.decompress(packed).partition(b"\n")
        names, blocks = json.loads(head)
        states = np.frombuffer(body, np.int8).reshape(len(names), len(body) // len(names))
        parts = np.split(states, np.cumsum([len(labels) for _, labels in blocks], dtype=int), axis=1)
        return cls(
            names, [Block(concept, labels, part) for (concept, labels), part in zip(blocks, parts, strict=False)]
        )


def cognate_matrix(names: list[str], concepts: Sequence[ConceptSets]) -> Matrix:
    return Matrix(names, [cognate_block(sets, len(names)) for sets in concepts])


def cognate_block(sets: ConceptSets, size: int) -> Block:
    """A language lacks a set only if it has words for the concept, and all of them are known to be elsewhere."""
    known = sets.sets != UNKNOWN
    states = np.full((size, len(sets.labels)), MISSING, np.int8)
    states[sets.languages[known]] = 0
    states[sets.languages[~known]] = MISSING
    states[sets.languages[known], sets.sets[known]] = 1
    return Block(sets.concept, sets.labels, states)


def varies(states: States) -> NDArray[np.bool_]:
    """The columns that hold both a 0 and a 1."""
    return np.logical_and((states == 0).any(axis=0), (states == 1).any(axis=0))


def rows_as_text(states: States) -> list[str]:
    symbols = np.frombuffer(b"?01", np.uint8)[states + 1]
    return [row.tobytes().decode() for row in symbols]
