"""LexStat (List 2012): two sounds score by how much more often two languages match them than chance would."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.align.pairwise import (
    Floats,
    Scoring,
    align_pairs,
    count_columns,
    normalised_distances,
    score_pairs,
    self_scores,
)
from engine.align.scores import SCA_EXTENSION, SCA_GAP, with_gaps
from engine.cognates.items import Items
from engine.cognates.scores.batches import LanguageBatch, Scorer, for_each_language
from engine.kernels import kernel
from engine.sounds.classes import SCA_CLASSES
from engine.sounds.encoding import Indices, Sequences
from engine.sounds.prosody import Context

ATTESTED_WITHIN = 0.7  # the SCA distance up to which a pair's matches count as attested
UNATTESTED = -5.0
LEAST_EXPECTED = 0.003
CORRESPONDENCE_SHARE = 2 / 3  # the rest of a score is SCA's
SHUFFLED_PAIRS = 20_000

# LexStat tells consonants in strong positions from those in weak ones, and no other contexts.
_IS_WEAK = np.isin(np.arange(len(Context)), (Context.FALLING, Context.FINAL))
_SOUNDS = 1 + 2 * len(SCA_CLASSES)


@dataclass(frozen=True)
class Inventories:
    """Each language numbers its own sounds from 1, so that the table of two languages is small. 0 is the gap."""

    sounds: Indices  # for each position, its class and context, numbered for all languages alike
    local: Sequences  # the words in each language's own numbers
    members: Indices  # [language, its own number]: the sound
    sizes: Indices  # for each language, its sounds and the gap
    rates: Floats  # [language, its own number]: how much more often than the whole list it brings this to an alignment


def lexstat_distances(items: Items, scorer: Scorer) -> Floats:
    inventories = take_inventories(items)
    words, size = items.words.sca, inventories.members.shape[1]
    modes = scorer.sounds.sca_scoring(end_gaps=1), scorer.sounds.sca_scoring(local=True)
    surface_self = self_scores(words, scorer.sounds.sca_table)
    chance = chance_matches(items, inventories, modes, scorer.seed)
    surface = with_gaps(scorer.sounds.sca.repeat(2, axis=0).repeat(2, axis=1), SCA_GAP)
    scores = np.empty(len(items.pairs[0]), dtype=np.float32)
    own_tables = np.zeros((len(items.language_ids), size, size), dtype=np.float32)

    def score_language(batch: LanguageBatch) -> None:
        # Words are compared with themselves too: that is how a language's own table learns what identity is worth.
        own = np.flatnonzero(items.languages == batch.language).astype(np.int32)
        left, right = np.concatenate((batch.left, own)), np.concatenate((batch.right, own))
        partners = items.languages[right] - batch.language
        tables = np.zeros((len(own_tables) - batch.language, inventories.sizes[batch.language], size), dtype=np.float32)
        included = np.zeros(len(tables))
        for mode in modes:
            found = align_pairs(words, left, right, mode)
            is_close = normalised_distances(found.scores, surface_self[left], surface_self[right]) <= ATTESTED_WITHIN
            weights = is_close * np.float32(1 / len(modes))
            count_columns(found, inventories.local.symbols, weights, tables, partners)
            included += np.bincount(partners, weights, minlength=len(tables))
        # The attested pairs were picked for being alike, so they would beat as many random ones even by chance. Chance
        # is given more pairs, the more so the fewer were picked: the geometric mean of the picked and of all.
        pairs = np.sqrt(included * np.bincount(partners, minlength=len(tables)))
        later = slice(batch.language, None)
        members, sizes, rates = inventories.members[later], inventories.sizes[later], inventories.rates[later]
        _score_counts(tables, pairs, members, sizes, rates, chance, surface)
        own_tables[batch.language, : tables.shape[1]] = tables[0]
        scoring = Scoring(tables, SCA_EXTENSION, end_gaps=0)
        scores[batch.pairs] = score_pairs(inventories.local, batch.left, batch.right, scoring, partners)

    for_each_language(items, score_language, scorer, "Finding sound correspondences")
    own_scores = self_scores(inventories.local, own_tables, items.languages)
    left, right = items.pairs
    return normalised_distances(scores, own_scores[left], own_scores[right])


def take_inventories(items: Items) -> Inventories:
    words, count = items.words.sca, len(items.language_ids)
    sounds = 1 + 2 * items.words.sca_classes + _IS_WEAK[items.words.contexts]
    languages = items.languages[words.owners]
    counts = np.bincount(languages * _SOUNDS + sounds, minlength=count * _SOUNDS).reshape(count, _SOUNDS)
    is_present = counts > 0
    is_present[:, 0] = True
    numbers = np.cumsum(is_present, axis=1, dtype=np.int32) - 1
    sizes = numbers[:, -1] + 1
    members = np.argsort(~is_present, axis=1, kind="stable")[:, : sizes.max(initial=1)].astype(np.int32)

    # A sound's share of an alignment grows with its share of the language. Longer words bring more columns, though
    # only as far as the other word keeps up, and leave fewer of the other word's sounds against a gap.
    totals = np.maximum(counts.sum(axis=1, keepdims=True), 1)
    word_counts = np.maximum(np.bincount(items.languages, minlength=count), 1)[:, np.newaxis]
    length = totals / word_counts * max(len(items), 1) / totals.sum()
    rates = counts / totals * totals.sum() / np.maximum(counts.sum(axis=0), 1) * np.sqrt(length)
    rates[:, :1] = 1 / length
    rates = np.take_along_axis(rates, members, axis=1).astype(np.float32)
    return Inventories(sounds, words._replace(symbols=numbers[languages, sounds]), members, sizes, rates)


def chance_matches(items: Items, inventories: Inventories, modes: tuple[Scoring, ...], seed: int) -> Floats:
    """How often an alignment of two words with shuffled meanings has each column, over the whole list.

    The paper shuffles again for every two languages. Scaling one shuffle by the two languages' `rates` estimates the
    same counts with less noise, and its cost does not grow with the square of the languages.
    """
    left, right = np.random.default_rng(seed).integers(len(items), size=(2, SHUFFLED_PAIRS), dtype=np.int32)
    weights = (items.concepts[left] != items.concepts[right]).astype(np.float32)
    counts = np.zeros((_SOUNDS, _SOUNDS), dtype=np.float32)
    for mode in modes:
        count_columns(align_pairs(items.words.sca, left, right, mode), inventories.sounds, weights, counts)
    # One more match than was seen, at the rate of unaligned sounds, keeps rare sounds from seeming impossible.
    shares = np.bincount(inventories.sounds, minlength=_SOUNDS) / max(len(inventories.sounds), 1)
    shares[0] = 1
    unaligned = np.outer(shares, shares)
    seen = (counts + counts.T) / (2 * len(modes))
    return ((seen + 1) / (weights.sum() + 1 / np.maximum(unaligned, 1e-12))).astype(np.float32)


@kernel
def _score_counts(
    tables: Floats,
    pairs: NDArray[np.float64],
    members: Indices,
    sizes: Indices,
    rates: Floats,
    chance: Floats,
    surface: Floats,
) -> None:
    """Turn the attested counts of language 0 with each language into scores, in place."""
    for other in range(len(tables)):
        least_attested = 1 if other else 0
        for x in range(sizes[0]):
            for y in range(sizes[other]):
                a, b, attested = members[0, x], members[other, y], tables[other, x, y]
                score = UNATTESTED
                if attested > least_attested:
                    expected = pairs[other] * chance[a, b] * rates[0, x] * rates[other, y]
                    score = 2 * np.log2(attested / max(expected, LEAST_EXPECTED))
                tables[other, x, y] = CORRESPONDENCE_SHARE * score + (1 - CORRESPONDENCE_SHARE) * surface[a, b]
