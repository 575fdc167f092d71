import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.access.models import Role
from annotation.errors import Conflict
from annotation.history.undo import undo_edit, undo_last
from annotation.wordlists import concepts, languages, words
from annotation.wordlists.ordering import language_order
from annotation.wordlists.store import load_wordlist
from engine.errors import InputError
from engine.formats import read_bytes, to_bytes
from tests import site


def names(scope):
    return [name for name, _ in language_order(scope.dataset).values()]


def ids(scope, *wanted):
    return [scope.dataset.languages.get(name=name).pk for name in wanted]


@pytest.mark.parametrize(("format_name", "file_name"), [("cldf", "a.zip"), ("tsv", "a.tsv")])
def test_a_new_language_and_concept_take_words_and_are_exported(judged, format_name, file_name):
    danish = languages.add_language(judged, "  Old\tDanish ", "DANI1285", "North")
    moon = concepts.add_concept(judged, "moon", "1313")
    words.add_form(judged, danish.pk, moon.pk, "maːne")
    assert site.sets_on(site.board_of(judged, "moon")) == {"": ["Old Danish"]}

    again = read_bytes(to_bytes(load_wordlist(judged.layer), format_name), file_name).wordlist
    assert (again.languages[-1].name, again.languages[-1].glottocode) == ("Old Danish", "dani1285")
    assert (again.concepts[-1].name, again.forms[-1].text) == ("moon", "maːne")


def test_removing_takes_the_words_along_and_undo_brings_back_their_judgments(judged):
    before = load_wordlist(judged.layer)
    languages.remove_language(judged, *ids(judged, "Dutch"), None)
    concepts.remove_concept(judged, judged.dataset.concepts.get(name="dog").pk, None)
    after = load_wordlist(judged.layer)
    assert (len(after.languages), len(after.concepts), len(after.forms), len(after.judgments)) == (5, 4, 20, 20)
    assert judged.dataset.edits.get(number=1).summary == "Removed the language Dutch and its 5 words"
    undo_last(judged)
    undo_last(judged)
    assert load_wordlist(judged.layer) == before


def test_removing_a_language_takes_no_query_for_each_word(scope):
    def queries(language_id):
        with CaptureQueriesContext(connection) as made:
            languages.remove_language(scope, language_id, None)
        return len(made)

    dutch, german = ids(scope, "Dutch", "German")
    words.add_form(scope, german, scope.dataset.concepts.first().pk, "haʊər")
    assert queries(dutch) == queries(german)


def test_adding_a_language_cannot_be_undone_from_under_its_words(scope):
    danish = languages.add_language(scope, "Danish")
    words.add_form(scope, danish.pk, scope.dataset.concepts.first().pk, "tan")
    with pytest.raises(Conflict, match="without its language"):
        undo_edit(scope, scope.dataset.edits.get(number=1))


@pytest.mark.parametrize(
    ("attempt", "reason"),
    [
        (lambda scope: languages.add_language(scope, " "), "needs a name"),
        (lambda scope: languages.add_language(scope, "German "), "already"),
        (lambda scope: languages.add_language(scope, "Danish", "dan"), "no Glottocode"),
        (lambda scope: languages.correct_language(scope, *ids(scope, "Dutch"), None, name="German"), "already"),
        (lambda scope: languages.arrange_languages(scope, ids(scope, "Dutch", "German")), "each"),
        (lambda scope: concepts.add_concept(scope, "dog"), "already"),
        (lambda scope: concepts.add_concept(scope, "moon", "MOON"), "no Concepticon ID"),
        (lambda scope: words.correct_form(scope, scope.dataset.forms.first().pk, None, segments=["a " * 201]), "200"),
    ],
)
def test_bad_input_is_refused_with_its_cause(scope, attempt, reason):
    with pytest.raises(InputError, match=reason):
        attempt(scope)
    assert not scope.dataset.edits.exists()


def test_a_pasted_null_character_is_dropped_since_postgres_and_archives_refuse_it(scope, signed_in):
    signed_in.post(scope.url("dataset-rename"), {"name": "Ger\0manic"})
    scope.dataset.refresh_from_db()
    assert scope.dataset.name == "Germanic"


def test_a_change_based_on_an_old_state_or_by_a_viewer_is_refused(scope):
    (dutch,) = ids(scope, "Dutch")
    languages.correct_language(scope, dutch, 0, name="Flemish")
    with pytest.raises(Conflict):
        languages.remove_language(scope, dutch, 0)
    with pytest.raises(Conflict):
        languages.arrange_languages(scope, None, {dutch: "West"}, revision=0)
    with pytest.raises(PermissionDenied):
        languages.add_language(site.add_member(scope, "viewer", Role.VIEWER), "Danish")


def test_groups_gather_languages_until_someone_orders_them_and_exports_keep_the_files_order(scope):
    shown = list(language_order(scope.dataset))
    languages.arrange_languages(scope, shown, dict.fromkeys(ids(scope, "English", "Swedish"), "Islands"))
    assert names(scope) == ["English", "Swedish", "German", "Dutch", "Italian", "Spanish"]

    by_hand = ["Swedish", "English", "Spanish", "Italian", "Dutch", "German"]
    languages.arrange_languages(scope, ids(scope, *by_hand))
    assert names(scope) == by_hand
    assert [language.name for language in load_wordlist(scope.layer).languages] == site.LANGUAGES

    languages.add_language(scope, "Faroese", group="Islands")
    assert names(scope)[:3] == ["Swedish", "English", "Faroese"]
    languages.arrange_languages(scope, None)
    assert names(scope)[:4] == ["English", "Swedish", "Faroese", "German"]
