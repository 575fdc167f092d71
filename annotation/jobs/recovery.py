"""Finding the jobs whose worker died or whose message was lost."""

from collections import Counter
from collections.abc import Collection
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from annotation.jobs.models import Job, State
from annotation.jobs.services import MAX_ATTEMPTS, abandon, requeue

LOOKS_BEFORE_DEAD = 3


class LeaseWatch:
    """A lease also runs out while a laptop sleeps, the database is down, or an import holds SQLite's write lock.

    So a worker counts as dead only when its lease has stayed as it was over several looks, each taken at a moment
    when it could have been renewed. That also makes up for machines whose clocks differ.
    """

    def __init__(self) -> None:
        self._looks: Counter[tuple[int, datetime]] = Counter()

    def look(self) -> None:
        earlier, self._looks = self._looks, Counter()  # a look that fails starts the count anew
        overdue = Job.objects.filter(state=State.RUNNING, lease__lt=timezone.now())
        if not overdue.exists():
            return
        with transaction.atomic():
            for job in overdue.select_for_update(skip_locked=True):  # a locked job is storing its result
                looks = self._looks[job.pk, job.lease] = earlier[job.pk, job.lease] + 1
                if looks >= LOOKS_BEFORE_DEAD:
                    _recover(job)


def next_overdue(queues: Collection[str]) -> int | None:
    """For an idle worker: the oldest job whose message should have come by now."""
    overdue = Job.objects.filter(state=State.QUEUED, queue__in=queues, lease__lt=timezone.now())
    return overdue.order_by("pk").values_list("pk", flat=True).first()


def _recover(job: Job) -> None:
    row = Job.objects.filter(pk=job.pk)
    if job.attempts < MAX_ATTEMPTS:
        requeue(row)
    else:
        reason = f"Its worker stopped {MAX_ATTEMPTS} times while running it, perhaps for lack of memory or disk space."
        abandon(row, State.FAILED, reason)
