"""How alike each two languages are in each concept: in sounds, and in cognate sets."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.cognates.items import Items
from engine.cognates.pairs import upper_triangle
from engine.cognates.scores.batches import Scorer
from engine.cognates.scores.pmi import calibrated_pmi, concept_similarities
from engine.kernels import kernel
from engine.sounds.encoding import ASJP_SYMBOLS, Indices
from engine.trees.cognacy import UNKNOWN, ConceptSets
from engine.trees.distances import Similarities


def pmi_similarities(items: Items, scorer: Scorer) -> Similarities:
    """Calibrated PMI, whose mean over concepts is the doculect similarity of Jäger 2013."""
    tables = concept_similarities(items, calibrated_pmi(items, scorer).surprise)
    attested = np.zeros(tables.shape[:2], np.bool_)
    attested[items.concepts[~items.is_opaque], items.languages[~items.is_opaque]] = True
    return Similarities(np.nan_to_num(tables[:, upper_triangle(len(items.language_ids))], copy=False), attested)


def set_similarities(concepts: Sequence[ConceptSets], size: int) -> Similarities:
    """Shared cognate sets, the rare ones counting most."""
    return _rare_traits([(one.languages[one.sets != UNKNOWN], one.sets[one.sets != UNKNOWN]) for one in concepts], size)


def sound_similarities(items: Items) -> Similarities:
    """Shared ASJP sounds in the words for a concept (the characters of Jäger 2018), the rare ones counting most."""
    return _rare_word_traits(items, items.words.asjp.owners, items.words.asjp.symbols)


def sound_pair_similarities(items: Items) -> Similarities:
    """Shared pairs of neighbouring ASJP sounds, a word's two ends included, the rare ones counting most."""
    words = items.words.asjp
    filled = np.flatnonzero(words.lengths)
    starts, ends = words.offsets[filled], words.offsets[filled + 1]
    pairs = np.insert(words.symbols, starts, 0) * ASJP_SYMBOLS + np.insert(words.symbols, ends, 0)
    owners = np.repeat(filled, ends - starts + 1)
    return _rare_word_traits(items, owners, pairs)


def _rare_word_traits(items: Items, owners: NDArray[np.integer], traits: Indices) -> Similarities:
    cuts = np.searchsorted(owners, items.concept_offsets[1:-1])
    by_concept = zip(np.split(items.languages[owners], cuts), np.split(traits, cuts), strict=True)
    return _rare_traits(list(by_concept), len(items.language_ids))


def _rare_traits(concepts: Sequence[tuple[Indices, Indices]], size: int) -> Similarities:
    """Each concept lists languages, and a trait that each has."""
    values = np.zeros((len(concepts), size * (size - 1) // 2), np.float32)
    attested = np.zeros((len(concepts), size), np.bool_)
    ceilings = np.zeros(len(concepts), np.float32)
    for row, (languages, traits) in enumerate(concepts):
        attested[row, languages] = True
        ceilings[row] = _add_shared(np.unique(traits.astype(np.int64) * size + languages), size, values[row])
    return Similarities(values, attested, ceilings)


@kernel
def _add_shared(holdings: NDArray[np.int64], size: int, values: NDArray[np.float32]) -> float:
    """`holdings` are `trait * size + language`, sorted. Returns what the languages share with themselves.

    A trait that few languages have is probably an innovation, and one that all have says nothing of the tree. So it
    counts by its surprise, -log of the share that have it, divided among each language's traits.
    """
    languages = holdings % size
    held = np.zeros(size)
    for language in languages:
        held[language] += 1
    attested = (held > 0).sum()
    shares = 1 / np.sqrt(np.maximum(held, 1))
    start, ceiling = 0, 0.0
    while start < len(holdings):
        end = start + 1
        while end < len(holdings) and holdings[end] // size == holdings[start] // size:
            end += 1
        surprise = np.log((attested + 1) / (end - start))
        for first in range(start, end):
            a = languages[first]
            ceiling += surprise * shares[a] ** 2
            row = a * (2 * size - a - 3) // 2 - 1
            for b in languages[first + 1 : end]:
                values[row + b] += surprise * shares[a] * shares[b]
        start = end
    return ceiling
