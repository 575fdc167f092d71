import re
from dataclasses import replace
from html import unescape

from django.utils.html import strip_tags

from annotation.access.models import Role
from annotation.history.editing import editing
from annotation.review import judging, marks
from annotation.review.models import CognateSet, Judgment
from annotation.wordlists import concepts, words
from annotation.wordlists.models import Layer
from tests import site


def text_of(response):
    assert response.status_code == 200
    return re.sub(r"\s+", " ", unescape(strip_tags(response.text)))


def move(scope, language, to):
    board = site.board_of(scope, "dog")
    target = board.group_of[board.row(site.key_of(board, to))]
    judging.move(scope, site.seen(board), [site.key_of(board, language)], target.letter)


def test_the_history_says_who_changed_what_from_what_to_what(judged, signed_in):
    colleague = site.add_member(judged, "colleague", Role.ANNOTATOR)
    form = judged.dataset.forms.get(text="kane")
    words.correct_form(colleague, form.pk, None, text="kanɛ", note="<b>open</b> vowel")
    move(judged, "Italian", to="Spanish")

    for url in (
        judged.url("history"),
        judged.url("history-word", form.pk),
        judged.url("history-concept", form.concept_id),
    ):
        text = text_of(signed_in.get(url))
        assert "Corrected Italian kane in “dog” colleague" in text
        assert "Italian kanɛ ‘dog’ Form kane → kanɛ" in text
        assert "Note on the word none → <b>open</b> vowel" in text
        assert "Moved set 5 hʊnt → set 6" in text
    assert "Moved" not in text_of(signed_in.get(judged.url("history", author=colleague.user.pk)))
    assert "No edits since" in text_of(signed_in.get(judged.url("history-word", form.pk + 1)))


def test_a_sets_history_follows_a_word_only_while_it_was_a_member(judged, signed_in):
    def annotate(note):
        board = site.board_of(judged, "dog")
        key = site.key_of(board, "Italian")
        marks.annotate_word(judged, site.seen(board), key, note=note, sources=[], loan=False, loan_source="")

    annotate("first thought")
    move(judged, "Italian", to="Spanish")
    annotate("second thought")
    old, new = (text_of(signed_in.get(judged.url("history-set", s.pk))) for s in judged.layer.sets.order_by("pk")[4:6])
    assert "none → first thought" in old and "second thought" not in old
    assert "none → first thought" not in new and "second thought" in new
    assert "Moved" in old and "Moved" in new


def test_no_history_page_shows_a_row_of_a_sealed_layer(judged, signed_in):
    coder = site.add_member(judged, "coder", Role.ANNOTATOR)
    layer = Layer.objects.create(dataset=judged.dataset, kind=Layer.Kind.BLIND, owner=coder.user, sealed=True)
    form = judged.dataset.forms.get(text="kane")
    with editing(replace(coder, layer=layer), "move", "A secret") as draft:
        (hidden,) = draft.create([CognateSet(layer=layer, proto_form="*secret")])
        draft.create([Judgment(layer=layer, form=form, cognate_set=hidden, span="0 1", note="secret")])
    words.correct_form(judged, form.pk, None, segments=["ə", "k", "e", "n"])
    assert len(judged.dataset.edits.get(number=2).changes) == 2

    for url in (
        judged.url("history"),
        judged.url("history-edit", 2),
        judged.url("history-word", form.pk),
        judged.url("history-concept", form.concept_id),
        judged.url("history-restore", "dataset", judged.dataset.pk, 0, seen=2),
    ):
        text = text_of(signed_in.get(url))
        assert "ə k e n" in text
        assert not re.search("secret|Morpheme|stale|coder", text)
    assert signed_in.get(judged.url("history-edit", 1)).status_code == 404
    assert signed_in.get(judged.url("history-set", hidden.pk)).status_code == 404


def test_one_edit_is_undone_from_the_middle_of_the_history_and_only_once(judged, signed_in):
    move(judged, "Italian", to="Spanish")
    concepts.add_concept(judged, "moon")
    assert signed_in.post(judged.url("history-undo", 1)).status_code == 204
    assert Judgment.objects.get(form__text="kane").cognate_set.identifier == "5"
    assert judged.dataset.concepts.filter(name="moon").exists()
    assert "undone by edit 3" in text_of(signed_in.get(judged.url("history")))
    assert signed_in.post(judged.url("history-undo", 1)).status_code == 409


def test_a_removed_concept_comes_back_from_its_history_after_a_preview(judged, signed_in):
    dog = judged.dataset.concepts.get(name="dog")
    before = site.sets_on(site.board_of(judged, "dog"))
    concepts.remove_concept(judged, dog.pk, None)
    assert "Concept removed" in text_of(signed_in.get(judged.url("history-concept", dog.pk)))

    outdated, url = (judged.url("history-restore", "concept", dog.pk, 0, seen=seen) for seen in (0, 1))
    assert signed_in.post(outdated).status_code == 409
    assert "Word added" in text_of(signed_in.get(url))
    assert not judged.dataset.concepts.filter(name="dog").exists()
    assert signed_in.post(url).status_code == 204
    assert site.sets_on(site.board_of(judged, "dog")) == before
