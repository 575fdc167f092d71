import pytest
from django.core.exceptions import PermissionDenied

from annotation.access.models import Role
from annotation.exchange.updates import Judgments
from annotation.history.undo import undo_last
from annotation.wordlists.models import Layer
from annotation.wordlists.store import load_wordlist
from annotation.wordlists.words import correct_form, remove_form
from tests.annotation.exchange.files import added, imported
from tests.engine.formats.samples import partition, words
from tests.site import add_member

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


def test_differences_that_are_out_of_date_are_not_applied(first):
    correct_form(first, first.dataset.forms.get(text="api").pk, None, text="apu")
    assert "have changed since" in added(first, NEWER, words_revision=0).error
    assert first.dataset.forms.count() == 4


def test_only_a_curator_adds_a_file(first):
    with pytest.raises(PermissionDenied):
        added(add_member(first, "annotator", Role.ANNOTATOR), NEWER)
