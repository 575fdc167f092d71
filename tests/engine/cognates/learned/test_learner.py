from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.cognates.detect import detect
from engine.cognates.learned import learner
from engine.cognates.learned.learner import Learner
from engine.cognates.learned.network import SHIPPED, Weights, shipped_weights
from engine.cognates.pairs import same_label, square
from engine.cognates.settings import Settings
from engine.errors import InputError
from engine.wordlist import Concept, Form, Judgment, Language, Wordlist
from tests.engine.cognates.learned.family import CHANGES, f_score, family, reviewed


def words(*rows):
    forms = [
        Form(str(at), language, concept, text, tuple(text.split())) for at, (language, concept, text) in enumerate(rows)
    ]
    return Wordlist([Language(name, name) for name in "ABCD"], [Concept(name, name) for name in "xyz"], forms)


def assert_same(one, other):
    assert one.keys() == other.keys()
    for name in one:
        assert np.array_equal(one[name].probabilities, other[name].probabilities)
        assert np.array_equal(one[name].groups, other[name].groups)


def test_the_default_finds_the_sets_of_a_regular_family():
    wordlist = family()
    detection = detect(reviewed(wordlist, 0))
    assert detection.settings.method == "learned"
    assert f_score(wordlist, detection) > 0.95


def test_a_correspondence_counts_once_it_recurs():
    odd = {"p": "h", "t": "k", "k": "ʔ", "m": "b", "n": "l", "s": "t"}
    probe = [Form("a", "L0", "probe", "", tuple("tapin")), Form("b", "L1", "probe", "", tuple("kahil"))]
    found = []
    for changes in ([{}, odd, {}], [{}, {}, {}]):
        wordlist = reviewed(family(150, changes, length=7), 0)
        wordlist.concepts.append(Concept("probe", "probe"))
        wordlist.forms += probe
        found.append(detect(wordlist).concepts["probe"].probabilities[0])
    assert found[0] > 0.5 > found[1]


def test_reviewed_concepts_teach_how_the_team_splits():
    wordlist = family(suffix_splits=True)
    before, after = (f_score(wordlist, detect(reviewed(wordlist, count)), since=30) for count in (0, 30))
    assert after > before + 0.05


def test_proposing_again_gives_what_a_full_run_gives():
    wordlist = family()
    kept = Learner(reviewed(wordlist, 3), threads=1)
    kept.propose(reviewed(wordlist, 3))
    wanted = ["C2", "C20", "C59"]
    full = detect(reviewed(wordlist, 10), threads=3).concepts
    assert_same(kept.propose(reviewed(wordlist, 10), wanted).concepts, {name: full[name] for name in wanted})


def test_a_concepts_probabilities_have_not_seen_its_own_judgments():
    wordlist = family()
    lumped = [replace(one, cognate_set="all") if one.form.startswith("7-") else one for one in wordlist.judgments]
    before, after = detect(wordlist).concepts, detect(replace(wordlist, judgments=lumped)).concepts
    assert np.array_equal(before["C7"].probabilities, after["C7"].probabilities)
    assert not np.array_equal(before["C8"].probabilities, after["C8"].probabilities)
    assert set(after["C7"].groups) == {0}


@pytest.mark.parametrize("reason", ["told not to", "loans"])
def test_nothing_is_learnt_from(reason):
    wordlist = family()
    unjudged = detect(reviewed(wordlist, 0)).concepts
    if reason == "loans":
        wordlist.forms = [replace(form, loan=True) for form in wordlist.forms]
    found = detect(wordlist, Settings(use_judgments=reason == "loans")).concepts
    assert all(np.array_equal(found[name].probabilities, unjudged[name].probabilities) for name in found)


def test_a_language_added_later_is_placed_into_the_judged_sets():
    wordlist = family()
    truth, newest = wordlist.word_sets(), f"-{len(CHANGES) - 1}"
    older = replace(wordlist, judgments=[one for one in wordlist.judgments if not one.form.endswith(newest)])
    known = {one.cognate_set for one in older.judgments}
    right = [
        one.anchors.get(int(one.groups[-1])) == (truth[one.forms[-1]][0] if truth[one.forms[-1]][0] in known else None)
        for one in detect(older).concepts.values()
    ]
    assert np.mean(right) > 0.93


def test_morphemes_are_grouped_across_their_places_in_the_word():
    wordlist = words(("A", "x", "t a n + m i l"), ("B", "x", "m i l + t a n"), ("C", "x", "t a n + t a n"))
    proposal = detect(wordlist, Settings(morphemes=True)).concepts["x"]
    assert proposal.groups[:4].tolist() == [0, 1, 1, 0]
    assert proposal.groups[4] != proposal.groups[5]
    assert square(proposal.probabilities, 6)[4, 5] == 0


def test_words_without_a_known_sound_join_only_their_like():
    wordlist = words(("A", "x", "水"), ("B", "x", "水"), ("C", "x", "火"), ("D", "x", ""), ("D", "x", ""))
    assert detect(wordlist).concepts["x"].groups.tolist() == [0, 0, 1, 2, 3]


def test_a_list_too_long_for_memory_is_refused(monkeypatch):
    monkeypatch.setattr(learner, "MAX_PAIRS", 100)
    with pytest.raises(InputError, match="900 pairs"):
        detect(family())


SEGMENTS = st.sampled_from(["t", "a", "ai", "ŋ", "+", "⁵⁵", "水", "?", "á/a", "ˈ"])
ROWS = st.tuples(st.sampled_from("ABC"), st.sampled_from("xy"), st.lists(SEGMENTS, max_size=70).map(" ".join))


@pytest.mark.filterwarnings("error")
@settings(max_examples=40)
@given(st.lists(ROWS, max_size=9), st.lists(st.sampled_from("pq"), max_size=9), st.booleans())
def test_any_words_get_probabilities_and_keep_their_judgments(rows, labels, morphemes):
    wordlist = words(*rows)
    wordlist.judgments = [Judgment(form.id, label) for form, label in zip(wordlist.forms, labels, strict=False)]
    for proposal in detect(wordlist, Settings(morphemes=morphemes)).concepts.values():
        assert len(proposal.probabilities) == len(same_label(proposal.groups))
        assert all(0 <= chance <= 1 for chance in (*proposal.probabilities, *proposal.certainty))
        for form, group in zip(proposal.forms, proposal.groups.tolist(), strict=True):
            if not morphemes and int(form) < len(labels):
                assert proposal.anchors[group] == labels[int(form)]


def test_the_weights_are_small_and_survive_saving(tmp_path):
    assert SHIPPED.stat().st_size < 200_000
    shipped_weights().save(tmp_path / "weights.npz")
    wordlist = reviewed(family(10), 0)
    loaded = Learner(wordlist, weights=Weights.load(tmp_path / "weights.npz"))
    assert_same(loaded.propose(wordlist).concepts, detect(wordlist).concepts)
