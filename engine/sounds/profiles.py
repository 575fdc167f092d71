"""Orthography profiles (Moran & Cysouw 2018): the sounds for each grapheme of a practical spelling."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from engine.sounds.segmentation import ipa_sounds, segment, tidy, without_remarks
from engine.wordlist import BOUNDARIES

WORD_START, WORD_END = "^", "$"
# Letter pairs that spellings often use for one sound.
_DIGRAPH = re.compile(r"([^\W\d_])\1|[bcdgkpstz]h|n[gjy]|[lt]y|t[sx]|d[jz]|[kg]w")


@dataclass(frozen=True, slots=True)
class Rule:
    grapheme: str  # may begin with ^ or end with $, to hold only at the edge of a word
    sounds: tuple[str, ...]  # none for a silent grapheme


class Profile:
    """At each place the longest grapheme wins. What no rule covers is read as IPA."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self.rules = list(rules)
        self._sounds: dict[str, tuple[str, ...]] = {}
        for rule in self.rules:
            self._sounds.setdefault(unicodedata.normalize("NFC", rule.grapheme), rule.sounds)
        self._lengths = sorted({len(grapheme) for grapheme in self._sounds}, reverse=True)

    def segment(self, text: str) -> tuple[str, ...]:
        sounds: list[str] = []
        for word in without_remarks(text).split():
            for piece in self._pieces(word):
                if isinstance(piece, tuple):
                    sounds += piece
                    continue
                # An accent or the like on a covered letter stays with that letter's last sound.
                while piece and sounds and sounds[-1] not in BOUNDARIES and _clings(piece[0]):
                    sounds[-1], piece = sounds[-1] + piece[0], piece[1:]
                sounds += ipa_sounds(piece.lower())
            sounds.append("_")
        return tidy(sounds)

    def uncovered(self, text: str) -> list[str]:
        """The sounds of the text that no rule accounts for."""
        rests = [
            piece for word in without_remarks(text).split() for piece in self._pieces(word) if isinstance(piece, str)
        ]
        return [sound for rest in rests for sound in segment(rest.lower()) if sound not in BOUNDARIES]

    def _pieces(self, word: str) -> list[tuple[str, ...] | str]:
        """The sounds of each grapheme, and between them the stretches that no rule covers."""
        marked = WORD_START + word + WORD_END
        pieces: list[tuple[str, ...] | str] = []
        position = 0
        while position < len(marked):
            length, sounds = self._match(marked, position)
            if sounds is not None:
                pieces.append(sounds)
            elif 0 < position < len(marked) - 1:
                if pieces and isinstance(pieces[-1], str):
                    pieces[-1] += marked[position]
                else:
                    pieces.append(marked[position])
            position += length
        return pieces

    def _match(self, word: str, position: int) -> tuple[int, tuple[str, ...] | None]:
        for length in self._lengths:
            grapheme = word[position : position + length]
            sounds = self._sounds.get(grapheme, self._sounds.get(grapheme.lower()))
            if sounds is not None:
                return len(grapheme), sounds
        return 1, None


def draft_profile(texts: Iterable[str]) -> Profile:
    """A rule for each sound of the texts, commonest first, that reads it as IPA does."""
    counts = Counter(sound for text in texts for sound in segment(text) if sound not in BOUNDARIES)
    return Profile(Rule(grapheme, (grapheme,)) for grapheme, _ in counts.most_common())


def likely_digraphs(texts: Iterable[str], profile: Profile) -> list[str]:
    """The pairs of letters in the texts that may stand for one sound and have no rule yet, commonest first."""
    pairs = Counter("".join(pair) for text in texts for pair in pairwise(segment(text)))
    ruled = {rule.grapheme for rule in profile.rules}
    return [pair for pair, _ in pairs.most_common() if _DIGRAPH.fullmatch(pair) and pair not in ruled]


def _clings(char: str) -> bool:
    return unicodedata.combining(char) > 0 or char in "ːˑʰʷʲˤˠʼ"
