import numpy as np

from engine.cognates.certainty import assess
from engine.cognates.pairs import upper_triangle
from engine.cognates.partitions.tapered import tapered_clusters


def two_sets(sizes, between):
    groups = np.repeat([0, 1], sizes).astype(np.int32)
    table = np.where(groups[:, None] == groups, 0.98, between).astype(np.float32)
    return table[upper_triangle(len(groups))], groups


def test_clear_sets_are_certain():
    certainty, corrections = assess(*two_sets([8, 4], 0.01), np.zeros(12, dtype=bool))
    assert certainty.min() > 0.9
    assert corrections < 0.5


def test_a_likely_merge_casts_doubt_on_the_smaller_set_and_costs_one_correction_at_most():
    certainty, corrections = assess(*two_sets([12, 6], 0.45), np.zeros(18, dtype=bool))
    assert certainty[12:].max() < 0.8 < certainty[:12].min()
    assert corrections < (1 - certainty).sum() / 2


def test_judged_words_are_certain():
    probabilities, groups = two_sets([3, 1], 0.45)
    certainty, _ = assess(probabilities, groups, groups == 0)
    assert certainty[:3].tolist() == [1, 1, 1]
    assert certainty[3] < 0.8


def test_a_doubtful_link_joins_one_word_to_a_set_but_not_two_large_sets():
    for sizes, expected in (([10, 1], 1), ([10, 10], 2)):
        probabilities, groups = two_sets(sizes, 0.45)
        assert len(set(tapered_clusters(1 - probabilities, len(groups), 0.6))) == expected
