"""The corpus of wordlists with expert judgments that parameters are trained on and methods are scored on.

It is a folder with `index.tsv` (NAME, FAMILY, USE, TRANSCRIPTION), `wordlists/NAME.tsv` and `partial/NAME.tsv`.
"""

import csv
import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine import formats
from engine.cognates.items import Items, encode
from engine.sounds.encoding import Indices
from engine.wordlist import Wordlist

CORPUS = Path(os.environ.get("COGNATEWEB_CORPUS") or Path(__file__).resolve().parents[2] / "shared" / "corpus")


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    families: frozenset[str]
    use: str  # train, test, or scale: for timing, and never trained on
    is_asjp: bool

    @property
    def path(self) -> Path:
        return CORPUS / "wordlists" / f"{self.name}.tsv"

    def read(self) -> Wordlist:
        wordlist = formats.read(self.path).wordlist
        wordlist.transcription = "asjp" if self.is_asjp else "ipa"
        return wordlist


def entries(*uses: str) -> list[Entry]:
    """The lists with one of these uses; without any, all."""
    with (CORPUS / "index.tsv").open(encoding="utf-8", newline="") as lines:
        found = [
            Entry(row["NAME"], frozenset(row["FAMILY"].split("+")), row["USE"], row["TRANSCRIPTION"] == "ASJP")
            for row in csv.DictReader(lines, delimiter="\t")
        ]
    return [one for one in found if not uses or one.use in uses]


def entry(name: str) -> Entry:
    return {one.name: one for one in entries()}[name]


def trainable(without: frozenset[str] = frozenset()) -> list[Entry]:
    """The lists that may be trained on when lists of these families are to be scored."""
    return [one for one in entries("train", "test") if not one.families & without]


def gold_labels(wordlist: Wordlist, items: Items) -> Indices:
    """A number for each word's expert set, unique across concepts. Every word of the corpus has just one set."""
    sets = wordlist.word_sets()
    numbers: dict[tuple[int, str], int] = {}
    keys = zip(items.concepts.tolist(), (sets[form][0] for form in items.forms), strict=True)
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.int32)


@dataclass(frozen=True)
class Judged:
    """A list of the corpus, encoded, with the experts' answers."""

    entry: Entry
    items: Items
    labels: Indices

    @classmethod
    def read(cls, source: Entry) -> "Judged":
        wordlist = source.read()
        items = encode(wordlist)
        return cls(source, items, gold_labels(wordlist, items))

    @property
    def cognate(self) -> NDArray[np.bool_]:
        """For each pair, that the experts put the two in one set."""
        left, right = self.items.pairs
        return self.labels[left] == self.labels[right]
