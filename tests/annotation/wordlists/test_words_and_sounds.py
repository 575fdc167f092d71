"""A word's form, segments and alignments stay in step, or say that they are not."""

from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection

from annotation.exchange.exports import export
from annotation.exchange.orthography import save_profile
from annotation.wordlists import words
from annotation.wordlists.models import Form
from engine.sounds.profiles import Profile, Rule
from tests.annotation.exchange.files import added, imported
from tests.api import Api
from tests.published import exported_tables, published_dataset

ROMANCE = """ID\tDOCULECT\tCONCEPT\tFORM\tTOKENS\tCOGID
1\tItalian\tnight\tnˈotʃ+e\tn ˈo tʃ + e\t1
2\tItalian\tmoon\tlˈunː+a\tl ˈu nː + a\t2
3\tFrench\tnight\tnuit\tn ɥ i\t1
4\tSpanish\tnight\tnˈoɡi\tn ˈo ɡ i\t1
5\tSpanish\tmoon\tlˈiːn?\tl ˈi n aː ?\t2
"""


@pytest.fixture
def romance(user):
    return imported(user, ROMANCE)


def form(name):
    return Form.objects.get(identifier=name)


def findings(scope, check):
    return [[word["text"] for word in one["words"]] for one in Api(scope).rows(f"checks/{check}/")]


def test_the_dialog_shows_the_segments_that_a_correction_then_gets(romance, signed_in):
    shown = signed_in.get(romance.url("word-segments", word=form("1").pk, text="nˈutʃ+e", segments="n ˈo tʃ + e"))
    words.correct_form(romance, form("1").pk, None, text="nˈutʃ+e")
    assert " ".join(shown.context["segments"]) == form("1").segments == "n ˈu tʃ + e"
    assert findings(romance, "segments") == []


def test_segments_that_cannot_follow_are_kept_and_listed_until_someone_decides(romance, signed_in):
    shown = signed_in.get(romance.url("word-segments", word=form("3").pk, text="nuits", segments="n ɥ i"))
    words.correct_form(romance, form("3").pk, None, text="nuits")
    assert shown.context["kept"] == form("3").segments == "n ɥ i"
    assert findings(romance, "segments") == [["nuits"]]
    assert ">sounds</span>" in signed_in.get(romance.url("concept", form("3").concept_id)).text
    Api(romance).patch(f"forms/{form('3').pk}/", version=form("3").version, stale=False)
    assert findings(romance, "segments") == []


def test_a_form_that_was_edited_in_an_exported_file_takes_its_segments_along_once(romance):
    lines = export(romance, "tsv").content.decode()
    edited = lines.replace("nˈotʃ+e", "nˈutʃ+e").replace("nuit", "nuits")
    for _ in range(2):
        assert added(romance, edited, judgments="ignore").state == "done"
        assert (form("1").segments, form("3").segments) == ("n ˈu tʃ + e", "n ɥ i")
        assert findings(romance, "segments") == [["nuits"]]


def test_a_form_typed_twice_is_listed_whatever_its_segments(romance):
    words.add_form(romance, form("1").language_id, form("1").concept_id, "nˈotʃ+e")
    assert findings(romance, "twice") == [["nˈotʃ+e", "nˈotʃ+e"]]


def test_each_sound_of_a_language_leads_to_as_many_words_as_it_counts(romance, signed_in):
    spanish, api = form("4").language_id, Api(romance)
    inventory = signed_in.get(romance.url("language", spanish)).context["inventory"]
    assert {sound: count for sound, _, count in inventory} == {"n": 2, "i": 2, "o": 1, "ɡ": 1, "l": 1, "aː": 1, "?": 1}
    for _, query, count in inventory:
        assert api.get("search/", q=query, by="sound", language=spanish)["count"] == count


def test_searches_take_what_a_keyboard_types(romance, signed_in):
    assert [word["text"] for word in Api(romance).rows("search/", q="not")] == ["nˈotʃ+e"]
    assert Api(romance).rows("search/", q="ˈnot") == []
    assert [row["link"].name for row in signed_in.get(romance.url("sets", q="Set 2")).context["rows"]] == ["set 2"]
    for typed, sound in (("g", "ɡ"), ("n:", "nː")):
        rows = signed_in.get(romance.url("patterns", sound=typed)).context["rows"]
        assert [sound in pattern.sounds.values() for pattern, _, _ in rows] == [True]


def test_a_spelling_does_not_count_as_sounds_unless_asked(user, signed_in):
    scope = published_dataset(user)
    assert [(one.segments, one.guessed) for one in (form("en-1"), form("en-2"))] == [
        ("f r uː t", False),
        ("b e a m", True),
    ]
    assert "Segments" not in exported_tables(scope)["forms.csv"][3]
    english, german = form("en-1").language_id, form("de-1").language_id

    def sounds(path, **query):
        return {pattern["sounds"].get(str(english)) for pattern in Api(scope).rows(path, **query)}

    for path, query in (("correspondences/", {"left": english, "right": german}), ("patterns/", {})):
        assert "f" in sounds(path, **query)
        assert "b" not in sounds(path, **query)
        assert "b" in sounds(path, sounds="all", **query)
    assert "The sounds of 1 word are only guessed" in signed_in.get(scope.url("patterns")).text
    assert words.add_form(scope, english, form("en-1").concept_id, "think").guessed
    assert not words.add_form(scope, german, form("en-1").concept_id, "oːpst").guessed
    save_profile(scope, english, Profile([Rule("ea", ("iː",))]))
    assert "b" in sounds("patterns/")


def test_words_that_an_earlier_release_segmented_are_marked_as_guessed(user):
    published_dataset(user)
    Form.objects.update(guessed=False)
    import_module("annotation.wordlists.migrations.0004_mark_guessed_segments").mark_guessed(
        apps, connection.schema_editor()
    )
    assert form("en-2").guessed
    assert not Form.objects.filter(guessed=True).exclude(language__name="English").exists()


def test_a_profile_carries_alignments_over_and_announces_the_rest(user, signed_in):
    scope = published_dataset(user)
    german, dutch = form("de-1").language_id, form("nl-1").language_id
    save_profile(scope, german, Profile([Rule("x", ("χ",))]))
    preview = signed_in.post(scope.url("profile-preview", dutch), {"grapheme": "xt", "sounds": "x"})
    assert "1 alignment cannot be carried over" in preview.text
    edit, _ = save_profile(scope, dutch, Profile([Rule("xt", ("x",))]))
    assert edit.summary.endswith("; 1 alignment is now stale")
    assert [row.get("Alignment") for row in exported_tables(scope)["cognates.csv"][:2]] == ["f r u χ t", None]


def test_a_concept_that_was_retyped_beside_the_old_id_is_read_by_its_name(user):
    rows = [
        "DOCULECT\tCONCEPT\tCONCEPT_ID\tFORM",
        "A\tfire\t1\tpa",
        "B\tfire\t1\tba",
        "C\tfire\t1\tfa",
        "A\tsmoke\t2\tku",
    ]
    scope = imported(user, "\n".join(rows))
    added(scope, "\n".join(rows).replace("C\tfire", "C\tsmoke"))
    assert list(scope.dataset.concepts.values_list("name", flat=True)) == ["fire", "smoke"]
    assert sorted(scope.dataset.forms.filter(concept__name="smoke").values_list("text", flat=True)) == ["fa", "ku"]
