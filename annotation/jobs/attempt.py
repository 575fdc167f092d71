"""One worker's attempt at a job."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import connection, transaction
from django.db.models import F, QuerySet
from django.http import Http404
from django.utils import timezone

from annotation.access.scope import Scope, open_scope
from annotation.errors import OUTAGES, Conflict
from annotation.jobs.kinds import KINDS
from annotation.jobs.models import Job, State
from annotation.jobs.services import MAX_ATTEMPTS, abandon, new_lease, requeue, seconds_between_renewals
from engine.errors import InputError

SECONDS_BETWEEN_REPORTS = 0.25

logger = logging.getLogger(__name__)


class Superseded(Exception):
    """The job was cancelled, or is left to another worker."""


class Attempt:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.stopping = False  # set from another thread; the job ends at its next report
        self.reported = 0.0

    @property
    def current(self) -> QuerySet[Job]:
        """The job's row, for as long as this attempt holds it."""
        return Job.objects.filter(pk=self.job.pk, state=State.RUNNING, attempts=self.job.attempts)

    @cached_property
    def scope(self) -> Scope:
        """That of the person who started the job, with the rights that they have now."""
        return open_scope(self.job.owner, self.job.dataset_id or 0, layer_id=self.job.layer_id)

    def progress(self, done: float, message: str) -> None:
        if time.monotonic() - self.reported >= SECONDS_BETWEEN_REPORTS:
            with outlasting_outage():
                self._update(progress=done, message=message)
            self.reported = time.monotonic()

    @contextmanager
    def finishing(self) -> Iterator[dict[str, Any]]:
        """The one transaction in which a job stores what it made. What goes into the dict becomes its result."""
        with outlasting_outage():
            self._update(lease=new_lease())  # drops a connection that died while the job computed
        with transaction.atomic():
            self._update(lease=new_lease())  # locks the row: a cancel now waits, and comes too late
            result: dict[str, Any] = {}
            yield result
            self._update(state=State.DONE, progress=1, message="", result=result, ended=timezone.now())

    def run(self) -> None:
        try:
            with self._renewing_lease():
                KINDS[self.job.kind].work(self)
        except Superseded:
            pass
        except (InputError, Conflict, PermissionDenied, Http404) as error:
            abandon(self.current, State.FAILED, str(error))
        except Exception as error:
            logger.exception("Job %s failed", self.job.pk)
            if isinstance(error, OUTAGES):
                _drop_connection()
            with outlasting_outage():  # if even this fails, the lease runs out
                if isinstance(error, OUTAGES) and self.job.attempts < MAX_ATTEMPTS:
                    requeue(self.current)
                else:
                    abandon(self.current, State.FAILED, _explain(error))

    def hand_back(self) -> None:
        """For a worker that is told to stop. That is no fault of the job, so the attempt does not count."""
        requeue(self.current, attempts=F("attempts") - 1, lease=timezone.now())

    def _update(self, **values: Any) -> None:
        if self.stopping or not self.current.update(**values):
            raise Superseded

    @contextmanager
    def _renewing_lease(self) -> Iterator[None]:
        ended = threading.Event()

        def renew() -> None:
            while not ended.wait(seconds_between_renewals()):
                with outlasting_outage():
                    self.current.update(lease=new_lease())
            connection.close()

        threading.Thread(target=renew, daemon=True).start()
        try:
            yield
        finally:
            ended.set()


def claim(job_id: int) -> Attempt | None:
    """None unless the job is waiting, which makes a repeated message harmless."""
    queued = Job.objects.filter(pk=job_id, state=State.QUEUED)
    with transaction.atomic():
        if queued.update(state=State.RUNNING, attempts=F("attempts") + 1, lease=new_lease()):
            return Attempt(Job.objects.get(pk=job_id))
    return None


def run_job(job_id: int) -> None:
    if attempt := claim(job_id):
        attempt.run()


@contextmanager
def outlasting_outage() -> Iterator[None]:
    """For writes that may be skipped: hours of computing must not be lost to a restart of the database."""
    try:
        yield
    except OUTAGES:
        if connection.in_atomic_block:
            raise
        _drop_connection()


def _drop_connection() -> None:
    if not connection.in_atomic_block:
        connection.close()


def _explain(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "The worker ran out of memory."
    if isinstance(error, (*OUTAGES, OSError)):
        return "The server could not read or write its data. Is its disk full? Nothing was changed."
    return f"This is a fault in cognateweb ({type(error).__name__}). Nothing was changed; the log has the details."
