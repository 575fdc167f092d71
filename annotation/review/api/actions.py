"""What can be done on a concept's page. Each action names the sheet as it was read, and answers with the new one."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.db import transaction
from rest_framework import serializers

from annotation.access.models import Role
from annotation.access.scope import Scope
from annotation.api.fields import MAX_ID, Id, Input, Many, Output, Strings, Text, Version
from annotation.api.routes import Call, Handler, Routes
from annotation.history.api import EditMade
from annotation.history.models import Edit
from annotation.review import alignments, judging, marks, morphemes
from annotation.review.api.sheets import SheetSerializer, describe_board, get_sheet
from annotation.review.board import NEWEST, Board
from annotation.review.change import Seen

routes = Routes("Review")


class SheetSeen(Input):
    version = Version()
    proposal = Id(allow_null=True, source="proposal_id", help_text="That of the sheet that you read.")
    morphemes = serializers.BooleanField(default=False)


class OnRows(SheetSeen):
    rows = Strings(allow_empty=False, help_text="Their keys.")


class OnSet(SheetSeen):
    letter = serializers.CharField()


class RowsIntoSet(OnRows):
    into = serializers.CharField(help_text="A letter.")


class SetIntoSet(OnSet):
    into = serializers.CharField(help_text="A letter.")


class SetIntoOtherSet(OnSet):
    into = Id(help_text="The id of a set.")


class Split(OnRows):
    singly = serializers.BooleanField(default=False, help_text="A set for each row.")


class OnColumn(OnRows):
    column = serializers.IntegerField(min_value=0, max_value=MAX_ID)


class OnSegment(SheetSeen):
    row = serializers.CharField()
    index = serializers.IntegerField(min_value=0, max_value=MAX_ID)


class WordNotes(SheetSeen):
    row = serializers.CharField()
    note = Text(required=True)
    sources = Strings()
    loan = serializers.BooleanField()
    lender = Text(500, required=True)


class SetNotes(OnSet):
    proto_form = Text(500, required=True)
    note = Text(required=True)
    sources = Strings()


class Derivation(SheetSeen):
    strict = serializers.BooleanField(help_text="Words must share all their morphemes, and not just one.")


class SheetAfterEdit(Output):
    edit = serializers.IntegerField(source="edit.number", allow_null=True, help_text="Null if nothing changed.")
    sheet = SheetSerializer()


class ConceptSeen(SheetSeen):
    concept = Id(source="concept_id")


class ConceptsSeen(Input):
    sheets = Many(ConceptSeen(), allow_empty=False)


def action(route: str, body: type[Input]) -> Callable[[Handler], Handler]:
    """The handler is called as `handler(scope, seen, **the other fields)`, and returns its edit."""

    def decorate(act: Handler) -> Handler:
        @wraps(act)
        def handler(call: Call, concept_id: int) -> dict[str, Any]:
            fields = dict(call.body)
            seen = Seen(concept_id, fields.pop("version"), fields.pop("proposal_id"), fields.pop("morphemes"))
            with transaction.atomic():  # or the answer might hand on the version of someone's later edit
                edit = act(call.scope, seen, **fields)
                board = Board(call.scope, concept_id, seen.morphemes, seen.proposal_id or NEWEST)
            return {"edit": edit, "sheet": describe_board(board)}

        path = f"sheets/<int:concept_id>/{route}/"
        return routes.post(path, Role.ANNOTATOR, body=body, returns=SheetAfterEdit, current=get_sheet)(handler)

    return decorate


@routes.post("sheets/accept/", Role.ANNOTATOR, body=ConceptsSeen, returns=EditMade)
def accept_sheets(call: Call) -> Edit | None:
    """Accept many concepts as one edit. Their judgments are recorded as accepted in bulk."""
    return judging.accept_in_bulk(call.scope, [Seen(**one) for one in call.body["sheets"]])


@action("accept", SheetSeen)
def accept_sheet(scope: Scope, seen: Seen) -> Edit | None:
    """Turn all that is proposed into judgments, and mark the concept as reviewed."""
    return judging.accept(scope, seen)


@action("reopen", SheetSeen)
def reopen_sheet(scope: Scope, seen: Seen) -> Edit | None:
    return judging.reopen(scope, seen)


@action("confirm", OnSet)
def confirm_set(scope: Scope, seen: Seen, letter: str) -> Edit | None:
    return judging.confirm(scope, seen, letter)


@action("move", RowsIntoSet)
def move_rows(scope: Scope, seen: Seen, rows: list[str], into: str) -> Edit | None:
    """This also confirms the set that they join."""
    return judging.move(scope, seen, rows, into)


@action("also-put", RowsIntoSet)
def put_rows_in_a_second_set(scope: Scope, seen: Seen, rows: list[str], into: str) -> Edit | None:
    return judging.also_put(scope, seen, rows, into)


@action("merge", SetIntoSet)
def merge_sets(scope: Scope, seen: Seen, letter: str, into: str) -> Edit | None:
    return judging.merge(scope, seen, letter, into)


@action("link", SetIntoOtherSet)
def link_sets(scope: Scope, seen: Seen, letter: str, into: int) -> Edit | None:
    """Merge a set into one of another concept, which then spans both."""
    return judging.join_set(scope, seen, letter, into)


@action("split", Split)
def split_off_rows(scope: Scope, seen: Seen, rows: list[str], singly: bool) -> Edit | None:
    """This also confirms the sets that they leave."""
    return judging.split(scope, seen, rows, singly=singly)


@action("unjudge", OnRows)
def unjudge_rows(scope: Scope, seen: Seen, rows: list[str]) -> Edit | None:
    return judging.unjudge(scope, seen, rows)


@action("toggle-doubt", OnRows)
def toggle_doubt(scope: Scope, seen: Seen, rows: list[str]) -> Edit | None:
    return marks.toggle_doubt(scope, seen, rows)


@action("toggle-loan", OnRows)
def toggle_loan(scope: Scope, seen: Seen, rows: list[str]) -> Edit | None:
    return marks.toggle_loan(scope, seen, rows)


@action("annotate", WordNotes)
def annotate_row(
    scope: Scope, seen: Seen, row: str, note: str, sources: list[str], loan: bool, lender: str
) -> Edit | None:
    """Replaces the judgment's note and citations, and the word's loan mark."""
    return marks.annotate_word(scope, seen, row, note=note, sources=sources, loan=loan, loan_source=lender)


@action("describe", SetNotes)
def describe_set(scope: Scope, seen: Seen, letter: str, proto_form: str, note: str, sources: list[str]) -> Edit | None:
    """Replaces the set's proto-form, note and citations."""
    return marks.describe_set(scope, seen, letter, proto_form=proto_form, note=note, sources=sources)


