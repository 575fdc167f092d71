"""A dialog that stays open while someone else works."""

from itertools import count

import orjson
import pytest

from annotation.review import judging, marks
from annotation.review.models import Loan
from annotation.wordlists import words
from tests.site import board_of, key_of, propose, seen

KEYS = count()


class Dialog:
    """As a browser holds it, with the board that it was opened on."""

    def __init__(self, client, scope, name, language):
        self.client, self.scope, self.board = client, scope, board_of(scope, "hand")
        proposal = self.board.proposal and self.board.proposal.pk
        self._take(
            client.get(
                scope.url(
                    "concept-dialog", self.board.concept.pk, name, row=key_of(self.board, language), proposal=proposal
                )
            ).context
        )

    def _take(self, context):
        self.title, self.action, self.board = context["title"], context["action"], context.get("board", self.board)
        values = context["form"].initial
        self.fields = context["held"] | values | {"opened": orjson.dumps(values["opened"]).decode()}

    def save(self, **typed):
        """The refusal, if any."""
        self.fields |= typed
        state = {"action": self.action, "key": next(KEYS), "version": self.board.sheet.version, "view": "words"}
        state["proposal"] = self.board.proposal.pk if self.board.proposal else ""
        answer = self.client.post(
            self.scope.url("concept-act", self.board.concept.pk), state | self.fields, headers={"HX-Request": "true"}
        )
        if answer.status_code == 409:
            self._take(answer.context[0].flatten())
        return answer.context["refusal"] if answer.status_code != 400 else answer.text


@pytest.fixture
def dialog(signed_in, judged):
    return lambda name, language="German": Dialog(signed_in, judged, name, language)


def german(scope):
    board = board_of(scope, "hand")
    return board.row(key_of(board, "German"))


def test_saving_one_field_leaves_what_someone_else_wrote_in_the_others(dialog, judged):
    first, second = dialog("annotate"), dialog("annotate")
    assert not first.save(note="theirs", loan=True)
    board = board_of(judged, "hand")
    marks.toggle_doubt(judged, seen(board), [key_of(board, "Dutch")])
    assert not second.save(loan_source="Latin")
    assert (german(judged).judgment.note, Loan.objects.get().source) == ("theirs", "Latin")


@pytest.mark.parametrize(
    ("name", "field", "label"),
    [
        ("annotate", "note", "Note on the judgment"),
        ("describe", "proto_form", "Proto-form"),
        ("correct-word", "text", "Form"),
    ],
)
def test_a_clash_is_shown_itself_and_saving_again_replaces_only_that(dialog, name, field, label):
    other = "loan_source" if name == "annotate" else "note"
    first, second = dialog(name), dialog(name)
    assert not first.save(**{field: "theirs", other: "stays"})
    assert f"“{label}” is now “theirs”" in second.save(**{field: "mine"})
    assert (second.fields[field], second.fields[other]) == ("mine", "stays")
    assert not second.save()
    assert (dialog(name).fields[field], dialog(name).fields[other]) == ("mine", "stays")


def test_a_word_that_was_changed_meanwhile_is_removed_only_after_that_was_shown(dialog, judged):
    open_one, word = dialog("correct-word"), german(judged).form
    words.correct_form(judged, word.pk, None, note="Do not lose this")
    assert "Do not lose this" in open_one.save(remove="yes")
    assert not open_one.save(remove="yes")
    assert not judged.dataset.forms.filter(pk=word.pk).exists()


def test_a_sets_dialog_holds_its_set_and_not_its_letter(dialog, judged):
    romance = dialog("describe", "Italian")
    judging.merge(judged, seen(board_of(judged, "hand")), "B", "A")
    board = board_of(judged, "hand")
    judging.split(judged, seen(board), [key_of(board, "English")])
    assert "now in set A" in romance.save(proto_form="*manus")
    assert not romance.save()
    assert [(one.letter, one.cognate_set.proto_form) for one in board_of(judged, "hand").groups] == [
        ("A", "*manus"),
        ("B", ""),
    ]


def test_a_note_does_not_follow_a_word_into_another_set_unseen(dialog, judged):
    open_one = dialog("annotate")
    judging.move(judged, seen(board_of(judged, "hand")), [german(judged).key], "B")
    assert "now in set B" in open_one.save(note="Regular")
    assert (open_one.title, german(judged).judgment.note) == ("German hant in set B", "")


def test_a_note_confirms_no_proposed_set_that_has_changed(signed_in, scope):
    propose(scope)
    open_one, board = Dialog(signed_in, scope, "annotate", "German"), board_of(scope, "hand")
    words.remove_form(scope, board.row(key_of(board, "Dutch")).form.pk, None)
    assert "has just been changed" in open_one.save(note="Regular")
    assert not scope.layer.judgments.exists()
