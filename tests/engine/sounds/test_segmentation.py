import pytest

from engine.sounds.segmentation import segment
from engine.sounds.unknown import unknown_sounds
from engine.wordlist import Form


@pytest.mark.parametrize(
    ("text", "sounds"),
    [
        ("ˈt͡saːn", "t͡s aː n"),
        ("ad͜ʒːo", "a d͜ʒː o"),
        ("kʷʰaˌlĩːɛ̃", "kʷʰ a l ĩː ɛ̃"),
        ("kaᵐba", "k a ᵐb a"),
        ("ⁿd͡zaˈᵑɡʷa", "ⁿd͡z a ᵑɡʷ a"),
        ("saⁿ", "s aⁿ"),
        ("adⁿa", "a dⁿ a"),
        ("aʰta atʰra", "a ʰt a _ a tʰ r a"),
        ("ˀja", "ˀj a"),
        ("ŋa³⁵lo55mi˥˩", "ŋ a ³⁵ l o 55 m i ˥˩"),
        ("-ka=ti-", "k a + t i"),
        ("*ka.ta (old)", "k a t a"),
        ("[t'a:]", "t' aː"),
        ("*ta ? ~ tai", "t a"),
        ("?a?", "? a ?"),
        ("Baum", "b a u m"),
        ("kaNa", "k a N a"),
        ("a\u0301", "á"),
        ("", ""),
    ],
)
def test_ipa_is_cut_into_sounds(text, sounds):
    assert segment(text) == tuple(sounds.split())


def test_asjp_modifiers_join_the_letters_before_them():
    assert segment('kw~a*7 ndy$Et"', "asjp") == ("kw~", "a*", "7", "_", "ndy$", "E", 't"')


def test_unknown_sounds_are_listed_with_their_words():
    forms = [Form(text, "Up", "fire", text, segment(text)) for text in ("a§a§", "ka³⁵", "§o&")]
    found = unknown_sounds(forms)
    assert [(each.sound, [form.text for form in each.forms]) for each in found] == [
        ("§", ["a§a§", "§o&"]),
        ("&", ["§o&"]),
    ]
    assert found[0].description == "U+00A7 section sign"
