"""Words as the detector sees them: sound classes, each language's own sounds, and how telling each sound is."""

import unicodedata
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.align.pairwise import Floats
from engine.cognates.items import MAX_SEGMENTS, Items
from engine.kernels import kernel
from engine.sounds.classes import ASJP_CLASSES, BOUNDARY, DOLGOPOLSKY_CLASSES, as_spoken, classify
from engine.sounds.encoding import Indices, Sequences, offsets_of
from engine.wordlist import Transcription

# Class 0 is the gap, and the classes of ASJP code follow it.
TONE = len(ASJP_CLASSES) + 1
UNKNOWN = TONE + 1
CLASSES = UNKNOWN + 1

# The Dolgopolsky class of each class.
KINDS = np.array(
    [
        DOLGOPOLSKY_CLASSES.index(kind)
        for kind in ("+", *(classify(letter, "asjp").dolgopolsky for letter in ASJP_CLASSES), "1", "0")
    ],
    dtype=np.int32,
)
VOWEL_KIND = DOLGOPOLSKY_CLASSES.index("V")
TONE_KIND = DOLGOPOLSKY_CLASSES.index("1")

_BREAK = -1
# How many observations the model with one sound less of context is worth.
_UNIGRAM_PRIOR, _BIGRAM_PRIOR, _TRIGRAM_PRIOR = 30, 15, 8


class Spelling(NamedTuple):
    """Item `i` has the positions from `offsets[i]` up to `offsets[i + 1]`; the other arrays have a value a position."""

    offsets: Indices
    classes: Indices
    kinds: Indices
    letters: Indices  # equal for sounds that are written alike
    morphemes: Indices  # counted from 0 in each word; a boundary mark or a tone ends one
    surprisal: Floats  # low in an affix or any other string that the language uses for many concepts

    @property
    def sequences(self) -> Sequences:
        return Sequences(self.classes, self.offsets, np.zeros(len(self.classes), dtype=bool))


def spell(items: Items, transcription: Transcription) -> Spelling:
    parts = [[], *(_sounds_of(segment, transcription) for segment in items.words.inventory)]
    numbers: dict[str, int] = {}
    part_letters = np.array([numbers.setdefault(text, len(numbers)) for one in parts for text, _ in one], np.int32)
    part_classes = np.array([sound_class for one in parts for _, sound_class in one], dtype=np.int32)
    part_offsets = offsets_of([len(one) for one in parts])

    segments = items.words.segments
    sizes = np.diff(part_offsets)[segments.symbols]
    starts = offsets_of(sizes)
    chosen = np.arange(starts[-1]) + np.repeat(part_offsets[segments.symbols] - starts[:-1], sizes)
    classes = part_classes[chosen]
    whole = Sequences(classes, starts[segments.offsets], (classes == _BREAK) | (classes == TONE))
    word_starts = whole.offsets[whole.owners]
    breaks_before = offsets_of(whole.breaks)
    kept = (classes != _BREAK) & (np.arange(len(classes)) - word_starts < MAX_SEGMENTS)
    words = whole.keep(kept)
    return Spelling(
        offsets=words.offsets,
        classes=words.symbols,
        kinds=KINDS[words.symbols],
        letters=part_letters[chosen][kept],
        morphemes=(breaks_before[:-1] - breaks_before[word_starts])[kept],
        surprisal=_surprisal(words, items),
    )


def _sounds_of(segment: str, transcription: Transcription) -> list[tuple[str, int]]:
    """The letters and class of each sound in a segment. Lists differ on whether `ai` is one segment, so it is split."""
    sound = classify(segment, transcription)
    text = as_spoken(segment)
    if sound == BOUNDARY:
        return [("", _BREAK)]
    if sound.dolgopolsky == "1":
        return [(text, TONE)]
    if not sound.asjp:
        return [(text, UNKNOWN)] if any(letter.isalpha() for letter in text) else []
    letters = [letter for letter in unicodedata.normalize("NFD", text) if unicodedata.category(letter) in ("Ll", "Lo")]
    sounds = {letter: classify(letter) for letter in letters} if transcription == "ipa" else {}
    if any(one.dolgopolsky == "V" for one in sounds.values()):
        return [
            (letter, 1 + ASJP_CLASSES.index(sounds[letter].asjp)) for letter in _once(letters) if sounds[letter].asjp
        ]
    return [(text.strip("ˈˌː"), 1 + ASJP_CLASSES.index(sound.asjp))]


