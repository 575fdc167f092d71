import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.sounds.respelling import follow_alignment, is_phonetic, respell
from engine.sounds.segmentation import segment

RELATIVES = [("l", "ˈu", "n", "a"), ("dʒ", "a")]


@pytest.mark.parametrize(
    ("old", "new", "segments", "expected"),
    [
        ("hant", "hand", "h a n t", "h a n d"),
        ("nˈotʃ+e", "nˈutʃ+e", "n ˈo tʃ + e", "n ˈu tʃ + e"),
        ("nˈotʃ+e", "nˈodʒ+e", "n ˈo tʃ + e", "n ˈo dʒ + e"),
        ("tai²¹ka³³", "tai²¹ko³³", "t ai ²¹ + k a ³³", "t ai ²¹ + k o ³³"),
        ("tai²¹ka³³", "stai²¹ka³³", "t ai ²¹ + k a ³³", "s t ai ²¹ + k a ³³"),
        ("mádʒa", "mádʒo", "m á/a dʒ a", "m á/a dʒ o"),
        ("dʒak", "dʒat", "d ʒ a k/q", "d ʒ a t"),
        ("'e'ani", "eani", "e a n i", "e a n i"),
        ("ashes", "ash", "æ ʃ ɪ z", None),
        ("bed", "bead", "b ɛ d", None),
    ],
)
def test_segments_follow_a_spelling_only_if_they_spelt_it_out(old, new, segments, expected):
    own = tuple(segments.split())
    assert respell(old, new, own, segment, [*RELATIVES, own]) == (expected and tuple(expected.split()))


@given(
    st.lists(st.sampled_from(["a", "ai", "t", "ts", "s", "+"]), min_size=1, max_size=6),
    st.text("aits", min_size=1, max_size=8),
)
def test_followed_segments_spell_the_new_word(segments, text):
    followed = respell("".join(segments).replace("+", ""), text, tuple(segments), segment, [])
    assert followed is None or "".join(followed).replace("+", "") == text


@pytest.mark.parametrize(
    ("new", "expected"), [("d ʒ a", "d - ʒ a"), ("t ʃ o", "t - ʃ o"), ("tʃ a", None), ("ʃ a n", None)]
)
def test_an_alignment_is_carried_over_only_where_the_sounds_map_one_to_one(new, expected):
    assert follow_alignment(["t", "-", "ʃ", "a"], ("t", "ʃ", "a"), tuple(new.split())) == (
        expected and tuple(expected.split())
    )


def test_a_spelling_is_phonetic_if_it_spells_its_segments_out():
    assert is_phonetic([("tʃa", ("tʃ", "a")), ("ˈlu", ("l", "u"))])
    assert not is_phonetic([("think", ("θ", "ɪ", "ŋ", "k")), ("ashes", ("æ", "ʃ", "ɪ", "z")), ("bed", ("b", "e", "d"))])
