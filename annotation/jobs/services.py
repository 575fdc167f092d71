import logging
from datetime import datetime, timedelta
from typing import Any

from celery import current_app
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotation.access.models import Membership, Role
from annotation.access.scope import Scope, visible_datasets
from annotation.accounts.models import User
from annotation.jobs.kinds import KINDS
from annotation.jobs.models import ACTIVE, Job, State

LEASE = timedelta(seconds=30)
MAX_ATTEMPTS = 3

logger = logging.getLogger(__name__)


def new_lease() -> datetime:
    return timezone.now() + LEASE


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
    transaction.on_commit(lambda: notify_workers(job))
    return job


def notify_workers(job: Job) -> None:
    try:
        current_app.send_task("run_job", [job.pk], queue=job.queue, ignore_result=True)
    except Exception as error:
        logger.warning("Job %s will be sent again, as the broker did not take it: %s", job.pk, type(error).__name__)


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
    for job in jobs.filter(state__in=ACTIVE).select_for_update():
        job.state, job.error, job.ended = state, error, timezone.now()
        job.save()
        if clean_up := KINDS[job.kind].clean_up:
            clean_up(job)


def recover_jobs() -> None:
    """Send again the jobs whose worker died or whose message was lost."""
    overdue = Job.objects.filter(state__in=ACTIVE, lease__lt=timezone.now())
    for job in overdue:
        unchanged = overdue.filter(pk=job.pk)
        if job.attempts >= MAX_ATTEMPTS:
            reason = f"Its worker stopped {MAX_ATTEMPTS} times while running it, perhaps for lack of memory."
            abandon(unchanged, State.FAILED, reason)
        elif unchanged.update(state=State.QUEUED, progress=0, message="", lease=new_lease()):
            notify_workers(job)
