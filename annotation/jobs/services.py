import logging
import threading
from datetime import datetime, timedelta
from typing import Any

from celery import current_app
from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotation.access.models import Membership, Role
from annotation.access.scope import Scope, visible_datasets
from annotation.accounts.models import User
from annotation.jobs.kinds import KINDS
from annotation.jobs.models import ACTIVE, Job, State

MAX_ATTEMPTS = 3

logger = logging.getLogger(__name__)


def new_lease() -> datetime:
    return timezone.now() + timedelta(seconds=settings.JOB_LEASE_SECONDS)


def seconds_between_renewals() -> float:
    return settings.JOB_LEASE_SECONDS / 4


def start_job(scope: Scope, kind: str, title: str, **parameters: Any) -> Job:
    job = Job.objects.create(
        kind=kind,
        title=title,
        queue=KINDS[kind].queue,
        owner=scope.user,
        dataset=scope.dataset,
        layer=scope.layer,
        parameters=parameters,
        lease=new_lease(),
    )
    _notify_workers(job)
    return job


def visible_jobs(user: User) -> QuerySet[Job]:
    return Job.objects.filter(
        Q(owner=user, dataset=None)
        | Q(dataset__in=visible_datasets(user)) & (Q(layer__sealed=False) | Q(layer__owner=user))
    )


def cancel_job(job: Job, user: User) -> None:
    curators = Membership.objects.filter(dataset=job.dataset_id, role__gte=Role.CURATOR)
    if job.owner_id != user.pk and not curators.filter(user=user).exists():
        raise PermissionDenied("Only a curator may cancel someone else's job.")
    abandon(Job.objects.filter(pk=job.pk), State.CANCELLED)
    job.refresh_from_db()


@transaction.atomic
def abandon(jobs: QuerySet[Job], state: State, error: str = "") -> None:
    """End the jobs that are still active. Their workers notice at the next report of progress."""
    for job in jobs.filter(state__in=ACTIVE).order_by("pk").select_for_update(of=["self"]):
        # One at a time, and only if still active: cleaning up after one job may end or delete the next.
        job.state, job.error, job.ended = state, error, timezone.now()
        if Job.objects.filter(pk=job.pk, state__in=ACTIVE).update(state=state, error=error, ended=job.ended):
            _clean_up(job)


@transaction.atomic
def requeue(jobs: QuerySet[Job], **values: Any) -> None:
    for job in jobs.order_by("pk").select_for_update():
        waiting = {"state": State.QUEUED, "progress": 0, "message": "", "lease": new_lease()}
        Job.objects.filter(pk=job.pk).update(**waiting | values)
        _notify_workers(job)


def _clean_up(job: Job) -> None:
    """A job ends even if this fails, or it would be tried for ever."""
    try:
        if clean_up := KINDS[job.kind].clean_up:
            with transaction.atomic():
                clean_up(job)
    except Exception:
        logger.exception("Could not clean up after job %s", job.pk)


def _notify_workers(job: Job) -> None:
    """On a thread, so that no edit waits for a broker that is down."""
    transaction.on_commit(threading.Thread(target=_send, args=(job.pk, job.queue)).start)


def _send(job_id: int, queue: str) -> None:
    try:
        current_app.send_task("run_job", [job_id], queue=queue, ignore_result=True)
    except Exception as error:
        logger.warning("Job %s will start late, as the broker did not take it: %s", job_id, type(error).__name__)
