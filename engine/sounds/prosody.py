"""Where each sound stands in its word's sonority profile. Sounds in strong positions change and drop less often."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from engine.sounds.classes import SCA_CLASSES, TONE_CLASSES


class Context(IntEnum):
    INITIAL = 0  # a consonant that begins a morpheme
    RISING = 1  # a consonant before a more sonorous sound
    FALLING = 2
    FINAL = 3
    FIRST_VOWEL = 4
    LATER_VOWEL = 5
    FINAL_VOWEL = 6  # one that ends a morpheme and is not its first
    TONE = 7
    BOUNDARY = 8


_BY_RISING_SONORITY = ("PTK!0", "C", "BDSGH", "MN", "LR", "WJ", "AEIOUY", "".join(TONE_CLASSES), "+")
_VOWEL, _TONE, _BOUNDARY = 6, 7, 8
SONORITY = np.array(
    [next(rank for rank, classes in enumerate(_BY_RISING_SONORITY) if name in classes) for name in SCA_CLASSES]
)


def prosodic_contexts(classes: NDArray[np.int32], offsets: NDArray[np.int32]) -> NDArray[np.int32]:
    """The `Context` of every sound, given the words' SCA classes end to end. A tone ends a morpheme too."""
    sonority = SONORITY[classes]
    is_edge = np.zeros(len(sonority) + 1, dtype=bool)
    is_edge[offsets] = True
    is_edge[1:] |= sonority >= _TONE
    is_edge[:-1] |= sonority >= _TONE
    begins, ends = is_edge[:-1], is_edge[1:]

    contexts = np.full(len(sonority), Context.FALLING, dtype=np.int32)
    contexts[:-1][sonority[:-1] < sonority[1:]] = Context.RISING
    contexts[ends] = Context.FINAL
    contexts[begins] = Context.INITIAL

    vowels = np.flatnonzero(sonority == _VOWEL)
    morphemes = np.cumsum(begins)[vowels]
    is_later = np.zeros(len(vowels), dtype=bool)
    is_later[1:] = morphemes[1:] == morphemes[:-1]
    later = np.where(ends[vowels], Context.FINAL_VOWEL, Context.LATER_VOWEL)
    contexts[vowels] = np.where(is_later, later, Context.FIRST_VOWEL)

    contexts[sonority == _TONE] = Context.TONE
    contexts[sonority == _BOUNDARY] = Context.BOUNDARY
    return contexts
