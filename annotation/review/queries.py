"""The queries of a board. Each takes ids."""

from typing import Any

from django.db.models import QuerySet

from annotation.detection.models import Proposal, Run
from annotation.prepared import prepared, prepared_values
from annotation.review.models import CognateSet, Judgment, Loan, Sheet, in_layer
from annotation.teams.models import Comment
from annotation.wordlists.models import Concept, Form


@prepared
def sheet(layer: int, concept: int) -> QuerySet[Sheet]:
    return Sheet.objects.filter(layer=layer, concept=concept, concept__removed=False)


@prepared
def concept(concept: int) -> QuerySet[Concept]:
    return Concept.objects.filter(pk=concept).defer("extra")


@prepared
def forms(concept: int) -> QuerySet[Form]:
    return Form.objects.filter(concept=concept).defer("extra", "sources")


@prepared
def judgments(layer: int, concept: int) -> QuerySet[Judgment]:
    return _judgments(layer, concept).defer("extra", "sources").order_by("pk")


@prepared
def sets(layer: int, concept: int) -> QuerySet[CognateSet]:
    return CognateSet.objects.filter(pk__in=_judgments(layer, concept).values("cognate_set")).defer("extra")


@prepared
def members_elsewhere(layer: int, concept: int) -> QuerySet[Judgment]:
    members = Judgment.objects.filter(cognate_set__in=_judgments(layer, concept).values("cognate_set"))
    return members.exclude(form__concept=concept).order_by("pk")


@prepared
def loans(layer: int, concept: int) -> QuerySet[Loan]:
    return Loan.objects.filter(in_layer(layer), form__concept=concept)


@prepared
def proposal(layer: int, concept: int, proposal: int) -> QuerySet[Proposal]:
    return Proposal.objects.filter(pk=proposal, run__layer=layer, concept=concept)


@prepared_values
def proposal_id(layer: int, proposal: int) -> QuerySet[Proposal, tuple[int]]:
    return Proposal.objects.filter(pk=proposal, run__layer=layer).values_list("pk")


@prepared
def run(run: int) -> QuerySet[Run]:
    return Run.objects.filter(pk=run).only("revision")


@prepared_values
def last_asked_for(layer: int) -> QuerySet[Run, tuple[dict[str, Any]]]:
    runs = Run.objects.filter(layer=layer, automatic=False, revision__isnull=False, parameters__use_judgments=True)
    return runs.order_by("-pk").values_list("parameters")[:1]


@prepared_values
def commented(layer: int, concept: int) -> QuerySet[Comment, tuple[int, int | None, int | None]]:
    return Comment.objects.filter(in_layer(layer), concept=concept).values_list("pk", "form", "cognate_set")


def _judgments(layer: int, concept: int) -> QuerySet[Judgment]:
    return Judgment.all_objects.filter(in_layer(layer), form__concept=concept, removed=False)
