"""Alignment of ASJP strings by pointwise mutual information, and its calibration by language pair (Jäger 2013)."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.align.pairwise import Floats, Scoring, score_pairs
from engine.cognates.items import Items
from engine.cognates.scores.batches import LanguageBatch, Scorer, for_each_language, map_pairs
from engine.kernels import kernel
from engine.sounds.encoding import Indices, Sequences

Shorts = NDArray[np.int16]

# Scores of different meanings are whole numbers of this step, so that 16 alignments share one machine instruction.
_STEPS = 16
_RANGE = 48 * _STEPS
_LANES = 256
# A language's words that stand for chance. More would make the time grow with the square of the concepts.
_MAX_CHANCE_WORDS = 250


@dataclass(frozen=True, slots=True)
class CalibratedPmi:
    scores: Floats
    surprise: Floats  # -log of the share of the two languages' different-meaning pairs that score as high


class _Bucket(NamedTuple):
    """Words of one length, sorted by language."""

    profile: Shorts  # [symbol, place, word]: the score of the symbol against the word's sound in that place
    languages: Indices
    concepts: Indices


def pmi_distances(items: Items, scorer: Scorer) -> Floats:
    """The score, squeezed to lie between 0 and 1."""
    words, scoring = items.words.asjp, scorer.sounds.pmi_scoring()
    return map_pairs(
        items, lambda left, right: (1 - np.tanh(score_pairs(words, left, right, scoring) / 20)) / 2, scorer
    )


def calibrated_pmi(items: Items, scorer: Scorer) -> CalibratedPmi:
    words, exact = items.words.asjp, scorer.sounds.pmi_scoring()
    table = np.round(exact.table * _STEPS)
    opening, extension = table[1, 0], np.round(table[1, 0] * exact.extension)
    scoring = Scoring(table, extension / opening)
    chance = _chance_words(items, scorer.seed)
    buckets = _buckets(items, chance, table.astype(np.int16))
    found = CalibratedPmi(*np.empty((2, len(items.pairs[0])), dtype=np.float32))

    def calibrate(batch: LanguageBatch) -> None:
        own = chance[items.languages[chance] == batch.language]
        counts = np.zeros((len(items.language_ids) - batch.language, 2 * _RANGE + 1), dtype=np.int32)
        for bucket in buckets:
            _count_scores(
                words.symbols,
                words.offsets,
                own,
                items.concepts,
                batch.language,
                *bucket,
                int(np.searchsorted(bucket.languages, batch.language)),
                np.int16(opening),
                np.int16(extension),
                counts,
            )
        as_high = np.cumsum(counts[:, ::-1], axis=1, dtype=np.int32)[:, ::-1]
        scores = score_pairs(words, batch.left, batch.right, scoring).round()
        places = scores.clip(-_RANGE, _RANGE).astype(np.intp) + _RANGE
        partners = items.languages[batch.right] - batch.language
        found.scores[batch.pairs] = scores / _STEPS
        found.surprise[batch.pairs] = np.log((as_high[partners, 0] + 1) / (as_high[partners, places] + 1))

    for_each_language(items, calibrate, scorer, "Comparing languages")
    return found


def concept_similarities(items: Items, surprise: Floats) -> Floats:
    """[concept, language, language]: the greatest surprise of their words; NaN where either has no word to compare."""
    count = len(items.language_ids)
    similarities = np.full((len(items.concept_ids), count, count), np.nan, dtype=np.float32)
    for concept, table in enumerate(similarities):
        table[:] = _concept_similarity(items, surprise, concept)
    return similarities


def doculect_similarity(items: Items, surprise: Floats) -> Floats:
    """[language, language]: the mean of `concept_similarities`; NaN for two languages that share no concept."""
    total, shared = np.zeros((2, len(items.language_ids), len(items.language_ids)), dtype=np.float32)
    for concept in range(len(items.concept_ids)):
        table = _concept_similarity(items, surprise, concept)
        total += np.fmax(table, 0)
        shared += ~np.isnan(table)
    return np.divide(total, shared, out=np.full_like(total, np.nan), where=shared > 0)


def _concept_similarity(items: Items, surprise: Floats, concept: int) -> Floats:
    count, pairs = len(items.language_ids), items.pair_range(concept)
    left, right = (side[pairs] for side in items.pairs)
    is_known = ~(items.is_opaque[left] | items.is_opaque[right])
    table = np.full(count * count, -1, dtype=np.float32)
    np.maximum.at(
        table, items.languages[left] * count + items.languages[right], np.where(is_known, surprise[pairs], -1)
    )
    table = np.maximum(table.reshape(count, count), table.reshape(count, count).T)
    table[table < 0] = np.nan
    return table


def _chance_words(items: Items, seed: int) -> Indices:
    """Items sorted by language: all that have sounds, or a sample of a language that has very many."""
    shuffled = np.random.default_rng(seed).permutation(np.flatnonzero(items.words.asjp.lengths))
    chosen = shuffled[np.argsort(items.languages[shuffled], kind="stable")]
    languages = items.languages[chosen]
    ranks = np.arange(len(chosen)) - np.searchsorted(languages, languages)
    return chosen[ranks < _MAX_CHANCE_WORDS].astype(np.int32)


def _buckets(items: Items, chosen: Indices, table: Shorts) -> list[_Bucket]:
    words: Sequences = items.words.asjp
    lengths = words.lengths[chosen]
    buckets = []
    for length in np.flatnonzero(np.bincount(lengths)):
        members = chosen[lengths == length]
        symbols = words.symbols[words.offsets[members] + np.arange(length)[:, np.newaxis]]
        buckets.append(_Bucket(table.take(symbols, axis=1), items.languages[members], items.concepts[members]))
    return buckets


@kernel
def _count_scores(
    symbols: Indices,
    offsets: Indices,
    words: Indices,
    word_concepts: Indices,
    language: int,
    profile: Shorts,
    languages: Indices,
    concepts: Indices,
    first: int,
    opening: np.int16,
    extension: np.int16,
    counts: Indices,
) -> None:
    """Align each word with the bucket's words from `first` on, and count the scores by language.

    It is the global alignment of `engine.align.pairwise`, with the innermost loop over words so that it vectorises.
    """
    width = profile.shape[1]
    # Each has an array of its own: the compiler gives up on vectors where two might overlap.
    best, down = np.empty((width, _LANES), dtype=np.int16), np.empty((width, _LANES), dtype=np.int16)
    diagonal, across = np.empty(_LANES, dtype=np.int16), np.empty(_LANES, dtype=np.int16)
    for start in range(first, len(languages), _LANES):
        lanes = min(_LANES, len(languages) - start)
        for word in words:
            for j in range(width):
                best[j].fill(opening + j * extension)
                down[j].fill(2 * opening + j * extension)
            for i in range(offsets[word + 1] - offsets[word]):
                symbol = np.uint64(symbols[offsets[word] + i])
                diagonal.fill(opening + (i - 1) * extension if i else 0)
                across.fill(2 * opening + i * extension)
                for j in range(width):
                    for lane in range(lanes):
                        match = np.int16(diagonal[lane] + profile[symbol, j, np.uint64(start + lane)])
                        cell = max(match, max(down[j, lane], across[lane]))
                        diagonal[lane], best[j, lane] = best[j, lane], cell
                        down[j, lane] = max(np.int16(cell + opening), np.int16(down[j, lane] + extension))
                        across[lane] = max(np.int16(cell + opening), np.int16(across[lane] + extension))
            scores, concept = best[width - 1], word_concepts[word]
            partners, meanings = languages[start:], concepts[start:]
            for lane in range(lanes):
                place = np.uint64(min(max(scores[lane], -_RANGE), _RANGE) + _RANGE)
                counts[np.uint64(partners[lane] - language), place] += meanings[lane] != concept
