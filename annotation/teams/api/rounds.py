"""Blind rounds, agreement and adjudication."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from annotation.access.models import Role
from annotation.api.fields import Id, Ids, Input, Output, Span, Strings, Text, TextList, Username, Version
from annotation.api.routes import Call, Routes
from annotation.history.api import EditMade
from annotation.history.models import Edit
from annotation.review.queue import sheets_of
from annotation.teams import adjudication, rounds
from annotation.teams.agreement import agreement_of
from annotation.teams.api.people import member_ids
from annotation.teams.checks import in_team_layer
from annotation.teams.comparison import Block
from annotation.teams.models import Agreement, Case, Round

routes = Routes("Blind rounds")


class RoundSummary(Output):
    id = serializers.IntegerField()
    name = serializers.CharField()
    with_proposals = serializers.BooleanField()
    author = Username()
    created = serializers.DateTimeField()
    closed = serializers.DateTimeField(allow_null=True)


class ParticipantSerializer(Output):
    username = Username(source="user")
    layer = serializers.IntegerField(source="layer_id", allow_null=True, help_text="Null while it is hidden from you.")
    done = serializers.IntegerField(allow_null=True, help_text="Concepts. Null while that is hidden from you.")


class RoundSerializer(RoundSummary):
    people = ParticipantSerializer(many=True)


class NewRound(Input):
    name = serializers.CharField(max_length=100)
    concepts = Ids()
    people = Strings(help_text="Usernames.")
    with_proposals = serializers.BooleanField(default=False, help_text="Quicker, but it raises agreement.")


class Closing(Input):
    take_over = serializers.BooleanField(default=True, help_text="Give the team the sets on which all agree.")


class AgreementSerializer(Output):
    concept = serializers.IntegerField(source="concept_id", allow_null=True, help_text="Null: all concepts.")
    first = Username(allow_null=True, help_text="Null: the mean of all pairs of people.")
    second = Username(allow_null=True)
    words = serializers.IntegerField()
    b_cubed = serializers.FloatField()
    adjusted_rand = serializers.FloatField()
    kappa = serializers.FloatField()


class AgreementFilter(Input):
    concept = Id(required=False)


class CaseSerializer(Output):
    round = serializers.IntegerField(source="round_id")
    concept = serializers.IntegerField(source="concept_id")
    differences = serializers.IntegerField(allow_null=True, help_text="When the round closed.")
    settled = serializers.BooleanField()
    adjudicator = Username(allow_null=True)
    reason = serializers.CharField()


class ItemSerializer(Output):
    form = serializers.IntegerField()
    span = Span()


class BlockSerializer(Output):
    letter = serializers.CharField()
    words = ItemSerializer(many=True, help_text="Nobody parts these.")
    sets = serializers.ListField(
        child=serializers.IntegerField(allow_null=True), help_text="Their set for each of `people`, then the team's."
    )


class ComparisonSerializer(Output):
    version = serializers.IntegerField(help_text="Of the team's sheet.")
    people = TextList()
    agreed = BlockSerializer(many=True)
    disputes = serializers.ListField(child=BlockSerializer(many=True), help_text="Each can be decided by itself.")
    agreed_loans = serializers.ListField(child=serializers.IntegerField())
    disputed_loans = serializers.ListField(child=serializers.IntegerField())


class Settlement(Input):
    version = Version()
    choices = serializers.DictField(
        child=serializers.CharField(), help_text="For each disputed block's letter, the letter of its set."
    )
    reason = Text(500, default="")
    loans = Ids(default=list, allow_empty=True, help_text="The disputed loans that stand.")


@routes.get("rounds/", Role.VIEWER, page=RoundSummary)
def list_rounds(call: Call) -> QuerySet[Round]:
    return rounds.rounds_of(call.scope).select_related("author")


@routes.post("rounds/", Role.CURATOR, body=NewRound, returns=RoundSerializer, status=201, starts_job=True)
def open_round(call: Call) -> Round:
    """Each person gets a layer, sealed until the round closes, and judges there by `?layer=`."""
    body, people = call.body, member_ids(call.scope, call.body["people"])
    opened = rounds.open_round(
        call.scope, body["name"], body["concepts"], people, with_proposals=body["with_proposals"]
    )
    return get_round(call, opened.pk)


@routes.get("rounds/<int:round_id>/", Role.VIEWER, returns=RoundSerializer)
def get_round(call: Call, round_id: int) -> Any:
    found: Any = _round(call, round_id)
    found.people = rounds.participants(call.scope, found)
    return found


@routes.delete("rounds/<int:round_id>/", Role.CURATOR)
def delete_round(call: Call, round_id: int) -> None:
    """With its measures of agreement. A layer in which someone has worked stays, unsealed."""
    rounds.delete_round(call.scope, round_id)


@routes.post("rounds/<int:round_id>/close/", Role.CURATOR, body=Closing, returns=RoundSerializer)
def close_round(call: Call, round_id: int) -> Round:
    """Freeze and show everyone's work, and measure agreement."""
    rounds.close_round(call.scope, round_id, **call.body)
    return get_round(call, round_id)


