"""A concept counts as reviewed only once nothing is left to judge, and shows the proposal that was worked on."""

from dataclasses import replace

import pytest

from annotation.errors import Conflict
from annotation.history.undo import redo_last, undo_edit, undo_last
from annotation.jobs.attempt import claim
from annotation.review import judging, marks, morphemes
from annotation.review.board import Board
from annotation.review.queue import certain_concepts
from annotation.wordlists import words
from engine.cognates.settings import Settings
from engine.errors import InputError
from tests import site
from tests.site import board_of, finish_jobs, key_of, propose, seen, sets_on
from tests.team import GERMANIC, judge


@pytest.fixture
def compounds(user):
    """Each word for ‘hand’ has a suffix. Both levels have proposals, and those for words were asked for last."""
    wordlist = site.small_wordlist()
    wordlist.forms = [
        replace(form, segments=(*form.segments, "+", "k", "i")) if form.concept == "hand" else form
        for form in wordlist.forms
    ]
    scope = site.make_dataset(user, wordlist)
    propose(scope, Settings(morphemes=True))
    propose(scope)
    return scope


def by_morpheme(scope):
    return board_of(scope, "hand", morphemes=True)


def test_a_concept_with_some_morphemes_judged_is_not_accepted_as_words(compounds):
    board = by_morpheme(compounds)
    judging.confirm(compounds, seen(board), board.group_of[board.row(key_of(board, "German"))].letter)
    with pytest.raises(InputError, match="partly judged by morphemes"):
        judging.accept(compounds, seen(board_of(compounds, "hand")))
    with pytest.raises(InputError, match="partly judged by morphemes"):
        judging.accept_in_bulk(compounds, [seen(board_of(compounds, "hand"))])
    assert "hand" not in [entry.name for entry in certain_concepts(compounds, 0, morphemes=False)]
    judging.accept(compounds, seen(by_morpheme(compounds)))
    assert (by_morpheme(compounds).sheet.status, by_morpheme(compounds).unjudged) == ("reviewed", 0)


@pytest.mark.parametrize("derived", [False, True])
def test_a_new_boundary_reopens_a_concept_that_was_reviewed_by_morphemes(compounds, derived):
    judging.accept(compounds, seen(by_morpheme(compounds)))
    if derived:
        assert morphemes.derive_word_sets(
            compounds, seen(board_of(compounds, "hand")), strict=True
        )  # from the view of words
    board = by_morpheme(compounds)
    morphemes.toggle_boundary(compounds, seen(board), key_of(board, "German"), 2)
    opened = Board(compounds, board.concept.pk, None)
    assert (opened.sheet.status, opened.morphemes, opened.unjudged) == ("open", True, 1)


def test_concepts_open_at_the_level_that_was_asked_for_whichever_learned_last(compounds):
    two = board_of(compounds, "two").concept.pk
    judging.accept(compounds, seen(board_of(compounds, "dog")))
    finish_jobs()
    assert not Board(compounds, two, None).morphemes
    propose(compounds, Settings(morphemes=True))
    judging.accept(compounds, seen(board_of(compounds, "water")))
    for job in compounds.dataset.jobs.filter(state="queued").order_by("-pk"):
        claim(job.pk).run()
        assert Board(compounds, two, None).morphemes


def test_a_loan_needs_no_set_until_it_is_none(scope):
    judge(scope, "dog", GERMANIC, "Italian", accept=False)
    board = board_of(scope, "dog")
    marks.toggle_loan(scope, seen(board), [key_of(board, "Spanish")])
    judging.accept(scope, seen(board_of(scope, "dog")))
    assert board_of(scope, "dog").sheet.status == "reviewed"
    marks.toggle_loan(scope, seen(board_of(scope, "dog")), [key_of(board, "Spanish")])
    assert board_of(scope, "dog").sheet.status == "open"


def test_undo_and_redo_bring_back_the_proposal_that_was_seen_though_the_machine_has_learned(scope):
    propose(scope)
    on_screen = board_of(scope, "dog")
    judging.accept(scope, seen(board_of(scope, "hand")))
    finish_jobs()
    assert board_of(scope, "dog").proposal != on_screen.proposal
    judging.accept(scope, seen(on_screen))
    for step in (undo_last, redo_last, undo_last):
        step(scope)
        finish_jobs()
        board = board_of(scope, "dog")
        assert (board.proposal, sets_on(board)) == (on_screen.proposal, sets_on(on_screen))


def test_a_reload_keeps_its_proposal_until_someone_asks_for_new_ones(scope, signed_in):
    propose(scope)
    board = board_of(scope, "dog")
    address = scope.url("concept", board.concept.pk, proposal=board.proposal.pk)
    judging.accept(scope, seen(board_of(scope, "hand")))
    finish_jobs()
    assert signed_in.get(address).context["board"].proposal == board.proposal
    run = propose(scope)
    assert signed_in.get(address).context["board"].proposal.run == run


def test_undoing_a_redo_is_refused_if_it_would_take_a_later_note_with_it(scope):
    propose(scope)
    board = board_of(scope, "hand")
    judging.move(scope, seen(board), [key_of(board, "Italian")], "A")
    undo_last(scope)
    redo = redo_last(scope)
    marks.annotate_word(scope, seen(board_of(scope, "hand")), key_of(board, "Italian"), note="Mine")
    with pytest.raises(Conflict, match="has been changed again"):
        undo_edit(scope, redo)
    undo_last(scope)
    assert undo_last(scope).reverts == redo


def test_a_deleted_morpheme_leaves_its_set_and_does_not_spread_over_the_word(compounds):
    judging.accept(compounds, seen(board := by_morpheme(compounds)))
    german = board.row(key_of(board, "German")).form
    words.correct_form(compounds, german.pk, None, segments=["k", "i"])
    assert list(compounds.layer.judgments.filter(form=german).values_list("span", flat=True)) == ["0 1"]
    assert "a deleted morpheme leaves set" in compounds.dataset.edits.latest("number").summary
    undo_last(compounds)
    assert compounds.layer.judgments.filter(form=german).count() == 2


def test_a_set_says_how_many_members_the_view_has_no_row_for(compounds, signed_in):
    judge(compounds, "hand", "German", accept=False)
    judging.accept(compounds, seen(board := by_morpheme(compounds)))
    page = signed_in.get(compounds.url("concept", board.concept.pk, view="words"))
    assert page.text.count(" more under ") == page.text.count("· 4 more under Morphemes") == 1  # the Germanic suffixes