@action("add-gap", OnColumn)
def add_gap(scope: Scope, seen: Seen, rows: list[str], column: int) -> Edit | None:
    return alignments.add_gap(scope, seen, rows, column)


@action("remove-gap", OnColumn)
def remove_gap(scope: Scope, seen: Seen, rows: list[str], column: int) -> Edit | None:
    return alignments.remove_gap(scope, seen, rows, column)


@action("toggle-column", OnColumn)
def toggle_column(scope: Scope, seen: Seen, rows: list[str], column: int) -> Edit | None:
    """Leave a column of these rows' set out of its alignment, or take it back in."""
    return alignments.toggle_column(scope, seen, rows, column)


@action("keep-alignment", OnRows)
def keep_alignment(scope: Scope, seen: Seen, rows: list[str]) -> Edit | None:
    """Store the alignment of these rows' set as it stands, which clears its stale marks."""
    return alignments.keep_alignment(scope, seen, rows)


@action("realign", OnSet)
def realign_set(scope: Scope, seen: Seen, letter: str) -> Edit | None:
    """Hand the set's alignment back to the machine."""
    return alignments.realign(scope, seen, letter)


@action("toggle-boundary", OnSegment)
def toggle_boundary(scope: Scope, seen: Seen, row: str, index: int) -> Edit | None:
    """Place a morpheme boundary before the row's segment of this index, or take away the one that is there."""
    return morphemes.toggle_boundary(scope, seen, row, index)


@action("derive", Derivation)
def derive_word_sets(scope: Scope, seen: Seen, strict: bool) -> Edit | None:
    """Make whole-word sets from judged morphemes."""
    return morphemes.derive_word_sets(scope, seen, strict=strict)
