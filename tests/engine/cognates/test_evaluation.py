import numpy as np
import pytest

from engine.cognates.comparison import compare, threshold_curve
from engine.cognates.detect import detect
from engine.cognates.evaluation import average_precision, calibration_error, count_corrections, score_partition
from engine.cognates.judged import gold_sets
from engine.cognates.settings import Settings
from engine.wordlist import Judgment
from tests.engine.cognates.families import listed


def test_b_cubed_is_the_mean_over_words():
    gold, found = np.random.default_rng(0).integers(5, size=(2, 50))
    in_gold, in_found = gold[:, None] == gold, found[:, None] == found
    scores = score_partition(gold.tolist(), found.tolist())
    assert scores.precision == pytest.approx(((in_gold & in_found).sum(1) / in_found.sum(1)).mean())
    assert scores.recall == pytest.approx(((in_gold & in_found).sum(1) / in_gold.sum(1)).mean())


def test_adjusted_rand_is_one_for_agreement_and_known_for_a_split():
    assert score_partition("abc", "xyz").adjusted_rand == score_partition("aab", "xxy").adjusted_rand == 1
    assert score_partition("aabb", "xxyz").adjusted_rand == pytest.approx(4 / 7)


def test_a_correction_is_a_move_or_a_merge():
    assert count_corrections("aaabb", "xxxxx") == 2
    assert count_corrections("aaaaa", "xxxyy") == 1


def test_probabilities_are_scored_by_rank_and_by_bin():
    assert average_precision([1, 0, 1, 0], [0.9, 0.8, 0.3, 0.1]) == pytest.approx((1 + 2 / 3) / 2)
    assert average_precision([1, 0], [0.5, 0.5]) == 0.5
    assert average_precision([0, 0], [0.5, 0.5]) is None
    assert calibration_error([1, 0, 0, 0], [0.95, 1.0, 0.05, 0.05]) == pytest.approx((0.475 + 0.05) / 2)


def test_a_run_is_scored_only_on_judged_words_of_concepts_where_it_saw_none():
    hand = [("A", "hand", "h a n d", "1"), ("B", "hand", "h a n t", "2"), ("C", "hand", "h a n t")]
    dog = [("A", "dog", "h u n d", "3"), ("B", "dog", "h u n t", "3")]
    gold = gold_sets(listed(*hand, *dog))
    assert compare(detect(listed(*hand, *dog), Settings("sca")), gold) is None

    earlier = detect(listed(*(row[:3] for row in hand), *dog), Settings("sca"))
    found = compare(earlier, gold)
    assert (found.words, found.concepts, found.scores.precision) == (2, 1, 0.5)
    assert [(one.concept, one.corrections) for one in found.differences] == [("hand", 1)]
    assert threshold_curve(earlier, gold, [0.5])[0.5] == found.scores


def test_words_judged_by_morpheme_are_cognate_where_all_their_morphemes_are():
    wordlist = listed(*((language, "c", "t a + k u") for language in "ABC"))
    wordlist.judgments = [Judgment(form, "ta", (0, 1)) for form in "123"]
    wordlist.judgments += [Judgment("1", "ku", (3, 4)), Judgment("2", "ku", (3, 4)), Judgment("3", "other", (3, 4))]
    gold = gold_sets(wordlist)
    assert gold["1", ()] == gold["2", ()] != gold["3", ()]
