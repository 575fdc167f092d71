"""Every pair of words of a concept is aligned once, and described by features of that alignment."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.align.pairwise import Alignments, Floats, Scoring, align_pairs, count_columns, score_pairs, self_scores
from engine.cognates.items import Items
from engine.cognates.learned.measures import MEASURES, measure_alignments
from engine.cognates.learned.network import Features, pack, sigmoid
from engine.cognates.learned.spelling import CLASSES, TONE, Spelling
from engine.kernels import kernel
from engine.parallel import thread_map
from engine.progress import Progress
from engine.sounds.encoding import Indices

_STRANGERS = 16  # unrelated words that each word is aligned with, to learn what chance gives it
_PAIRS_AT_ONCE = 8192
_PAIRS_FOR_SCORES = 30000
_SCORE_PRIOR = 8  # matches, seen and expected alike, that keep a rare pair of classes at its trained score
FEATURES = 8 + MEASURES


@dataclass(frozen=True)
class Comparison:
    sound_scores: Floats  # fitted to this list
    likeness: Floats  # for each pair, its score in standard deviations above that of unrelated words
    # Item `i` has a row for each item of its concept, from `partner_offsets[i]`: for each sound of `i`, the position
    # in the other word that it is aligned with, or -1.
    partners: NDArray[np.int8]
    partner_offsets: NDArray[np.int64]


def global_scoring(sound_scores: Floats) -> Scoring:
    return Scoring(sound_scores, extension=0.7, end_gaps=0.6)


def guess(likeness: Floats) -> Floats:
    """A first, rough logit."""
    return 2 * (likeness - 2)


def compare(
    items: Items, spelling: Spelling, sound_scores: Floats, features: Features, threads: int | None, progress: Progress
) -> Comparison:
    """Fills in `features`."""
    words = spelling.sequences
    first, second = items.pairs
    lengths = words.lengths
    chance, spread = _scores_by_chance(items, spelling, global_scoring(sound_scores))
    sound_scores = _adapt_scores(items, spelling, sound_scores, chance, spread)
    scoring = global_scoring(sound_scores)
    own_scores = np.maximum(self_scores(words, sound_scores), 1)
    partner_offsets = np.concatenate([[0], np.cumsum(np.diff(items.concept_offsets)[items.concepts] * lengths)])
    partners = np.full(partner_offsets[-1], -1, dtype=np.int8)
    places = np.arange(len(items), dtype=np.int32) - items.concept_offsets[items.concepts]
    likeness = np.empty(len(first), dtype=np.float32)

    def describe(start: int) -> None:
        chosen = slice(start, start + _PAIRS_AT_ONCE)
        left, right = first[chosen], second[chosen]
        found = align_pairs(words, left, right, scoring)
        local = score_pairs(words, left, right, Scoring(sound_scores, local=True))
        measures = np.zeros((len(left), MEASURES), dtype=np.float32)
        measure_alignments(spelling, sound_scores, left, right, found, measures)
        _keep_partners(spelling.offsets, places, left, right, found, partner_offsets, partners)
        above_left = (found.scores - chance[left]) / spread[left]
        above_right = (found.scores - chance[right]) / spread[right]
        likeness[chosen] = (above_left + above_right) / 2
        own_left, own_right = own_scores[left], own_scores[right]
        scores = [
            likeness[chosen] / 2,
            np.abs(above_left - above_right) / 2,
            found.scores / 6,
            4 * found.scores / (own_left + own_right),
            local / 5,
            2 * local / np.minimum(own_left, own_right),
            2 * local / np.maximum(own_left, own_right),
            items.languages[left] == items.languages[right],
        ]
        features[:, chosen] = pack(np.vstack([*scores, measures.T], dtype=np.float32))

    thread_map(describe, range(0, len(first), _PAIRS_AT_ONCE), threads, progress, "Aligning words")
    return Comparison(sound_scores, likeness, partners, partner_offsets)


def _adapt_scores(items: Items, spelling: Spelling, sound_scores: Floats, chance: Floats, spread: Floats) -> Floats:
    """Move the scores towards the mutual information of the classes in this list's likely cognates."""
    stride = len(items.pairs[0]) // _PAIRS_FOR_SCORES + 1
    left, right = (side[::stride] for side in items.pairs)
    found = align_pairs(spelling.sequences, left, right, global_scoring(sound_scores))
    above_left, above_right = ((found.scores - chance[side]) / spread[side] for side in (left, right))
    likely = sigmoid(guess((above_left + above_right) / 2))
    set_sizes = 1 + stride * (np.bincount(left, likely, len(items)) + np.bincount(right, likely, len(items)))
    weights = 2 * stride * likely / (set_sizes[left] + set_sizes[right])
    counts = np.zeros((CLASSES, CLASSES), dtype=np.float32)
    count_columns(found, spelling.classes, weights.astype(np.float32), counts)
    sounds = np.s_[1:TONE, 1:TONE]
    seen = (counts + counts.T)[sounds]
    expected = np.outer(seen.sum(axis=0), seen.sum(axis=0)) / max(seen.sum(), 1) * np.exp(sound_scores[sounds])
    adapted = sound_scores.copy()
    adapted[sounds] += np.log((seen + _SCORE_PRIOR) / (expected + _SCORE_PRIOR))
    return adapted


def _scores_by_chance(items: Items, spelling: Spelling, scoring: Scoring) -> tuple[Floats, Floats]:
    """The mean and the spread of each word's scores against words for other concepts, from all over the list."""
    count = len(items)
    words = np.arange(count, dtype=np.int32)
    strangers = (words[:, None] + np.linspace(0, count, _STRANGERS + 2, dtype=np.int32)[1:-1]) % max(count, 1)
    scores = score_pairs(spelling.sequences, np.repeat(words, _STRANGERS), strangers.ravel(), scoring)
    scores = scores.reshape(count, _STRANGERS)
    is_stranger = items.concepts[strangers] != items.concepts[:, None]
    # One more score, typical for the word's length, serves a list with a single concept.
    samples = is_stranger.sum(axis=1) + 1
    mean = (scores.sum(axis=1, where=is_stranger) - 0.8 * spelling.sequences.lengths) / samples
    variance = np.square(scores - mean[:, None]).sum(axis=1, where=is_stranger) / samples
    return mean.astype(np.float32), np.sqrt(variance / 2 + 2, dtype=np.float32)


@kernel
def _keep_partners(
    offsets: Indices,
    places: Indices,
    left: Indices,
    right: Indices,
    found: Alignments,
    partner_offsets: NDArray[np.int64],
    partners: NDArray[np.int8],
) -> None:
    for pair in range(len(left)):
        one, other = left[pair], right[pair]
        one_row = partner_offsets[one] + places[other] * (offsets[one + 1] - offsets[one])
        other_row = partner_offsets[other] + places[one] * (offsets[other + 1] - offsets[other])
        for column in range(found.offsets[pair], found.offsets[pair + 1]):
            x, y = found.left[column] - offsets[one], found.right[column] - offsets[other]
            if x >= 0 and y >= 0:
                partners[one_row + x] = y
                partners[other_row + y] = x
