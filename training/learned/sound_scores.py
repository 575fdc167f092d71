"""Scores of sound classes against each other: pointwise mutual information in alignments of experts' cognates."""

from collections.abc import Sequence

import numpy as np

from engine.align.pairwise import Floats, align_pairs, count_columns
from engine.cognates.learned.comparison import global_scoring
from engine.cognates.learned.spelling import CLASSES, KINDS, TONE, UNKNOWN, VOWEL_KIND
from engine.sounds.classes import ASJP_CLASSES
from training.learned.examples import Example

_ROUNDS = 3
_PAIRS_PER_EXAMPLE = 1500


def train_sound_scores(examples: Sequence[Example]) -> Floats:
    is_vowel = KINDS == VOWEL_KIND
    scores = _with_gaps(1.0 * np.eye(CLASSES) + (KINDS[:, None] == KINDS) - 0.5 - 2 * (is_vowel[:, None] != is_vowel))
    random = np.random.default_rng(0)
    chosen = [_some_cognates(example, random) for example in examples]
    for _ in range(_ROUNDS):
        seen, expected = np.zeros((2, CLASSES, CLASSES))
        for example, pairs in zip(examples, chosen, strict=True):
            first, second = (side[pairs] for side in example.items.pairs)
            found = align_pairs(example.spelling.sequences, first, second, global_scoring(scores))
            counts = np.zeros((CLASSES, CLASSES), dtype=np.float32)
            count_columns(found, example.spelling.classes, np.ones(len(pairs), dtype=np.float32), counts)
            counts = (counts + counts.T)[1:, 1:] * example.weight / max(counts.sum(), 1)
            # Chance is reckoned list by list: two sounds that are only common in the same family are not alike.
            seen[1:, 1:] += counts
            expected[1:, 1:] += np.outer(counts.sum(axis=0), counts.sum(axis=0)) / max(counts.sum(), 1e-9)
        smoothing = 2e-5 * seen.sum()
        guess = np.exp(2 * np.eye(CLASSES) + 1.5 * (KINDS[:, None] == KINDS) - 1.5)
        scores = _with_gaps(np.clip(np.log((seen + smoothing * guess) / (expected + smoothing)), -4, 3.2))
    return scores


def _some_cognates(example: Example, random: np.random.Generator) -> np.ndarray:
    """Pairs from large sets are drawn less often, and so are the equal words of close dialects."""
    pairs = np.flatnonzero(example.cognate)
    set_sizes = np.bincount(example.labels)[example.labels[example.items.pairs[0][pairs]]]
    return pairs[np.argsort(random.exponential(set_sizes))[:_PAIRS_PER_EXAMPLE]]


def _with_gaps(scores: np.ndarray) -> Floats:
    gaps = np.where(KINDS == VOWEL_KIND, -1.0, -1.6)
    gaps[[1 + ASJP_CLASSES.index(letter) for letter in "h7wy"]] = -1.0
    gaps[TONE] = -0.2
    scores[TONE, :] = scores[:, TONE] = -8
    scores[TONE, TONE] = 0.3
    scores[UNKNOWN, :TONE] = scores[:TONE, UNKNOWN] = -0.5
    scores[UNKNOWN, UNKNOWN] = 0.5
    scores[0, :] = scores[:, 0] = gaps
    return scores.astype(np.float32)
