from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.cognates.agreement import score_agreement

WORDS = st.lists(st.tuples(st.integers(0, 2), st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=20)


def kappa_pair_by_pair(words):
    answers = [(a[1] == b[1], a[2] == b[2]) for a, b in combinations(words, 2) if a[0] == b[0]]
    if all(first == second for first, second in answers):
        return 1
    observed = sum(first == second for first, second in answers) / len(answers)
    first_yes, second_yes = (sum(column) / len(answers) for column in zip(*answers, strict=True))
    by_chance = first_yes * second_yes + (1 - first_yes) * (1 - second_yes)
    return (observed - by_chance) / (1 - by_chance)


@given(WORDS)
def test_kappa_is_cohens_over_the_pairs_within_each_concept(words):
    assert score_agreement(*zip(*words, strict=True)).kappa == pytest.approx(kappa_pair_by_pair(words))


@given(WORDS)
def test_for_one_concept_kappa_is_the_adjusted_rand_index_whoever_comes_first(words):
    _, first, second = zip(*words, strict=True)
    scores, swapped = (score_agreement([0] * len(words), *people) for people in ((first, second), (second, first)))
    assert scores.kappa == pytest.approx(scores.adjusted_rand)
    assert (scores.b_cubed, scores.kappa) == pytest.approx((swapped.b_cubed, swapped.kappa))