@routes.post("rounds/<int:round_id>/take-over/", Role.CURATOR, returns=EditMade)
def take_over_agreement(call: Call, round_id: int) -> Edit | None:
    """Give the team every set on which all agree. No judgment of the team's changes."""
    return adjudication.take_over_agreement(call.scope, round_id)


@routes.get("rounds/<int:round_id>/agreement/", Role.VIEWER, query=AgreementFilter, page=AgreementSerializer)
def list_agreement(call: Call, round_id: int) -> QuerySet[Agreement]:
    """For the round, each two people and each concept. While the round is open, the answer is 409."""
    return agreement_of(_round(call, round_id)).filter(**call.query)


@routes.get("rounds/<int:round_id>/concepts/", Role.VIEWER, page=CaseSerializer)
def list_round_concepts(call: Call, round_id: int) -> QuerySet[Case]:
    return adjudication.cases_of(_round(call, round_id))


@routes.get("rounds/<int:round_id>/concepts/<int:concept_id>/", Role.VIEWER, returns=ComparisonSerializer)
def compare_concept(call: Call, round_id: int, concept_id: int) -> dict[str, Any]:
    """Everyone's sets side by side. While the round is open, the answer is 409."""
    found = _round(call, round_id)
    comparison = adjudication.compare_concept(call.scope, found, concept_id)
    return {
        "version": sheets_of(in_team_layer(call.scope).layer).get(concept=concept_id).version,
        "people": [person.user for person in rounds.participants(call.scope, found)],
        "agreed": [_describe(block) for block in comparison.agreed],
        "disputes": [[_describe(block) for block in dispute] for dispute in comparison.disputes],
        "agreed_loans": comparison.agreed_loans,
        "disputed_loans": comparison.disputed_loans,
    }


@routes.post("rounds/<int:round_id>/concepts/<int:concept_id>/", Role.CURATOR, body=Settlement, returns=CaseSerializer)
def settle_concept(call: Call, round_id: int, concept_id: int) -> Case:
    """Decide the differences. Blocks that are given one letter go into one set of the team's."""
    return adjudication.settle(call.scope, round_id, concept_id, **call.body)


@routes.get("disagreements/", Role.VIEWER, page=CaseSerializer)
def list_open_disagreements(call: Call) -> QuerySet[Case]:
    """Of all closed rounds."""
    return adjudication.open_disagreements(call.scope).select_related("adjudicator")


def _round(call: Call, round_id: int) -> Round:
    return get_object_or_404(rounds.rounds_of(call.scope), pk=round_id)


def _describe(block: Block) -> dict[str, Any]:
    words = [{"form": form, "span": span} for form, span in block.items]
    return {"letter": block.letter, "words": words, "sets": block.sets}
