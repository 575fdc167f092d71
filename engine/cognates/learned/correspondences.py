"""How regular a pair's sound correspondences are, by the likely cognates of all other concepts.

For each sound of a word, three nested models give the chance of the sound that it is aligned with: one for the whole
list, one for the word's language against all others, and one for the two languages. Each leans on the one before.
"""

import numpy as np

from engine.align.pairwise import Floats
from engine.cognates.items import Items
from engine.cognates.learned.layout import PLACES, Layout
from engine.cognates.learned.network import STEPS_PER_UNIT, Features
from engine.cognates.learned.spelling import CLASSES, TONE_KIND, VOWEL_KIND, words_by_language
from engine.kernels import kernel_with
from engine.parallel import thread_map
from engine.sounds.encoding import Indices

# Log odds against chance by the model of the two languages, summed over kinds of sounds; OVERALL weighs a sound by its
# surprisal. Then consonant correspondences that recur and that never do, and log odds by the two wider models.
_GAPS, _WORST_GAP, OVERALL, _GAINS, _TONES, _VOWELS, _CONSONANTS, _WORST_CONSONANT = range(8)
_ATTESTED, _UNATTESTED, _FIRST_CONSONANT, _BY_LIST, _BY_LANGUAGE, FEATURES = range(8, 14)

# How many observations each model's prior is worth.
_LIST_PRIOR, _LANGUAGE_PRIOR, _PAIR_PRIOR = 20, 6, 4
_LEAST_ODDS = 0.03
_LEAST_WEIGHT = 0.05  # less likely pairs are not counted


def regularity(items: Items, layout: Layout, sound_scores: Floats, weights: Floats, threads: int | None) -> Features:
    """`weights` says for each pair how likely it is to be cognate."""
    in_list = _model_of_list(items, layout, sound_scores, weights, threads)
    # Each pair is scored from either word's side.
    halves = np.zeros((2, len(weights), FEATURES), dtype=np.int8)
    order, language_offsets = words_by_language(items)

    def score(language: int) -> None:
        words = order[language_offsets[language] : language_offsets[language + 1]]
        _score_language(layout, weights, in_list, language, words, halves)

    thread_map(score, range(len(items.language_ids)), threads)
    halves[0] += halves[1]
    return halves[0].T


def _model_of_list(items: Items, layout: Layout, sound_scores: Floats, weights: Floats, threads: int | None) -> Floats:
    """[concept left out, class and place of a sound, class of its partner]: a chance."""
    by_concept = np.zeros((len(items.concept_ids), CLASSES * PLACES, CLASSES), dtype=np.float32)
    thread_map(
        lambda concept: _count_classes(layout, weights, concept, by_concept[concept]), range(len(by_concept)), threads
    )
    # Many languages that share one word are little more evidence than a few.
    by_concept /= np.sqrt(1 + by_concept)
    class_shares = np.bincount(layout.classes, layout.shares, minlength=CLASSES) / max(len(items.language_ids), 1)
    prior = np.exp(sound_scores) * class_shares
    prior[:, 0] = 0.15 * prior[:, 1:].sum(axis=1) + 1e-6
    prior = np.repeat(prior / prior.sum(axis=1, keepdims=True), PLACES, axis=0).astype(np.float32)
    in_list = np.subtract(by_concept.sum(axis=0) + _LIST_PRIOR * prior, by_concept, out=by_concept)
    np.maximum(in_list, 1e-6, out=in_list)
    return np.divide(in_list, in_list.sum(axis=2, keepdims=True), out=in_list)


@kernel_with(inline="always")
def _pair_number(first_pair: int, size: int, one: int, other: int) -> int:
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
            weight = weights[_pair_number(layout.pair_offsets[concept], end - start, word - start, other - start)]
            if weight < _LEAST_WEIGHT:
                continue
            row = layout.partner_offsets[word] + (other - start) * length
            for step in range(length):
                at, partner = offsets[word] + step, partners[row + step]
                outcome = classes[sounds[offsets[other] + partner]] if partner >= 0 else 0
                counts[classes[sounds[at]] * PLACES + layout.places[at], outcome] += weight


