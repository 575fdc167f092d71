"""The queue, and a concept as its page shows it."""

from typing import Any

from rest_framework import serializers

from annotation.access.models import Role
from annotation.api.fields import Id, Input, Output, Share, Span, TextList, Username
from annotation.api.routes import Call, Routes
from annotation.review.alignments import align_group
from annotation.review.board import NEWEST, UNSORTED, Board, Group
from annotation.review.models import Status
from annotation.review.odds import Odds
from annotation.review.queue import Entry, Filter, Order, certain_concepts, queue_of

routes = Routes("Review")


class QueueEntry(Output):
    concept = serializers.IntegerField(source="concept_id")
    name = serializers.CharField()
    status = serializers.ChoiceField(Status.values)
    version = serializers.IntegerField()
    assignee = Username(allow_null=True)
    proposal = serializers.IntegerField(source="proposal_id", allow_null=True)
    expected_corrections = serializers.FloatField(allow_null=True)
    lowest_certainty = serializers.FloatField(allow_null=True)


class QueueFilter(Input):
    order = serializers.ChoiceField(Order.values, default=Order.LIST.value)
    only = serializers.ChoiceField(Filter.values, default=Filter.ALL.value)
    certainty = Share(required=False, help_text="Only open concepts whose every word is this certain.")
    morphemes = serializers.BooleanField(default=False, help_text="Give the proposals for morphemes, not for words.")


class SheetRow(Output):
    key = serializers.CharField(help_text="Names the row in an action.")
    form = serializers.IntegerField(source="form_id")
    language = serializers.CharField()
    text = serializers.CharField()
    span = Span()
    judgment = serializers.IntegerField(allow_null=True, help_text="Null while its place is only proposed.")
    alignment = TextList()
    certainty = serializers.FloatField(allow_null=True, help_text="That it is in the right set.")
    loan = serializers.BooleanField()


class SheetSet(Output):
    letter = serializers.CharField(allow_null=True, help_text="Names it in an action. Null for the words in no set.")
    set = serializers.IntegerField(allow_null=True, help_text="Null while it is only proposed.")
    ignored_columns = serializers.ListField(child=serializers.IntegerField())
    rows = SheetRow(many=True)


class SuggestionSerializer(Output):
    action = serializers.ChoiceField(["merge", "move", "split"])
    probability = serializers.FloatField()
    letter = serializers.CharField(source="source.letter")
    row = serializers.CharField(source="row.key", allow_null=True)
    into = serializers.CharField(source="target.letter", allow_null=True)


class SheetSerializer(Output):
    concept = serializers.IntegerField(source="sheet.concept_id")
    name = serializers.CharField(source="sheet.concept.name")
    version = serializers.IntegerField(source="sheet.version")
    proposal = serializers.IntegerField(allow_null=True)
    morphemes = serializers.BooleanField()
    status = serializers.ChoiceField(Status.values, source="sheet.status")
    assignee = Username(source="sheet.assignee", allow_null=True)
    reviewer = Username(source="sheet.reviewer", allow_null=True)
    returned_because = serializers.CharField(source="sheet.returned_because")
    sets = SheetSet(many=True)
    suggestions = SuggestionSerializer(many=True)


class SheetView(Input):
    morphemes = serializers.BooleanField(default=False, help_text="A row for each morpheme, not for each word.")
    proposal = Id(required=False, help_text="By default, the newest.")


@routes.get("sheets/", Role.VIEWER, query=QueueFilter, page=QueueEntry)
def list_sheets(call: Call) -> list[Entry]:
    """The queue. A sheet is one concept in one layer."""
    entries = queue_of(call.scope, call.query["order"], call.query["only"], call.query["morphemes"])
    if "certainty" not in call.query:
        return entries
    certain = set(certain_concepts(call.scope, call.query["certainty"], call.query["morphemes"]))
    return [entry for entry in entries if entry in certain]


@routes.get("sheets/<int:concept_id>/", Role.VIEWER, query=SheetView, returns=SheetSerializer)
def get_sheet(call: Call, concept_id: int) -> dict[str, Any]:
    """What the concept page shows: judged sets, with the proposal filling in for the unjudged words."""
    return describe_board(board_asked_for(call, concept_id))


def board_asked_for(call: Call, concept_id: int) -> Board:
    return Board(call.scope, concept_id, call.query["morphemes"], call.query.get("proposal", NEWEST))


def describe_board(board: Board) -> dict[str, Any]:
    odds = Odds(board)
    return {
        "sheet": board.sheet,
        "proposal": board.proposal and board.proposal.pk,
        "morphemes": board.morphemes,
        "sets": [_describe_group(board, odds, group) for group in board.groups],
        "suggestions": odds.suggestions(),
    }


def _describe_group(board: Board, odds: Odds, group: Group) -> dict[str, Any]:
    alignment = None if group.key == UNSORTED else align_group(board, group)
    rows = [
        {
            "key": row.key,
            "form_id": row.form.pk,
            "language": board.language_name(row),
            "text": row.spelling,
            "span": row.span,
            "judgment": row.judgment and row.judgment.pk,
            "alignment": alignment.cells[row] if alignment else row.segments,
            "certainty": odds.certainty(row),
            "loan": row.form.pk in board.loans,
        }
        for row in group.rows
    ]
    return {
        "letter": group.letter or None,
        "set": group.cognate_set and group.cognate_set.pk,
        "ignored_columns": sorted(alignment.ignored) if alignment else [],
        "rows": rows,
    }