def _once(letters: list[str]) -> list[str]:
    return [letter for at, letter in enumerate(letters) if not at or letter != letters[at - 1]]


def words_by_language(items: Items) -> tuple[Indices, Indices]:
    """The items sorted by language and then by concept, and where each language's begin."""
    order = np.argsort(items.languages, kind="stable").astype(np.int32)
    return order, offsets_of(np.bincount(items.languages, minlength=len(items.language_ids)))


def _surprisal(words: Sequences, items: Items) -> Floats:
    """The lesser surprise of two trigram models of the language, one reading forwards and one backwards."""
    order, language_offsets = words_by_language(items)
    chances = np.zeros(len(words.symbols), dtype=np.float32)
    shares = (np.bincount(words.symbols, minlength=CLASSES) + 1) / (len(words.symbols) + CLASSES)
    counts = np.zeros((CLASSES + 1, CLASSES + 1, CLASSES), dtype=np.float32)
    for step in (1, -1):
        _predict(words.symbols, words.offsets, order, language_offsets, items.concepts, step, shares, counts, chances)
    return -np.log(chances)


@kernel
def _predict(
    classes: Indices,
    offsets: Indices,
    order: Indices,
    language_offsets: Indices,
    concepts: Indices,
    step: int,
    shares: NDArray[np.float64],
    counts: Floats,
    chances: Floats,
) -> None:
    """Raise each chance to what the language's words for other concepts give it."""
    for language in range(len(language_offsets) - 1):
        words = order[language_offsets[language] : language_offsets[language + 1]]
        counts[:] = 0
        _count(classes, offsets, words, step, counts, 1.0)
        start = 0
        while start < len(words):
            end = start + 1
            while end < len(words) and concepts[words[end]] == concepts[words[start]]:
                end += 1
            _count(classes, offsets, words[start:end], step, counts, -1.0)
            for word in words[start:end]:
                far = near = 0
                for distance in range(offsets[word + 1] - offsets[word]):
                    at = offsets[word] + distance if step > 0 else offsets[word + 1] - 1 - distance
                    sound = classes[at]
                    chance = _smooth(counts[CLASSES, CLASSES], sound, shares[sound], _UNIGRAM_PRIOR)
                    chance = _smooth(counts[CLASSES, near], sound, chance, _BIGRAM_PRIOR)
                    chance = _smooth(counts[far, near], sound, chance, _TRIGRAM_PRIOR)
                    chances[at] = max(chances[at], chance)
                    far, near = near, sound
            _count(classes, offsets, words[start:end], step, counts, 1.0)
            start = end


@kernel
def _smooth(counts: Floats, sound: int, prior: float, strength: int) -> float:
    return (counts[sound] + strength * prior) / (counts[0] + strength)


@kernel
def _count(classes: Indices, offsets: Indices, words: Indices, step: int, counts: Floats, weight: float) -> None:
    """The index CLASSES stands for any sound before; the last index 0 holds the total."""
    for word in words:
        far = near = 0
        for distance in range(offsets[word + 1] - offsets[word]):
            sound = classes[offsets[word] + distance if step > 0 else offsets[word + 1] - 1 - distance]
            for outcome in (np.int64(sound), np.int64(0)):
                counts[far, near, outcome] += weight
                counts[CLASSES, near, outcome] += weight
                counts[CLASSES, CLASSES, outcome] += weight
            far, near = near, sound
