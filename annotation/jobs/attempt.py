"""One worker's attempt at a job."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import DatabaseError, InterfaceError, OperationalError, connection, transaction
from django.db.models import F, QuerySet
from django.http import Http404
from django.utils import timezone

from annotation.access.scope import Scope, open_scope
from annotation.errors import Conflict
from annotation.jobs.kinds import KINDS
from annotation.jobs.models import Job, State
from annotation.jobs.services import LEASE, MAX_ATTEMPTS, abandon, new_lease
from engine.errors import InputError

SECONDS_BETWEEN_REPORTS = 0.25

logger = logging.getLogger(__name__)


class Superseded(Exception):
    """The job was cancelled, or handed to another worker."""


class Attempt:
    def __init__(self, job: Job) -> None:
        self.job = job
        self._reported = 0.0

    @property
    def current(self) -> QuerySet[Job]:
        """The job's row, for as long as this attempt holds it."""
        return Job.objects.filter(pk=self.job.pk, state=State.RUNNING, attempts=self.job.attempts)

    @cached_property
    def scope(self) -> Scope:
        """That of the person who started the job, with the rights that they have now."""
        return open_scope(self.job.owner, self.job.dataset_id or 0, layer_id=self.job.layer_id)

    def progress(self, done: float, message: str) -> None:
        if time.monotonic() - self._reported >= SECONDS_BETWEEN_REPORTS:
            self._update(progress=done, message=message)
            self._reported = time.monotonic()

    @contextmanager
    def finishing(self) -> Iterator[dict[str, Any]]:
        """The one transaction in which a job stores what it made. What goes into the dict becomes its result."""
        with transaction.atomic():
            self._update(lease=new_lease())  # locks the row: a cancel now waits, and comes too late
            result: dict[str, Any] = {}
            yield result
            self._update(state=State.DONE, progress=1, message="", result=result, ended=timezone.now())

    def _update(self, **values: Any) -> None:
        if not self.current.update(**values):
            raise Superseded


def run_job(job_id: int) -> None:
    queued = Job.objects.filter(pk=job_id, state=State.QUEUED)
    with transaction.atomic():
        if not queued.update(state=State.RUNNING, attempts=F("attempts") + 1, lease=new_lease()):
            return
        attempt = Attempt(Job.objects.get(pk=job_id))
    try:
        with _renewing_lease(attempt):
            KINDS[attempt.job.kind].work(attempt)
    except Superseded:
        pass
    except (InputError, Conflict, PermissionDenied, Http404) as error:
        abandon(attempt.current, State.FAILED, str(error))
    except Exception as error:
        logger.exception("Job %s failed", job_id)
        if isinstance(error, OperationalError | InterfaceError) and attempt.job.attempts < MAX_ATTEMPTS:
            return  # the database may come back: the lease runs out, and the job is tried again
        abandon(attempt.current, State.FAILED, _explain(error))


def _explain(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "The worker ran out of memory."
    if isinstance(error, OperationalError | OSError):
        return f"The server could not read or write its data ({error}). Is its disk full?"
    return f"This is a fault in cognateweb ({type(error).__name__}). Nothing was changed; the log has the details."


@contextmanager
def _renewing_lease(attempt: Attempt) -> Iterator[None]:
    ended = threading.Event()

    def renew() -> None:
        while not ended.wait(LEASE.total_seconds() / 4):
            with suppress(DatabaseError):
                attempt.current.update(lease=new_lease())
            connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        ended.set()
