import pytest
from django.core.exceptions import PermissionDenied

from annotation.access.models import Role
from annotation.errors import Conflict
from annotation.history.editing import AlreadyApplied, editing
from annotation.history.undo import redo_last, undo_last
from annotation.review import judging, marks
from annotation.review.board import UNSORTED, Board
from annotation.review.change import BoardChange
from annotation.review.models import CognateSet, Judgment, Sheet, Status
from annotation.review.queue import Filter, queue_of
from annotation.wordlists.languages import add_language, remove_language
from annotation.wordlists.models import Origin
from annotation.wordlists.store import load_wordlist
from annotation.wordlists.words import add_form, remove_form
from engine.errors import InputError
from tests.site import add_member, board_of, key_of, propose, seen, sets_on

GERMANIC, ROMANCE = ["English", "German", "Dutch", "Swedish"], ["Italian", "Spanish"]


def move(scope, concept, language, letter):
    board = board_of(scope, concept)
    return judging.move(scope, seen(board), [key_of(board, language)], letter)


def split(scope, concept, *languages):
    board = board_of(scope, concept)
    return judging.split(scope, seen(board), [key_of(board, language) for language in languages])


def test_a_run_writes_no_judgment(scope):
    propose(scope)
    assert sets_on(board_of(scope, "hand")) == {"A": GERMANIC, "B": ROMANCE}
    assert not Judgment.all_objects.exists()


def test_accepting_signs_the_proposal_that_was_on_screen_though_a_newer_one_exists(scope):
    propose(scope)
    board = board_of(scope, "hand")
    propose(scope)
    judging.accept(scope, seen(board))
    assert {(one.proposal_id, one.author) for one in Judgment.objects.all()} == {(board.proposal.pk, scope.user)}
    assert board_of(scope, "hand").sheet.status == Status.REVIEWED
    assert sets_on(board_of(scope, "hand")) == sets_on(board)


def test_words_without_a_proposal_are_not_accepted_as_singletons(scope):
    board = board_of(scope, "hand")
    assert [group.key for group in board.groups] == [UNSORTED]
    with pytest.raises(InputError, match="no set yet for 6 words"):
        judging.accept(scope, seen(board))


def test_a_move_judges_the_word_and_its_new_set_and_leaves_the_rest_proposed(scope):
    propose(scope)
    move(scope, "hand", "English", "B")
    board = board_of(scope, "hand")
    assert sets_on(board) == {"A": GERMANIC[1:], "B": ["English", *ROMANCE]}
    assert [len(group.unjudged) for group in board.groups] == [3, 0]


def test_sets_keep_their_letters_through_edits_and_undo(scope):
    propose(scope)
    split(scope, "hand", "English")
    judging.merge(scope, seen(board_of(scope, "hand")), "A", "B")
    assert sets_on(board_of(scope, "hand")) == {"B": GERMANIC[1:] + ROMANCE, "C": ["English"]}
    undo_last(scope)
    assert sets_on(board_of(scope, "hand")) == {"A": GERMANIC[1:], "B": ROMANCE, "C": ["English"]}
    undo_last(scope)
    assert sets_on(board_of(scope, "hand")) == {"A": GERMANIC, "B": ROMANCE}


def test_a_merge_keeps_notes_and_citations_and_leaves_a_pointer(judged):
    Origin.objects.filter(dataset=judged.dataset).update(bibliography="@book{One,\n}\n@book{Two,\n}")
    for letter, name in (("A", "One"), ("B", "Two")):
        board = board_of(judged, "hand")
        marks.describe_set(judged, seen(board), letter, proto_form=f"*{name}", note=name, sources=[f"{name} [3]"])
    judging.merge(judged, seen(board_of(judged, "hand")), "B", "A")
    (group,) = board_of(judged, "hand").groups
    kept = group.cognate_set
    assert (kept.proto_form, kept.note, kept.sources) == ("*One / *Two", "One\nTwo", ["One[3]", "Two[3]"])
    assert CognateSet.all_objects.get(identifier="3").merged_into == kept


def test_a_citation_must_be_in_the_bibliography(judged):
    with pytest.raises(InputError, match="no entry Nobody"):
        marks.describe_set(judged, seen(board_of(judged, "hand")), "A", proto_form="", note="", sources=["Nobody"])


def test_a_linked_set_spans_concepts_and_merges_whole(judged):
    tooth = board_of(judged, "tooth").group("A").cognate_set
    judging.join_set(judged, seen(board_of(judged, "hand")), "B", tooth.pk)
    stale = board_of(judged, "tooth")
    assert len(stale.elsewhere[tooth.pk]) == 2
    judging.merge(judged, seen(board_of(judged, "hand")), "B", "A")
    assert board_of(judged, "tooth").groups[0].cognate_set == board_of(judged, "hand").groups[0].cognate_set
    with pytest.raises(Conflict):
        judging.split(judged, seen(stale), [key_of(stale, "Dutch")])


def test_a_word_may_be_in_two_sets_and_is_one_member_once_they_merge(judged):
    board = board_of(judged, "hand")
    judging.also_put(judged, seen(board), [key_of(board, "English")], "B")
    assert sets_on(board_of(judged, "hand")) == {"A": GERMANIC, "B": ["English", *ROMANCE]}
    judging.merge(judged, seen(board_of(judged, "hand")), "B", "A")
    assert sets_on(board_of(judged, "hand")) == {"A": GERMANIC + ROMANCE}


