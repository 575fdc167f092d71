from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from engine.cognates.comparison import compare
from engine.cognates.detect import detect
from engine.cognates.grouping import regroup
from engine.cognates.judged import gold_sets, judged_sets
from engine.cognates.proposals import with_proposals
from engine.cognates.registry import METHODS, PARTITIONS
from engine.cognates.settings import Settings
from engine.errors import InputError
from engine.sounds.classes import classify
from engine.wordlist import CognateSet, Concept, Judgment, Language
from tests.engine.cognates.families import family, listed, sets_of, unjudged

FAMILY = family()
SOME_OF_EACH = [*((method, None) for method in METHODS), *(("sca", partition) for partition in PARTITIONS)]
ODD_WORDS = [
    *(
        ("A", "odd", word)
        for word in ("", "", "⁵⁵", "+", "+ t a", "t a + + k u", "t a +", "水", "水", "火", "t a " * 90)
    ),
    ("B", "odd", "t a"),
    ("A", "alone", "m u"),
    ("C", "apart", "k i"),
]


def f_score(wordlist, settings):
    return compare(detect(wordlist, replace(settings, use_judgments=False)), gold_sets(wordlist)).scores.f


@pytest.mark.parametrize(
    ("method", "partition"), [pair for pair in product(METHODS, PARTITIONS) if pair[1] != "crp-map"]
)
def test_every_method_finds_clear_cognates_with_every_partition(method, partition):
    assert f_score(FAMILY, Settings(method, partition)) > 0.9


@pytest.mark.parametrize("method", ["turchin", "sca", "lexstat", "pmi", "svm"])
def test_a_list_in_asjp_code_gets_the_sets_that_it_gets_in_ipa(method):
    ipa = unjudged(family(changes={1: {"k": "ʔ", "s": "ʃ"}, 2: {"n": "ŋ", "e": "ə", "w": "j"}}))
    coded = [replace(form, segments=tuple(classify(one).asjp for one in form.segments)) for form in ipa.forms]
    found = detect(replace(ipa, forms=coded, transcription="asjp"), Settings(method)).concepts
    for name, expected in detect(ipa, Settings(method)).concepts.items():
        assert found[name].probabilities.tolist() == expected.probabilities.tolist()


@pytest.mark.parametrize(("method", "partition"), SOME_OF_EACH)
def test_threads_do_not_change_the_result(method, partition):
    one, many = (detect(unjudged(FAMILY), Settings(method, partition, seed=5), threads=count) for count in (1, 3))
    for name, proposal in one.concepts.items():
        assert proposal.groups.tolist() == many.concepts[name].groups.tolist()
        assert proposal.probabilities.tolist() == many.concepts[name].probabilities.tolist()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("morphemes", [False, True])
@pytest.mark.parametrize(("method", "partition"), SOME_OF_EACH)
def test_odd_words_never_stop_a_run(method, partition, morphemes):
    for rows in (ODD_WORDS, ODD_WORDS[:1], ODD_WORDS[:2], ODD_WORDS[-2:], []):
        wordlist = listed(*rows)
        wordlist.languages.append(Language("silent", "silent"))
        wordlist.concepts.append(Concept("empty", "empty"))
        found = detect(wordlist, Settings(method, partition, morphemes=morphemes))
        assert {form for one in found.concepts.values() for form in one.forms} == {form.id for form in wordlist.forms}
        for proposal in found.concepts.values():
            for shares in (proposal.probabilities, proposal.certainty):
                assert ((shares >= 0) & (shares <= 1)).all()


@pytest.mark.parametrize("method", METHODS)
def test_words_without_known_sounds_are_joined_only_when_they_are_written_alike(method):
    found = detect(listed(*zip("ABCDEF", "cccccc", ("水", "水", "火", "", "", "t a"), strict=True)), Settings(method))
    assert sets_of(found.concepts["c"]) == {frozenset(ids) for ids in ("12", "3", "4", "5", "6")}


