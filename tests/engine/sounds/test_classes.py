import pytest

from engine.sounds.classes import ASJP_CLASSES, classify, sound_kind
from engine.sounds.encoding import encode_words
from engine.sounds.prosody import Context


@pytest.mark.parametrize(
    ("segment", "asjp", "kind"),
    [
        ("pʰ", "p", "P"),
        ("ˈkʷ", "k", "K"),
        ("t͡ʃʼ", "C", "K"),
        ("ʈʂʰ", "C", "K"),
        ("dz", "c", "K"),
        ("ⁿd", "d", "T"),
        ("mb", "b", "P"),
        ("š", "S", "S"),
        ("s\u030c", "S", "S"),
        ("ã̀ː", "a", "V"),
        ("ja", "a", "V"),
        ("y/j", "y", "J"),
        ("ʰ", "h", "H"),
        ("ш", "S", "S"),
        ("⁵⁵", "", "1"),
        ("˧˥", "", "1"),
        ("L/⁵⁵", "", "1"),
        ("+", "", "+"),
        ("水", "", "0"),
        ("", "", "0"),
    ],
)
def test_a_segment_is_classed_by_its_main_sound(segment, asjp, kind):
    assert (classify(segment).asjp, sound_kind(segment)) == (asjp, kind)


def test_tones_are_classed_by_their_shape():
    level, other_level, rising, falling = (classify(tone).sca for tone in ("⁵⁵", "44", "¹³", "˥˩"))
    assert level == other_level
    assert len({level, rising, falling}) == 3


def test_every_asjp_symbol_stands_for_itself():
    assert [classify(symbol, "asjp").asjp for symbol in ASJP_CLASSES] == list(ASJP_CLASSES)


def test_a_word_is_encoded_alike_from_ipa_and_from_asjp_code():
    ipa = encode_words([["tʃ", "ə", "ŋ", "j", "a", "ʔ", "kʰ", "ɲ"]])
    asjp = encode_words([["C", "3", "N", "y", "a", "7", "kh~", "5"]], "asjp")
    assert ipa.sca.symbols.tolist() == asjp.sca.symbols.tolist()
    assert ipa.asjp.symbols.tolist() == asjp.asjp.symbols.tolist()


def test_prosody_begins_again_with_each_morpheme_and_word():
    words = encode_words([["p", "l", "a", "n", "t", "a", "+", "o", "k", "⁵⁵"], [], ["m", "a"]])
    assert " ".join(Context(context).name for context in words.contexts) == (
        "INITIAL RISING FIRST_VOWEL FALLING RISING FINAL_VOWEL BOUNDARY FIRST_VOWEL FINAL TONE INITIAL FIRST_VOWEL"
    )
