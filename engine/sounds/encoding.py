"""Words as flat arrays, the shape that kernels take. Symbols count from 1: 0 is the gap."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.sounds.classes import ASJP_CLASSES, DOLGOPOLSKY_CLASSES, SCA_CLASSES, Sound, classify
from engine.sounds.prosody import Context, prosodic_contexts
from engine.wordlist import Transcription

Indices = NDArray[np.int32]

ASJP_SYMBOLS = 1 + len(ASJP_CLASSES)


class Sequences(NamedTuple):
    """Word `w` is `symbols[offsets[w]:offsets[w + 1]]`."""

    symbols: Indices
    offsets: Indices
    breaks: NDArray[np.bool_]  # for each symbol: it ends a morpheme, and no morpheme of another word may run across it

    @property
    def lengths(self) -> Indices:
        return self.offsets[1:] - self.offsets[:-1]

    @property
    def owners(self) -> Indices:
        """The word of each symbol."""
        return np.repeat(np.arange(len(self.offsets) - 1, dtype=np.int32), self.lengths)

    def keep(self, wanted: NDArray[np.bool_]) -> "Sequences":
        """The same words with only the wanted symbols."""
        return Sequences(self.symbols[wanted], offsets_of(wanted)[self.offsets], self.breaks[wanted])


def offsets_of(sizes: Sequence[int] | NDArray[np.integer] | NDArray[np.bool_]) -> Indices:
    offsets = np.zeros(len(sizes) + 1, dtype=np.int32)
    np.cumsum(sizes, out=offsets[1:])
    return offsets


@dataclass(frozen=True)
class EncodedWords:
    """Words in each alphabet that a method may ask for. All but `asjp` have one symbol for each segment."""

    segments: Sequences  # symbol `s` is `inventory[s - 1]`
    inventory: list[str]
    sounds: list[Sound]  # the classes of the inventory

    @cached_property
    def sca_classes(self) -> Indices:
        """For each segment, its place in SCA_CLASSES."""
        return self._spell([SCA_CLASSES.index(sound.sca) for sound in self.sounds])

    @cached_property
    def contexts(self) -> Indices:
        """For each segment, its prosodic `Context`."""
        return prosodic_contexts(self.sca_classes, self.segments.offsets)

    @cached_property
    def sca(self) -> Sequences:
        """Sound class and prosodic context in one symbol."""
        symbols = 1 + self.sca_classes * len(Context) + self.contexts
        return Sequences(symbols, self.segments.offsets, self.contexts >= Context.TONE)

    @cached_property
    def asjp(self) -> Sequences:
        """Symbol `s` is `ASJP_CLASSES[s - 1]`. Tones, boundaries and unknown sounds are left out."""
        symbols = self._spell([1 + ASJP_CLASSES.index(sound.asjp) if sound.asjp else 0 for sound in self.sounds])
        return self.segments._replace(symbols=symbols).keep(symbols > 0)

    @cached_property
    def dolgopolsky(self) -> Sequences:
        """Symbol `s` is `DOLGOPOLSKY_CLASSES[s - 1]`."""
        symbols = self._spell([1 + DOLGOPOLSKY_CLASSES.index(sound.dolgopolsky) for sound in self.sounds])
        return self.segments._replace(symbols=symbols)

    def _spell(self, values: list[int]) -> Indices:
        return np.array([0, *values], dtype=np.int32)[self.segments.symbols]


def encode_words(words: Sequence[Sequence[str]], transcription: Transcription = "ipa") -> EncodedWords:
    flat = list(chain.from_iterable(words))
    numbers = {segment: number for number, segment in enumerate(dict.fromkeys(flat), start=1)}
    symbols = np.fromiter(map(numbers.__getitem__, flat), dtype=np.int32, count=len(flat))
    segments = Sequences(symbols, offsets_of([len(word) for word in words]), np.zeros(len(flat), dtype=bool))
    return EncodedWords(segments, list(numbers), [classify(segment, transcription) for segment in numbers])
