import pytest
from django.core.exceptions import PermissionDenied

from annotation.access.models import Role
from annotation.exchange.exports import export
from annotation.exchange.updates import Judgments
from annotation.history.undo import undo_last
from annotation.review.morphemes import toggle_boundary
from annotation.wordlists.concepts import correct_concept, remove_concept
from annotation.wordlists.languages import correct_language, remove_language
from annotation.wordlists.models import Layer
from annotation.wordlists.store import load_wordlist
from annotation.wordlists.words import correct_form, remove_form
from tests.annotation.exchange.files import added, imported, uploaded
from tests.engine.formats.samples import partition, words
from tests.site import add_member, board_of, finish_jobs, key_of, seen

FIRST = "Concept,Up,Up cognate,Coast,Coast cognate\nfire,api,1,afi,1\nnet,dala,1,kupe,2\n"
NEWER = (
    "Concept,Up,Up cognate,Coast,Coast cognate,Isle,Isle cognate\n"
    "fire,api,1,afi,2,ai,2\nnet,daːla,1,,,dara,1\nsun,ra,1,la,1,,\n"
)
SETS = [["afi", "api"], ["daːla"], ["kupe"]]


@pytest.fixture
def first(user):
    return imported(user, FIRST)


def test_a_newer_file_adds_and_corrects_and_its_judgments_become_a_layer(first):
    assert added(first, NEWER).state == "done"
    team = load_wordlist(first.layer)
    assert [text for _, _, text in words(team)] == ["api", "afi", "daːla", "kupe", "ai", "dara", "ra", "la"]
    assert partition(team) == SETS
    theirs = load_wordlist(first.layers.get(kind=Layer.Kind.IMPORTED))
    assert partition(theirs) == [["afi", "ai"], ["api"], ["dara", "daːla"], ["la", "ra"]]


def test_its_judgments_can_fill_in_but_never_overwrite(first):
    added(first, NEWER, judgments=Judgments.CONTINUE)
    assert partition(load_wordlist(first.layer)) == [["afi", "ai", "api"], ["dara", "daːla"], ["kupe"], ["la", "ra"]]


@pytest.mark.parametrize("judgments", Judgments)
def test_an_import_is_undone_and_can_be_made_again(first, judgments):
    before = load_wordlist(first.layer)
    added(first, NEWER, judgments=judgments)
    after = load_wordlist(first.layer)
    undo_last(first)
    assert (load_wordlist(first.layer), first.layers.count()) == (before, 1)
    assert added(first, NEWER, judgments=judgments).state == "done"
    again = load_wordlist(first.layer)
    assert (words(again), partition(again)) == (words(after), partition(after))


def test_an_older_file_does_not_take_back_what_was_corrected_here(first):
    correct_form(first, first.dataset.forms.get(text="api").pk, None, text="lom")
    remove_form(first, first.dataset.forms.get(text="kupe").pk, None)
    job = added(first, FIRST, judgments=Judgments.IGNORE)
    assert (job.state, job.result["edit"]) == ("done", None)
    assert [form.text for form in load_wordlist(first.layer).forms] == ["lom", "afi", "dala"]


def test_an_older_file_does_not_take_back_segments_notes_or_names(judged):
    form, language, concept = (
        judged.dataset.forms.first(),
        judged.dataset.languages.first(),
        judged.dataset.concepts.first(),
    )
    correct_form(judged, form.pk, None, note="unsure")
    correct_language(judged, language.pk, None, name="Anglish")
    correct_concept(judged, concept.pk, None, name="molar")
    older = export(judged, "cldf").content
    correct_form(judged, form.pk, None, segments=["t", "u", "θ"], note="")
    board = board_of(judged, "hand")
    toggle_boundary(judged, seen(board), key_of(board, "German"), 3)
    correct_language(judged, language.pk, None, name="Modern English")
    correct_concept(judged, concept.pk, None, name="incisor")
    job = added(judged, older, judgments=Judgments.IGNORE)
    assert (job.state, job.result["edit"]) == ("done", None)


def test_a_removed_language_or_concept_comes_back_only_when_asked_for(first, signed_in):
    correct_form(first, first.dataset.forms.get(text="afi").pk, None, text="aɸi")
    remove_language(first, first.dataset.languages.get(name="Coast").pk, None)
    remove_concept(first, first.dataset.concepts.get(name="net").pk, None)
    address = first.url("update-preview", uploaded(first.user, FIRST, first.dataset).pk)
    assert "<strong>Removed here, but still in the file:</strong> Coast, “net”." in signed_in.get(address).text
    assert added(first, FIRST, judgments=Judgments.CONTINUE).result["edit"] is None
    assert "New languages:</strong> Coast" in signed_in.post(address, {"add_removed": "on"}).text
    signed_in.post(address, {"add_removed": "on", "import": ""})
    finish_jobs()
    assert [form.text for form in load_wordlist(first.layer).forms] == ["api", "afi", "dala", "kupe"]


def test_a_word_whose_import_was_undone_can_be_imported_again_though_it_was_corrected(first):
    added(first, NEWER)
    correct_form(first, first.dataset.forms.get(text="ra").pk, None, text="raː")
    undo_last(first)
    undo_last(first)
    added(first, NEWER)
    assert first.dataset.forms.filter(text="ra").exists()


def test_differences_that_are_out_of_date_are_not_applied(first):
    correct_form(first, first.dataset.forms.get(text="api").pk, None, text="apu")
    assert "have changed since" in added(first, NEWER, words_revision=0).error
    assert first.dataset.forms.count() == 4


def test_only_a_curator_adds_a_file(first):
    with pytest.raises(PermissionDenied):
        added(add_member(first, "annotator", Role.ANNOTATOR), NEWER)
