import pytest

from engine.cognates.detect import detect
from engine.cognates.judged import judged_sets
from engine.cognates.second_opinion import second_opinion
from tests.engine.cognates.learned.family import family

WORDLIST = family()
JUDGED = judged_sets(WORDLIST)


@pytest.fixture(scope="module")
def proposals():
    return detect(WORDLIST).concepts


def a_word_of_a_set_of(size):
    names = list(JUDGED.values())
    return next(item for item, name in JUDGED.items() if names.count(name) == size)


def neighbouring_set(item):
    concept = item[0].split("-")[0]
    return next(name for name in JUDGED.values() if name.startswith(f"{concept}/") and name != JUDGED[item])


def test_a_slip_made_after_the_run_comes_first_with_its_true_set(proposals):
    item = a_word_of_a_set_of(4)
    [first] = second_opinion(proposals, JUDGED | {item: neighbouring_set(item)}, limit=1)
    assert (first.form, first.better_set) == (item[0], JUDGED[item])
    assert first.fit < 0.2 < 0.8 < first.better_fit


def test_a_word_left_alone_is_offered_its_set(proposals):
    item = a_word_of_a_set_of(4)
    first = second_opinion(proposals, JUDGED | {item: "its own"})[0]
    assert (first.form, first.fit, first.better_set) == (item[0], None, JUDGED[item])


def test_a_stranger_in_a_set_is_told_to_stand_alone(proposals):
    item = a_word_of_a_set_of(1)
    doubts = {doubt.form: doubt for doubt in second_opinion(proposals, JUDGED | {item: neighbouring_set(item)})}
    assert doubts[item[0]].better_set is None


def test_unjudged_words_are_not_doubted(proposals):
    assert second_opinion(proposals, {}) == []
    assert second_opinion(proposals, {("0-0", ()): "alone"}) == []