def test_a_word_without_segments_is_compared_by_its_text():
    wordlist = listed(("A", "c", "t a n t"), ("B", "c", ""), ("C", "c", "m u s i"))
    wordlist.forms[1].text = "tand"
    assert sets_of(detect(wordlist, Settings("sca")).concepts["c"]) == {frozenset("12"), frozenset("3")}


@pytest.mark.parametrize(("method", "partition"), SOME_OF_EACH)
def test_no_partition_breaks_a_judgment_however_unlikely(method, partition):
    random = np.random.default_rng(0)
    judgments = [Judgment(form.id, str(random.integers(3))) for form in FAMILY.forms if random.random() < 0.5]
    wordlist = replace(FAMILY, judgments=judgments)
    found, judged = detect(wordlist, Settings(method, partition)), judged_sets(wordlist)
    for detection in (found, regroup(found, 0.05, judged), regroup(found, 1, judged)):
        for proposal in detection.concepts.values():
            assert len(set(proposal.anchors.values())) == len(proposal.anchors)
            for form, group in zip(proposal.forms, proposal.groups, strict=True):
                assert (form, ()) not in judged or proposal.anchors[group] == judged[form, ()]


@pytest.mark.parametrize("partition", PARTITIONS)
def test_new_words_are_placed_in_judged_sets_or_in_new_ones(partition):
    words = [("h a n t", "7"), ("h ɑ n d", "7"), ("m a n o", "8"), ("h a n d",), ("r u k a",), ("r u k ə",)]
    wordlist = listed(*((f"L{number}", "hand", *word) for number, word in enumerate(words)))
    filled = with_proposals(wordlist, detect(wordlist, Settings("sca", partition)))
    assert {one.form: one.cognate_set for one in filled.proposals} == {"4": "7", "5": "9", "6": "9"}
    assert filled.judgments == wordlist.judgments


def test_an_old_run_proposes_nothing_for_words_judged_or_removed_since():
    wordlist = listed(*((language, "hand", "h a n d") for language in "ABCD"))
    found = detect(wordlist, Settings("sca"))
    later = replace(wordlist, forms=wordlist.forms[:3], judgments=[Judgment("1", "1")], sets=[CognateSet("1")])
    assert {one.form: one.cognate_set for one in with_proposals(later, found).proposals} == {"2": "2", "3": "2"}


@pytest.mark.parametrize("partition", PARTITIONS)
def test_morphemes_are_grouped_apart_and_two_of_one_word_never_together(partition):
    words = ("t a k + m u l", "t a k", "s i p + m u l", "t a k + t a k", "t a k", "m u l")
    wordlist = listed(*((f"L{number}", "c", word) for number, word in enumerate(words)))
    groups = detect(wordlist, Settings("sca", partition, morphemes=True)).concepts["c"].groups.tolist()
    assert groups[1] == groups[4] == groups[8]
    assert len({groups[1], groups[3], groups[5], groups[6]}) == 4
    assert partition == "crp" or groups[0] == groups[2] == groups[7]


@pytest.mark.parametrize("partition", ["upgma", "infomap", "mcl", "crp"])
def test_regrouping_gives_what_a_run_at_that_threshold_gives(partition):
    settings = Settings("lexstat", partition, use_judgments=False)
    first, fresh = detect(FAMILY, settings), detect(FAMILY, replace(settings, threshold=0.02))
    again = regroup(first, 0.02)
    assert [sets_of(one) for one in again.concepts.values()] == [sets_of(one) for one in fresh.concepts.values()]
    assert partition == "crp" or any(
        sets_of(one) != sets_of(first.concepts[name]) for name, one in again.concepts.items()
    )


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (Settings(method="magic"), "magic"),
        (Settings(partition="magic"), "infomap"),
        (Settings(threshold=55), "between 0 and 1"),
        (Settings(threshold=float("nan")), "between 0 and 1"),
        (Settings(seed=-1), "seed"),
    ],
)
def test_bad_settings_are_refused_by_name(settings, cause):
    with pytest.raises(InputError, match=cause):
        detect(FAMILY, settings)