def test_a_loan_needs_no_set(scope):
    board = board_of(scope, "dog")
    marks.annotate_word(scope, seen(board), key_of(board, "Spanish"), note="", sources=[], loan=True, loan_source="?")
    wordlist = load_wordlist(scope.layer)
    assert [(form.text, form.loan_source) for form in wordlist.forms if form.loan] == [("pero", "?")]
    assert not wordlist.judgments


def test_a_stale_write_is_refused_and_names_who_came_first(judged):
    stale = board_of(judged, "hand")
    move(add_member(judged, "student", Role.ANNOTATOR), "hand", "Dutch", "B")
    with pytest.raises(Conflict, match="student: Moved Dutch"):
        judging.move(judged, seen(stale), [key_of(stale, "Dutch")], "A")


def test_a_repeated_request_acts_once(judged):
    board = board_of(judged, "hand")
    first = marks.toggle_doubt(judged, seen(board, "same"), [key_of(board, "Dutch")])
    with pytest.raises(AlreadyApplied) as repeated:
        marks.toggle_doubt(judged, seen(board, "same"), [key_of(board, "Dutch")])
    assert repeated.value.edit == first
    assert Judgment.objects.filter(doubt=True).count() == 1


def test_a_viewer_changes_nothing(judged):
    with pytest.raises(PermissionDenied):
        move(add_member(judged, "guest", Role.VIEWER), "hand", "Dutch", "B")


def test_an_undo_is_refused_once_someone_has_changed_its_rows(judged):
    move(judged, "hand", "Dutch", "B")
    split(add_member(judged, "student", Role.ANNOTATOR), "hand", "Dutch")
    with pytest.raises(Conflict, match="cannot be undone"):
        undo_last(judged)
    assert sets_on(board_of(judged, "hand"))["C"] == ["Dutch"]


def test_an_undo_leaves_a_set_that_someone_else_has_joined(judged):
    split(judged, "hand", "Dutch")
    move(add_member(judged, "student", Role.ANNOTATOR), "hand", "German", "C")
    undo_last(judged)
    assert sets_on(board_of(judged, "hand")) == {"A": ["English", "Dutch", "Swedish"], "B": ROMANCE, "C": ["German"]}


def test_a_redo_does_not_put_a_word_in_a_second_set(scope):
    split(scope, "hand", "Dutch")
    undo_last(scope)
    split(add_member(scope, "student", Role.ANNOTATOR), "hand", "Dutch")
    with pytest.raises(Conflict, match="cannot be redone"):
        redo_last(scope)


def test_two_peoples_redos_do_not_judge_a_word_twice(scope):
    student = add_member(scope, "student", Role.ANNOTATOR)
    for person in (scope, student):
        split(person, "hand", "Dutch")
        undo_last(person)
    redo_last(scope)
    with pytest.raises(Conflict, match="cannot be redone"):
        redo_last(student)


def test_an_undo_does_not_bring_back_a_name_that_is_in_use(scope):
    remove_language(scope, scope.dataset.languages.get(name="Dutch").pk, None)
    add_language(add_member(scope, "curator", Role.CURATOR), "Dutch")
    with pytest.raises(Conflict, match="has been called “Dutch”"):
        undo_last(scope)


def test_a_loan_is_taken_back_though_its_lender_is_still_filled_in(scope):
    for loan in (True, False):
        board = board_of(scope, "dog")
        marks.annotate_word(
            scope, seen(board), key_of(board, "Spanish"), note="", sources=[], loan=loan, loan_source="x"
        )
    assert not board_of(scope, "dog").loans


def test_an_edit_reopens_an_approved_concept_and_its_undo_restores_the_approval(judged):
    Sheet.objects.update(status=Status.APPROVED)
    move(judged, "hand", "Dutch", "B")
    assert board_of(judged, "hand").sheet.status == Status.OPEN
    undo_last(judged)
    assert board_of(judged, "hand").sheet.status == Status.APPROVED


def test_a_new_word_reopens_its_concept_and_a_removed_one_comes_back_with_its_judgment(judged):
    board = board_of(judged, "hand")
    added = add_form(judged, board.forms[0].language_id, board.concept.pk, "pʰɔː")
    assert (added.identifier, added.segments) == ("31", "pʰ ɔː")
    assert board_of(judged, "hand").sheet.status == Status.OPEN
    remove_form(judged, board.forms[1].pk, board.forms[1].version)
    assert "German" not in sets_on(board_of(judged, "hand"))["A"]
    undo_last(judged)
    assert sets_on(board_of(judged, "hand"))["A"] == GERMANIC


def test_bulk_acceptance_is_recorded_as_such_and_undone_in_one_step(scope):
    propose(scope)
    judging.accept_in_bulk(scope, [seen(board_of(scope, name)) for name in ("hand", "two")])
    assert [entry.name for entry in queue_of(scope, only=Filter.BULK)] == ["hand", "two"]
    undo_last(scope)
    assert not Judgment.objects.exists()
    assert {entry.status for entry in queue_of(scope)} == {Status.OPEN}


def test_a_proposal_of_another_concept_cannot_be_accepted(scope):
    propose(scope)
    with pytest.raises(Conflict):
        Board(scope, board_of(scope, "hand").concept.pk, proposal_id=board_of(scope, "two").proposal.pk)


def test_a_board_read_before_someone_elses_edit_is_not_the_one_that_is_changed(scope):
    propose(scope)
    ahead = board_of(scope, "hand")
    assert ahead.is_current()
    marks.toggle_doubt(scope, seen(ahead), list(ahead.rows)[:1])
    with editing(scope, "test") as draft:
        assert BoardChange(draft, seen(board_of(scope, "hand")), ahead).board.judgments
        with pytest.raises(Conflict):
            BoardChange(draft, seen(ahead), ahead)
