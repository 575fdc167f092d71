"""Opening and closing blind rounds."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from annotation.access.models import Role
from annotation.access.scope import Scope, open_scope
from annotation.accounts.models import User
from annotation.detection.runs import latest_run, start_run
from annotation.errors import Conflict
from annotation.history.editing import lock_dataset
from annotation.review.models import Sheet, Status
from annotation.teams.adjudication import cases_of, read_round, take_over_agreement
from annotation.teams.agreement import measure_agreement
from annotation.teams.checks import checked_text, chosen_annotators, chosen_concepts, in_team_layer
from annotation.teams.comparison import compare, read_opinions
from annotation.teams.models import Agreement, Case, Round
from annotation.teams.notices import notify
from annotation.wordlists.models import Layer
from engine.cognates.settings import Settings
from engine.errors import InputError

MAX_PEOPLE = 30


@dataclass(frozen=True, slots=True)
class Participant:
    """What one member may know of another's part in a round. What they may not is None."""

    user: User
    layer_id: int | None
    done: int | None  # concepts


def rounds_of(scope: Scope) -> QuerySet[Round]:
    return scope.dataset.rounds.order_by("-pk")


def participants(scope: Scope, round_: Round) -> list[Participant]:
    """While a round is open, a curator learns how far each person is, to know when to close it, and no more."""
    done = Q(sheets__concept__removed=False, sheets__status__in=[Status.REVIEWED, Status.APPROVED])
    layers = round_.layers.select_related("owner").annotate(done=Count("sheets", filter=done)).order_by("pk")
    found = []
    for layer in layers:
        assert layer.owner is not None
        visible = not layer.sealed or layer.owner == scope.user
        counted = visible or scope.can_curate
        found.append(Participant(layer.owner, layer.pk if visible else None, layer.done if counted else None))
    return found


@transaction.atomic
def open_round(
    scope: Scope, name: str, concept_ids: Collection[int], user_ids: Collection[int], *, with_proposals: bool = True
) -> Round:
    """Everyone starts from no judgments at all. Their proposals learn from their own work alone."""
    scope.require(Role.CURATOR)
    scope = in_team_layer(scope)
    lock_dataset(scope.dataset)
    name, concepts = checked_text(name, "name", 100), chosen_concepts(scope, concept_ids)
    people = chosen_annotators(scope, user_ids)
    if not 2 <= len(people) <= MAX_PEOPLE:
        raise InputError(f"A blind round needs between 2 and {MAX_PEOPLE} people.")
    round_ = scope.dataset.rounds.create(name=name, with_proposals=with_proposals, author=scope.user)
    Case.objects.bulk_create(Case(round=round_, concept=concept) for concept in concepts)
    last_run = latest_run(scope.layer, automatic=False)
    for person in people:
        layer = round_.layers.create(
            dataset=scope.dataset,
            kind=Layer.Kind.BLIND,
            name=f"{name}: {person}",
            owner=person,
            sealed=True,
            with_proposals=with_proposals,
        )
        Sheet.objects.bulk_create(Sheet(layer=layer, concept=concept) for concept in concepts)
        if with_proposals:
            own = open_scope(person, scope.dataset.pk, layer_id=layer.pk)
            start_run(own, Settings(**last_run.parameters) if last_run else None, then=own.url("review"))
    notify(scope, user_ids, f"asks you to judge blind in “{name}”", scope.url("round", round_.pk))
    return round_


@transaction.atomic
def close_round(scope: Scope, round_id: int, *, take_over: bool = True) -> Round:
    """Freeze and show everyone's work, measure agreement, and give the team the sets on which all agree."""
    scope.require(Role.CURATOR)
    scope = in_team_layer(scope)
    lock_dataset(scope.dataset)
    round_ = get_object_or_404(rounds_of(scope), pk=round_id)
    if round_.closed:
        raise Conflict(f"“{round_.name}” is closed already.")
    round_.closed = timezone.now()
    round_.save()
    round_.layers.update(sealed=False)

    cases = list(cases_of(round_))
    concept_ids = [case.concept_id for case in cases]
    opinions, team = read_round(round_, concept_ids), read_opinions(scope.layer, concept_ids)
    Agreement.objects.bulk_create(measure_agreement(round_, opinions))
    for case in cases:
        comparison = compare([person[case.concept_id] for person in opinions.values()], team[case.concept_id])
        case.differences = comparison.differences if comparison.blocks or comparison.differences else None
    Case.objects.bulk_update(cases, ["differences"], batch_size=200)
    if take_over:
        take_over_agreement(scope, round_.pk)
    people = [layer.owner_id for layer in opinions if layer.owner_id]
    notify(scope, people, f"closed “{round_.name}”", scope.url("round", round_.pk))
    return round_
