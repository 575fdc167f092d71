"""Letting anyone read a snapshot. Nothing else of a dataset is ever public."""

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from annotation.access.models import Role
from annotation.access.scope import Scope
from annotation.exchange.models import Snapshot
from annotation.exchange.snapshots import snapshots_of
from annotation.jobs.models import Job, State
from annotation.jobs.services import abandon, start_job
from annotation.teams.checks import in_team_layer
from annotation.teams.models import Publication

PUBLISH = "publish"


def publications() -> QuerySet[Publication]:
    published = Publication.objects.filter(snapshot__layer__dataset__deleted=None)
    return published.select_related("snapshot__layer__dataset").defer("snapshot__content").order_by("-pk")


def publications_of(scope: Scope) -> QuerySet[Publication]:
    return publications().filter(snapshot__layer__dataset=scope.dataset)


@transaction.atomic
def publish(scope: Scope, snapshot_id: int) -> Job:
    """A snapshot of the team's layer, without its proposals. It is public once the job has written its files."""
    snapshot = snapshot_to_publish(scope, snapshot_id)
    return start_job(in_team_layer(scope), PUBLISH, f"Publishing “{snapshot.name}”", snapshot=snapshot.pk)


@transaction.atomic
def unpublish(scope: Scope, snapshot_id: int) -> None:
    snapshot = snapshot_to_publish(scope, snapshot_id)
    abandon(scope.dataset.jobs.filter(kind=PUBLISH, parameters__snapshot=snapshot.pk), State.CANCELLED)
    Publication.objects.filter(snapshot=snapshot).delete()


def snapshot_to_publish(scope: Scope, snapshot_id: int) -> Snapshot:
    scope.require(Role.OWNER)
    return get_object_or_404(snapshots_of(in_team_layer(scope)), pk=snapshot_id)
