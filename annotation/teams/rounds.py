"""Opening and closing blind rounds."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from annotation.access.models import Role
from annotation.access.scope import Scope, open_scope
from annotation.accounts.models import User
from annotation.detection.runs import latest_run, start_run
from annotation.errors import Conflict
from annotation.history.editing import lock_dataset
from annotation.jobs.models import Job, State
from annotation.jobs.services import abandon, start_job
from annotation.review.models import Sheet, Status
from annotation.teams.adjudication import as_adjudicator, cases_of, compare_concepts, take_over_compared
from annotation.teams.agreement import measure_agreement
from annotation.teams.checks import checked_text, chosen_annotators, chosen_concepts, in_team_layer
from annotation.teams.models import Agreement, Case, Notice, Round
from annotation.teams.notices import notify
from annotation.wordlists.bulk import update_rows
from annotation.wordlists.models import Layer
from engine.cognates.settings import Settings
from engine.errors import InputError

CLOSE = "close round"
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
    scope: Scope, name: str, concept_ids: Collection[int], user_ids: Collection[int], *, with_proposals: bool = False
) -> Round:
    """Everyone starts from no judgments at all. Proposals, which raise agreement, learn from their own work alone."""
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


def start_closing(scope: Scope, round_id: int, *, take_over: bool = True) -> Job:
    """`close_round` as a job, since it reads every judgment of every participant."""
    scope, round_ = _round_to_close(scope, round_id)
    return start_job(scope, CLOSE, f"Closing “{round_.name}”", round=round_.pk, take_over=take_over)


@transaction.atomic
def close_round(scope: Scope, round_id: int, *, take_over: bool = True) -> Round:
    """Freeze and show everyone's work, measure agreement, and give the team the sets on which all agree."""
    lock_dataset(scope.dataset)
    scope, round_ = _round_to_close(scope, round_id)
    round_.closed = timezone.now()
    round_.save()
    round_.layers.update(sealed=False)

    cases = list(cases_of(round_))
    comparisons = compare_concepts(scope, round_, [case.concept_id for case in cases])
    people = list(round_.layers.order_by("pk").values_list("owner", flat=True))
    Agreement.objects.bulk_create(measure_agreement(round_, people, comparisons))
    found = [(comparisons[case.concept_id], case.pk) for case in cases]
    update_rows(Case, ["differences"], [(one.differences, pk) for one, pk in found if one.blocks or one.differences])
    if take_over:
        take_over_compared(scope, round_, comparisons)
    notify(scope, people, f"closed “{round_.name}”", scope.url("round", round_.pk))
    return round_


@transaction.atomic
def delete_round(scope: Scope, round_id: int) -> list[Layer]:
    """Nobody's work goes with it: the layers that hold any are returned, and stay to be read, as after a closing."""
    lock_dataset(scope.dataset)
    scope, round_ = as_adjudicator(scope, round_id)
    layers = list(round_.layers.order_by("pk"))
    used = [layer for layer in layers if layer.edits.exists() or layer.comments.exists() or layer.snapshots.exists()]
    round_.layers.update(sealed=False)
    for layer in set(layers) - set(used):
        jobs = scope.dataset.jobs.filter(layer=layer)
        abandon(jobs, State.CANCELLED)
        jobs.delete()
        layer.delete()
    Notice.objects.filter(layer=scope.layer, url=scope.url("round", round_id)).delete()
    round_.delete()
    return used


def _round_to_close(scope: Scope, round_id: int) -> tuple[Scope, Round]:
    scope, round_ = as_adjudicator(scope, round_id)
    if round_.closed:
        raise Conflict(f"“{round_.name}” is closed already.")
    return scope, round_
