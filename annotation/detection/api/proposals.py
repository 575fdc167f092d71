"""What the machine proposes, with its pair probabilities."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from annotation.access.models import Role
from annotation.api.fields import Id, Input, Output, Span
from annotation.api.paging import Lazily
from annotation.api.routes import Call, Routes
from annotation.detection.models import Proposal
from annotation.review.models import CognateSet, proposal_field
from annotation.review.queue import sheets_of
from annotation.wordlists.models import Form

routes = Routes("Detection")


class ProposedWord(Output):
    form = serializers.IntegerField()
    span = Span()
    group = serializers.IntegerField(help_text="Words that share it are proposed as one set. It holds in one proposal.")
    set = serializers.IntegerField(allow_null=True, help_text="The judged set that its group continued at the run.")
    certainty = serializers.FloatField(help_text="That it is in the right set.")


class ProposalSerializer(Output):
    id = serializers.IntegerField()
    run = serializers.IntegerField(source="run_id")
    concept = serializers.IntegerField(source="concept_id")
    expected_corrections = serializers.FloatField()
    words = ProposedWord(many=True)


class ProposalWithPairs(ProposalSerializer):
    probabilities = serializers.ListField(
        source="pair_probabilities",
        child=serializers.FloatField(),
        help_text="That two of `words` are cognate, for the pairs (0, 1), (0, 2), ..., (1, 2), ... as in scipy.",
    )


class ProposalFilter(Input):
    run = Id(required=False, help_text="By default, the proposals that the concept pages show now.")
    concept = Id(required=False)
    morphemes = serializers.BooleanField(default=False, help_text="Without `run`: those for morphemes.")


@routes.get("proposals/", Role.VIEWER, query=ProposalFilter, page=ProposalSerializer)
def list_proposals(call: Call) -> Lazily:
    """One for each concept. A proposal never changes, and may be older than some judgments."""
    proposals = _visible(call).defer("probabilities")
    shown = sheets_of(call.scope.layer).values(proposal_field(call.query.pop("morphemes")))
    if "run" not in call.query:
        proposals = proposals.filter(pk__in=shown)
    in_order = proposals.filter(**call.query).order_by("concept__position", "concept_id")
    ids = list(in_order.values_list("pk", flat=True))
    return Lazily(ids, lambda page: _with_words(call, in_order.filter(pk__in=page)))


@routes.get("proposals/<int:proposal_id>/", Role.VIEWER, returns=ProposalWithPairs)
def get_proposal(call: Call, proposal_id: int) -> Proposal:
    """With the probability of each pair. `runs/{run_id}/pairs/` has those of all concepts in one file."""
    (proposal,) = _with_words(call, [get_object_or_404(_visible(call), pk=proposal_id)])
    proposal.pair_probabilities = proposal.unpack().probabilities.astype(float).round(4).tolist()
    return proposal


def _visible(call: Call) -> QuerySet[Proposal]:
    proposals = Proposal.objects.filter(run__layer=call.scope.layer, concept__removed=False)
    return proposals.defer("distances", "samples") if call.scope.layer.with_proposals else proposals.none()


def _with_words(call: Call, proposals: Iterable[Any]) -> list[Any]:
    """A proposal names forms and sets by their identifiers, and the API by their ids."""
    proposals = list(proposals)
    concepts = [proposal.concept_id for proposal in proposals]
    forms = dict(Form.all_objects.filter(concept__in=concepts).values_list("identifier", "pk"))
    sets = dict(CognateSet.objects.filter(layer=call.scope.layer).values_list("identifier", "pk"))
    for proposal in proposals:
        items = proposal.items
        anchors = {group: sets.get(name) for group, name in items["anchors"]}
        placed = zip(items["forms"], items["spans"], items["groups"], items["certainty"], strict=True)
        proposal.words = [
            {"form": forms[form], "span": span, "group": group, "set": anchors.get(group), "certainty": certainty}
            for form, span, group, certainty in placed
        ]
    return proposals
