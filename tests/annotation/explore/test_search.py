import pytest

from annotation.explore.search import Query, find_words
from annotation.wordlists import words
from annotation.wordlists.models import Form as StoredForm
from engine.wordlist import Concept, Form, Language, Wordlist
from tests import site

WORDS = [
    ("Ёлка", "j o l k a", "Fir tree"),
    ("ΟΔΌΣ", "o ð o s", "road"),
    ("Straße", "ʃ t r aː s ə", "road"),
    ("été", "e t e", "ÉTÉ (season)"),
    ("ete", "ˈe + t e", "ÉTÉ (season)"),
    ("tʰaɡ", "tʰ a ɡ", "day"),
    ("50%_a.", "t͡s a/ɑ", "day"),
]


@pytest.fixture
def scope(user):
    forms = [Form(str(n), "L", gloss, text, tuple(sounds.split())) for n, (text, sounds, gloss) in enumerate(WORDS)]
    concepts = [Concept(gloss, gloss) for gloss in dict.fromkeys(form.concept for form in forms)]
    return site.make_dataset(user, Wordlist([Language("L", "L")], concepts, forms))


def found(scope, text, by="spelling"):
    return " ".join(StoredForm.objects.get(pk=pk).text for pk in find_words(scope, Query(text, by)))


def test_spelling_ignores_case_and_also_accents_unless_some_are_typed(scope):
    expected = {
        "елк": "Ёлка",
        "ёЛК": "Ёлка",
        "οδος": "ΟΔΌΣ",
        "STRASSE": "Straße",
        "ETE": "été ete",
        "ÉT": "été",
        "e\u0301t": "été",
        "thag": "tʰaɡ",
        "%_": "50%_a.",
        ".": "50%_a.",
        "#t": "tʰaɡ",
        "te#": "été ete",
        "#et#": "",
        "(": "",
        "\0": "",
    }
    assert {text: found(scope, text) for text in expected} == expected


def test_sounds_match_whole_segments_with_classes_and_edges(scope):
    expected = {
        "t": "Straße été ete",
        "tʰ": "tʰaɡ",
        "e t": "été ete",
        "lka": "Ёлка",
        "a g #": "tʰaɡ",
        "a:": "Straße",
        "# V C V #": "été ete",
        "#CV?#": "tʰaɡ",
        "ts ɑ": "50%_a.",
        "q": "",
        "[": "",
    }
    assert {text: found(scope, text, "sound") for text in expected} == expected


def test_a_gloss_finds_the_words_of_its_concepts(scope):
    assert found(scope, "ete (s", "gloss") == "été ete"
    assert found(scope, "R", "gloss") == "Ёлка ΟΔΌΣ Straße"


def test_a_search_sees_the_latest_edit(scope):
    assert found(scope, "weg") == ""
    words.correct_form(scope, StoredForm.objects.get(text="Straße").pk, None, text="Weg")
    assert found(scope, "weg") == "Weg"
