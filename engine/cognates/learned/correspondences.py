"""How regular a pair's sound correspondences are, by the likely cognates of all other concepts.

For each sound of a word, three nested models give the chance of the sound that it is aligned with: one for the whole
list, one for the word's language against all others, and one for the two languages. Each leans on the one before.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.align.pairwise import Floats
from engine.cognates.items import Items
from engine.cognates.learned.comparison import Comparison
from engine.cognates.learned.network import STEPS_PER_UNIT, Features
from engine.cognates.learned.spelling import CLASSES, TONE_KIND, VOWEL_KIND, Spelling, words_by_language
from engine.kernels import kernel_with
from engine.parallel import thread_map
from engine.sounds.encoding import Indices, offsets_of

_PLACES = 3  # first, inner or last in the word
_GAP_SHARE = 0.25  # of sounds in alignments of unrelated words
FEATURES = 13
OVERALL = 2  # the feature that sums up the others


class Layout(NamedTuple):
    """The aligned words as kernels take them. A `sound` is a letter of one language; each language has a gap too."""

    concepts: Indices
    concept_offsets: Indices
    pair_offsets: Indices
    languages: Indices
    offsets: Indices
    partners: NDArray[np.int8]
    partner_offsets: NDArray[np.int64]
    sound_offsets: Indices  # each language's first sound, which is its gap
    # For each position:
    sounds: Indices
    places: Indices
    kinds: Indices
    surprisal: Floats
    # For each sound:
    classes: Indices
    shares: Floats  # its chance of standing against a sound of an unrelated word
    class_shares: Floats  # the same for its class, in its language


def lay_out(items: Items, spelling: Spelling, comparison: Comparison) -> Layout:
    owners = spelling.sequences.owners
    language_count, width = len(items.language_ids), int(spelling.letters.max(initial=0)) + 2
    gaps = np.arange(language_count) * width
    keys, numbers = np.unique(
        np.concatenate([items.languages[owners].astype(np.int64) * width + spelling.letters + 1, gaps]),
        return_inverse=True,
    )
    sounds, languages = numbers[: len(owners)].astype(np.int32), keys // width
    classes = np.zeros(len(keys), dtype=np.int32)
    classes[sounds] = spelling.classes
    counts = np.bincount(sounds, minlength=len(keys)) + 0.5
    shares = np.where(classes > 0, (1 - _GAP_SHARE) * counts / np.bincount(languages, counts)[languages], _GAP_SHARE)
    class_keys = languages * CLASSES + classes
    at = np.arange(len(owners))
    is_last = at + 1 + np.append(spelling.kinds[1:] == TONE_KIND, False)[: len(at)] >= spelling.offsets[owners + 1]
    return Layout(
        concepts=items.concepts,
        concept_offsets=items.concept_offsets,
        pair_offsets=items.pair_offsets,
        languages=items.languages,
        offsets=spelling.offsets,
        partners=comparison.partners,
        partner_offsets=comparison.partner_offsets,
        sound_offsets=offsets_of(np.bincount(languages)),
        sounds=sounds,
        places=np.where(at == spelling.offsets[owners], 0, 1 + is_last).astype(np.int32),
        kinds=spelling.kinds,
        surprisal=spelling.surprisal,
        classes=classes,
        shares=shares.astype(np.float32),
        class_shares=np.bincount(class_keys, shares)[class_keys].astype(np.float32),
    )


def regularity(items: Items, layout: Layout, sound_scores: Floats, weights: Floats, threads: int | None) -> Features:
    """`weights` says for each pair how likely it is to be cognate."""
    by_concept = np.zeros((len(items.concept_ids), CLASSES * _PLACES, CLASSES), dtype=np.float32)
    thread_map(
        lambda concept: _count_classes(layout, weights, concept, by_concept[concept]), range(len(by_concept)), threads
    )
    # Many languages that share one word are little more evidence than a few.
    by_concept /= np.sqrt(1 + by_concept)
    class_shares = np.bincount(layout.classes, layout.shares, minlength=CLASSES) / max(len(items.language_ids), 1)
    prior = np.exp(sound_scores) * class_shares
    prior[:, 0] = 0.15 * prior[:, 1:].sum(axis=1) + 1e-6
    prior = np.repeat(prior / prior.sum(axis=1, keepdims=True), _PLACES, axis=0).astype(np.float32)
    in_list = np.subtract(by_concept.sum(axis=0) + 20 * prior, by_concept, out=by_concept)
    np.maximum(in_list, 1e-6, out=in_list)
    in_list /= in_list.sum(axis=2, keepdims=True)

    halves = np.zeros((2, len(weights), FEATURES), dtype=np.int8)
    order, language_offsets = words_by_language(items)

    def score(language: int) -> None:
        words = order[language_offsets[language] : language_offsets[language + 1]]
        _score_language(layout, weights, in_list, language, words, halves)

    thread_map(score, range(len(items.language_ids)), threads)
    halves[0] += halves[1]
    return halves[0].T


@kernel_with(inline="always")
def pair_number(first_pair: int, size: int, one: int, other: int) -> int:
    """Where the pair of two items, counted from the start of their concept, stands in a pair array."""
    low, high = min(one, other), max(one, other)
    return first_pair + low * (2 * size - low - 1) // 2 + high - low - 1


@kernel_with(fastmath=True)
def _count_classes(layout: Layout, weights: Floats, concept: int, counts: Floats) -> None:
    offsets, sounds, classes, partners = layout.offsets, layout.sounds, layout.classes, layout.partners
    start, end = layout.concept_offsets[concept], layout.concept_offsets[concept + 1]
    for word in range(start, end):
        length = offsets[word + 1] - offsets[word]
        for other in range(start, end):
            if layout.languages[other] == layout.languages[word]:
                continue
            weight = weights[pair_number(layout.pair_offsets[concept], end - start, word - start, other - start)]
            if weight < 0.05:
                continue
            row = layout.partner_offsets[word] + (other - start) * length
            for step in range(length):
                at, partner = offsets[word] + step, partners[row + step]
                outcome = classes[sounds[offsets[other] + partner]] if partner >= 0 else 0
                counts[classes[sounds[at]] * _PLACES + layout.places[at], outcome] += weight


@kernel_with(fastmath=True)
def _count_words(
    layout: Layout, weights: Floats, words: Indices, sign: float, with_all: Floats, with_each: Floats, totals: Floats
) -> None:
    """Add or take away the correspondences of some words of one language."""
    offsets, sounds, classes, partners = layout.offsets, layout.sounds, layout.classes, layout.partners
    for word in words:
        concept, own_gap = layout.concepts[word], layout.sound_offsets[layout.languages[word]]
        start, end = layout.concept_offsets[concept], layout.concept_offsets[concept + 1]
        length = offsets[word + 1] - offsets[word]
        cognates = 1.0
        for other in range(start, end):
            if other != word:
                cognates += weights[pair_number(layout.pair_offsets[concept], end - start, word - start, other - start)]
        damping = np.float32(cognates**-0.75)
        for other in range(start, end):
            language = layout.languages[other]
            if other == word:
                continue
            weight = weights[pair_number(layout.pair_offsets[concept], end - start, word - start, other - start)]
            if weight < 0.05:
                continue
            weight *= np.float32(sign)
            row = layout.partner_offsets[word] + (other - start) * length
            for step in range(length):
                at, partner = offsets[word] + step, partners[row + step]
                sound = sounds[at] - own_gap
                outcome = sounds[offsets[other] + partner] if partner >= 0 else layout.sound_offsets[language]
                with_each[sound, outcome] += weight
                totals[sound, language] += weight
                with_all[sound * _PLACES + layout.places[at], classes[outcome]] += weight * damping
                with_all[sound * _PLACES + layout.places[at], CLASSES] += weight * damping


@kernel_with(fastmath=True, error_model="numpy")
def _score_language(
    layout: Layout, weights: Floats, in_list: Floats, language: int, words: Indices, halves: Features
) -> None:
    offsets, sounds, classes, partners = layout.offsets, layout.sounds, layout.classes, layout.partners
    own_gap = layout.sound_offsets[language]
    own_sounds = layout.sound_offsets[language + 1] - own_gap
    with_all = np.zeros((own_sounds * _PLACES, CLASSES + 1), dtype=np.float32)
    with_each = np.zeros((own_sounds, len(classes)), dtype=np.float32)
    totals = np.zeros((own_sounds, len(layout.sound_offsets)), dtype=np.float32)
    _count_words(layout, weights, words, 1.0, with_all, with_each, totals)
    measures = np.zeros(FEATURES, dtype=np.float32)
    first = 0
    while first < len(words):
        concept, last = layout.concepts[words[first]], first + 1
        while last < len(words) and layout.concepts[words[last]] == concept:
            last += 1
        _count_words(layout, weights, words[first:last], -1.0, with_all, with_each, totals)
        start, end = layout.concept_offsets[concept], layout.concept_offsets[concept + 1]
        for word in words[first:last]:
            length = offsets[word + 1] - offsets[word]
            for other in range(start, end):
                if other == word:
                    continue
                other_language = layout.languages[other]
                row = layout.partner_offsets[word] + (other - start) * length
                measures[:] = 0
                by_list = by_language = 1.0
                consonants = 0
                for step in range(length):
                    at, partner = offsets[word] + step, partners[row + step]
                    sound, place = sounds[at] - own_gap, layout.places[at]
                    outcome = sounds[offsets[other] + partner] if partner >= 0 else layout.sound_offsets[other_language]
                    outcome_class, class_share = classes[outcome], layout.class_shares[outcome]
                    wide = in_list[concept, classes[sounds[at]] * _PLACES + place, outcome_class]
                    context = sound * _PLACES + place
                    middle = (with_all[context, outcome_class] + 6 * wide) / (with_all[context, CLASSES] + 6)
                    seen, total = with_each[sound, outcome], totals[sound, other_language]
                    narrow = (seen / layout.shares[outcome] + 4 * middle / class_share) / (total + 4)
                    odds = np.log(np.float32(max(narrow, 0) + 0.03))
                    if partner < 0:
                        measures[0] += odds / 4
                        measures[1] = min(measures[1], odds / 2)
                        continue
                    by_list *= wide / class_share + 0.03
                    by_language *= middle / class_share + 0.03
                    measures[2] += odds * layout.surprisal[at] / 12
                    measures[3] += (odds > 0) * odds * layout.surprisal[at] / 12
                    if layout.kinds[at] == TONE_KIND:
                        measures[4] += odds / 2
                    elif layout.kinds[at] == VOWEL_KIND:
                        measures[5] += odds / 3
                    else:
                        measures[6] += odds / 4
                        measures[7] = min(measures[7], odds / 2)
                        measures[8] += seen / (seen + 1)
                        measures[9] += (seen < 0.3) * total / (total + 4)
                        if not consonants:
                            measures[10] = odds / 2
                        consonants += 1
                measures[11] = np.log(by_list) / 5
                measures[12] = np.log(by_language) / 5
                pair = pair_number(layout.pair_offsets[concept], end - start, word - start, other - start)
                for measure in range(FEATURES):
                    halves[int(word < other), pair, measure] = np.rint(
                        min(max(measures[measure] * STEPS_PER_UNIT / 2, -63), 63)
                    )
        _count_words(layout, weights, words[first:last], 1.0, with_all, with_each, totals)
        first = last