@kernel_with(fastmath=True)
def _count_words(
    layout: Layout, weights: Floats, words: Indices, sign: float, with_all: Floats, with_each: Floats, totals: Floats
) -> None:
    """Add or take away the correspondences of some words of one language.

    `with_all` counts its sounds, by place, against classes, and has their total last. `with_each` counts them against
    each language's own sounds, and `totals` against each language.
    """
    offsets, sounds, classes, partners = layout.offsets, layout.sounds, layout.classes, layout.partners
    for word in words:
        concept, own_gap = layout.concepts[word], layout.sound_offsets[layout.languages[word]]
        start, end = layout.concept_offsets[concept], layout.concept_offsets[concept + 1]
        length = offsets[word + 1] - offsets[word]
        cognates = 1.0
        for other in range(start, end):
            if other != word:
                cognates += weights[
                    _pair_number(layout.pair_offsets[concept], end - start, word - start, other - start)
                ]
        damping = np.float32(cognates**-0.75)
        for other in range(start, end):
            language = layout.languages[other]
            if other == word:
                continue
            weight = weights[_pair_number(layout.pair_offsets[concept], end - start, word - start, other - start)]
            if weight < _LEAST_WEIGHT:
                continue
            weight *= np.float32(sign)
            row = layout.partner_offsets[word] + (other - start) * length
            for step in range(length):
                at, partner = offsets[word] + step, partners[row + step]
                sound = sounds[at] - own_gap
                outcome = sounds[offsets[other] + partner] if partner >= 0 else layout.sound_offsets[language]
                with_each[sound, outcome] += weight
                totals[sound, language] += weight
                with_all[sound * PLACES + layout.places[at], classes[outcome]] += weight * damping
                with_all[sound * PLACES + layout.places[at], CLASSES] += weight * damping


@kernel_with(fastmath=True, error_model="numpy")
def _score_language(
    layout: Layout, weights: Floats, in_list: Floats, language: int, words: Indices, halves: Features
) -> None:
    offsets, sounds, classes, partners = layout.offsets, layout.sounds, layout.classes, layout.partners
    own_gap = layout.sound_offsets[language]
    own_sounds = layout.sound_offsets[language + 1] - own_gap
    with_all = np.zeros((own_sounds * PLACES, CLASSES + 1), dtype=np.float32)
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
                    wide = in_list[concept, classes[sounds[at]] * PLACES + place, outcome_class]
                    context = sound * PLACES + place
                    middle = (with_all[context, outcome_class] + _LANGUAGE_PRIOR * wide) / (
                        with_all[context, CLASSES] + _LANGUAGE_PRIOR
                    )
                    seen, total = with_each[sound, outcome], totals[sound, other_language]
                    narrow = (seen / layout.shares[outcome] + _PAIR_PRIOR * middle / class_share) / (
                        total + _PAIR_PRIOR
                    )
                    odds = np.log(np.float32(max(narrow, 0) + _LEAST_ODDS))
                    if partner < 0:
                        measures[_GAPS] += odds / 4
                        measures[_WORST_GAP] = min(measures[_WORST_GAP], odds / 2)
                        continue
                    by_list *= wide / class_share + _LEAST_ODDS
                    by_language *= middle / class_share + _LEAST_ODDS
                    measures[OVERALL] += odds * layout.surprisal[at] / 12
                    measures[_GAINS] += (odds > 0) * odds * layout.surprisal[at] / 12
                    if layout.kinds[at] == TONE_KIND:
                        measures[_TONES] += odds / 2
                    elif layout.kinds[at] == VOWEL_KIND:
                        measures[_VOWELS] += odds / 3
                    else:
                        measures[_CONSONANTS] += odds / 4
                        measures[_WORST_CONSONANT] = min(measures[_WORST_CONSONANT], odds / 2)
                        measures[_ATTESTED] += seen / (seen + 1)
                        measures[_UNATTESTED] += (seen < 0.3) * total / (total + _PAIR_PRIOR)
                        if not consonants:
                            measures[_FIRST_CONSONANT] = odds / 2
                        consonants += 1
                measures[_BY_LIST] = np.log(by_list) / 5
                measures[_BY_LANGUAGE] = np.log(by_language) / 5
                pair = _pair_number(layout.pair_offsets[concept], end - start, word - start, other - start)
                for measure in range(FEATURES):
                    half = min(max(measures[measure] * STEPS_PER_UNIT / 2, -63), 63)
                    halves[int(word < other), pair, measure] = np.rint(half)
        _count_words(layout, weights, words[first:last], 1.0, with_all, with_each, totals)
        first = last
