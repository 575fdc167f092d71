"""The pair scores, each against a plain implementation or a case with a known answer."""

from functools import cache

import numpy as np
import pytest

from engine.align.pairwise import Scoring, align_pairs, count_columns, score_pairs
from engine.align.scores import shipped_scores
from engine.cognates.items import encode
from engine.cognates.scores import lexstat, pmi, surface
from engine.cognates.scores.batches import Scorer
from tests.engine.cognates.families import family, listed

SCORER = Scorer(shipped_scores())


def random_rows(count, longest, languages=3, concepts=8):
    random = np.random.default_rng(2)
    words = (" ".join(random.choice(list("ptkmsrai"), random.integers(0, longest + 1))) for _ in range(count))
    return [(f"L{random.integers(languages)}", f"C{random.integers(concepts)}", word) for word in words]


@cache
def levenshtein(a, b):
    if not a or not b:
        return len(a) + len(b)
    return min(levenshtein(a[1:], b) + 1, levenshtein(a, b[1:]) + 1, levenshtein(a[1:], b[1:]) + (a[0] != b[0]))


@pytest.mark.parametrize(("count", "longest"), [(80, 8), (20, 60)])
def test_edit_distance_is_levenshteins_over_the_longer_length(count, longest):
    wordlist = listed(*random_rows(count, longest))
    items, words = encode(wordlist), {form.id: "".join(form.segments) for form in wordlist.forms}
    pairs = [(words[items.forms[left]], words[items.forms[right]]) for left, right in zip(*items.pairs, strict=True)]
    expected = [levenshtein(a, b) / max(len(a), len(b), 1) for a, b in pairs]
    assert surface.edit_distances(items, SCORER) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("first", "second", "distance"),
    [
        ("t ɑ n t", "d ɛ n t e", 0),
        ("a k w a", "h a g u", 0),
        ("m a n o", "m a r e", 1),
        ("m a", "m a n", 1),
        ("+ k a ⁵⁵ + m", "g u m", 0),
    ],
)
def test_turchin_compares_the_first_two_consonant_classes(first, second, distance):
    assert surface.turchin_distances(encode(listed(("A", "c", first), ("B", "c", second))), SCORER) == [distance]


def test_calibrated_pmi_ranks_a_pair_among_all_different_meaning_pairs_of_its_languages():
    items = encode(listed(*(row for row in random_rows(700, 7, concepts=90) if row[2])))
    exact = shipped_scores().pmi_scoring()
    table = np.round(exact.table * 16)
    rounded = Scoring(table, np.round(table[1, 0] * exact.extension) / table[1, 0])
    first, second = np.indices((len(items), len(items))).reshape(2, -1)
    scores = score_pairs(items.words.asjp, first, second, rounded).round().reshape(len(items), len(items))

    found = pmi.calibrated_pmi(items, SCORER)
    assert found.scores == pytest.approx(score_pairs(items.words.asjp, *items.pairs, exact), abs=0.3)
    for pair in range(0, len(found.scores), 20):
        left, right = (side[pair] for side in items.pairs)
        ours, theirs = (items.languages == items.languages[item] for item in (left, right))
        chance = scores[np.ix_(ours, theirs)][items.concepts[ours, None] != items.concepts[theirs]]
        share = ((chance >= scores[left, right]).sum() + 1) / (len(chance) + 1)
        assert found.surprise[pair] == pytest.approx(-np.log(share), abs=1e-5)


def test_languages_that_share_no_concept_have_no_similarity():
    items = encode(listed(("A", "x", "t a"), ("B", "x", "t a"), ("B", "y", "m u"), ("C", "y", "k i")))
    similarity = pmi.doculect_similarity(items, pmi.calibrated_pmi(items, SCORER).surprise)
    assert similarity[0, 1] == similarity[1, 0] > similarity[1, 2]
    assert np.isnan(similarity[0, 2])


def test_one_shuffle_scaled_by_language_predicts_the_shuffle_of_two_languages():
    merged = dict.fromkeys("bdgw", "n") | dict.fromkeys("eo", "a")
    items = encode(family(languages=4, concepts=150, changes={0: merged, 1: dict.fromkeys("lr", "s")}))
    inventories, modes = lexstat.take_inventories(items), (shipped_scores().sca_scoring(end_gaps=1),)
    left, right = np.meshgrid(*(np.flatnonzero(items.languages == language) for language in (0, 1)))
    differ = items.concepts[left] != items.concepts[right]
    counts = np.zeros(inventories.sizes[:2], dtype=np.float32)
    found = align_pairs(items.words.sca, left[differ], right[differ], modes[0])
    count_columns(found, inventories.local.symbols, np.full(differ.sum(), 1 / differ.sum(), np.float32), counts)

    own = [slice(size) for size in inventories.sizes[:2]]
    pooled = lexstat.chance_matches(items, inventories, modes, seed=0)
    pooled = pooled[np.ix_(inventories.members[0, own[0]], inventories.members[1, own[1]])]
    scaled = pooled * np.outer(inventories.rates[0, own[0]], inventories.rates[1, own[1]])
    assert np.abs(scaled - counts).sum() < 0.15 * counts.sum() < np.abs(pooled - counts).sum() / 2


def test_lexstat_finds_cognates_behind_regular_changes_that_sound_classes_miss():
    wordlist = family(languages=2, concepts=200, changes={1: dict(zip("ptkbdgmnlrs", "lmnlmnstkkp", strict=True))})
    items, sets = encode(wordlist), wordlist.word_sets()
    cognate = np.array([sets[items.forms[a]] == sets[items.forms[b]] for a, b in zip(*items.pairs, strict=True)])

    def separation(distances):
        return (distances[cognate, None] < distances[~cognate]).mean()

    assert (
        separation(lexstat.lexstat_distances(items, SCORER)) > 0.85 > separation(surface.sca_distances(items, SCORER))
    )
