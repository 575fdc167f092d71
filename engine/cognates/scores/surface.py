"""Distances that look at two words alone: consonant classes, edit distance and sound-class alignment."""

import numpy as np
from numpy.typing import NDArray

from engine.align.pairwise import Floats, normalised_distances, score_pairs, self_scores
from engine.cognates.items import Items
from engine.cognates.scores.batches import Scorer, map_pairs
from engine.kernels import kernel
from engine.sounds.classes import DOLGOPOLSKY_CLASSES
from engine.sounds.encoding import Indices, Sequences

_H, _VOWEL = (1 + DOLGOPOLSKY_CLASSES.index(name) for name in "HV")


def turchin_distances(items: Items, scorer: Scorer) -> Floats:
    """0 where the first two consonants agree in Dolgopolsky class, else 1. An initial vowel counts as H."""
    sounds = items.words.dolgopolsky
    sounds = sounds.keep(sounds.symbols <= _VOWEL)
    symbols = sounds.symbols.copy()
    starts = sounds.offsets[:-1][sounds.lengths > 0]
    symbols[starts[symbols[starts] == _VOWEL]] = _H
    consonants = sounds._replace(symbols=symbols).keep(symbols != _VOWEL)
    padded, starts = np.append(consonants.symbols, [0, 0]), consonants.offsets[:-1]
    first, second = (padded[starts + place] * (consonants.lengths > place) for place in (0, 1))
    skeletons = first * _VOWEL + second
    return map_pairs(items, lambda left, right: (skeletons[left] != skeletons[right]).astype(np.float32), scorer)


def edit_distances(items: Items, scorer: Scorer) -> Floats:
    return map_pairs(items, lambda left, right: edit_distance_of_pairs(items.words.segments, left, right), scorer)


def sca_distances(items: Items, scorer: Scorer) -> Floats:
    words, scoring = items.words.sca, scorer.sounds.sca_scoring()
    own = self_scores(words, scoring.table)

    def distances(left: Indices, right: Indices) -> Floats:
        return normalised_distances(score_pairs(words, left, right, scoring), own[left], own[right])

    return map_pairs(items, distances, scorer)


def edit_distance_of_pairs(words: Sequences, left: Indices, right: Indices) -> Floats:
    """Levenshtein distance over the longer length, for words of at most 64 symbols."""
    distances = np.empty(len(left), dtype=np.float32)
    places = np.zeros(words.symbols.max(initial=0) + 1, dtype=np.uint64)
    _edit(words.symbols, words.offsets, left, right, places, distances)
    return distances


@kernel
def _edit(
    symbols: Indices, offsets: Indices, left: Indices, right: Indices, places: NDArray[np.uint64], distances: Floats
) -> None:
    """Myers (1999): a column of the matrix is two machine words, with a bit where it rises and where it falls."""
    one, none = np.uint64(1), np.uint64(0)
    for pair in range(len(left)):
        a, a_end = offsets[left[pair]], offsets[left[pair] + 1]
        b, b_end = offsets[right[pair]], offsets[right[pair] + 1]
        if a == a_end:
            distances[pair] = b != b_end
            continue
        for at in range(a, a_end):
            places[symbols[at]] |= one << np.uint64(at - a)
        last = one << np.uint64(a_end - a - 1)
        rises, falls, distance = ~none, none, np.int64(a_end - a)
        for at in range(b, b_end):
            equal = places[symbols[at]]
            level = (((equal & rises) + rises) ^ rises) | equal | falls
            gains, losses = falls | ~(level | rises), rises & level
            distance += np.int64((gains & last) != none) - np.int64((losses & last) != none)
            gains, losses = (gains << one) | one, losses << one
            rises, falls = losses | ~(level | gains), gains & level
        for at in range(a, a_end):
            places[symbols[at]] = none
        distances[pair] = distance / max(a_end - a, b_end - b)
