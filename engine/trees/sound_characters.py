"""Binary characters made from the words' sounds, without any cognate sets (Jäger 2024)."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from engine.align.multiple import align_sequences
from engine.align.scores import SoundScores
from engine.cognates.items import Items
from engine.sounds.encoding import Sequences
from engine.trees.autoencoder import encode_bits, load_weights, padded
from engine.trees.matrix import MISSING, Block

Marks = NDArray[np.bool_]  # words by columns


def alignment_blocks(items: Items, sounds: SoundScores) -> list[Block]:
    """All of a concept's words in one alignment: 1 for a sound and 0 for a gap."""
    scoring = sounds.pmi_scoring()

    def filled_columns(words: Sequences) -> Marks:
        columns = align_sequences(words, [scoring]) if len(words.lengths) > 1 else np.arange(len(words.symbols))
        marks = np.zeros((len(words.lengths), columns.max() + 1), np.bool_)
        marks[words.owners, columns] = True
        return marks

    return _blocks(items, filled_columns)


def autoencoder_blocks(items: Items) -> list[Block]:
    weights = load_weights()
    return _blocks(items, lambda words: encode_bits(padded(words), weights))


def _blocks(items: Items, mark: Callable[[Sequences], Marks]) -> list[Block]:
    """A language has a 1 where any of its synonyms has."""
    words = items.words.asjp
    lengths = words.lengths
    blocks = []
    for number, concept in enumerate(items.concept_ids):
        span = items.item_range(number)
        sounded = span.start + np.flatnonzero(lengths[span])
        states = np.empty((len(items.language_ids), 0), np.int8)
        if len(sounded):
            first, last = words.offsets[span.start], words.offsets[span.stop]
            offsets = np.append(words.offsets[sounded], last) - first
            marks = mark(Sequences(words.symbols[first:last], offsets, words.breaks[first:last]))
            states = np.full((len(items.language_ids), marks.shape[1]), MISSING, np.int8)
            np.maximum.at(states, items.languages[sounded], marks.astype(np.int8))
        blocks.append(Block(concept, [str(column + 1) for column in range(states.shape[1])], states))
    return blocks
