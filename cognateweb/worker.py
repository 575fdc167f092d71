"""A worker process: one job at a time, which itself uses every core, and a little upkeep beside it."""

import logging
import os
import signal
import sqlite3
import threading
import time
import warnings
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from typing import Any

from celery.exceptions import SecurityWarning
from celery.signals import worker_ready
from django.conf import settings
from django.core.management import call_command
from django.db import close_old_connections, connection
from kombu.transport import sqlalchemy

from annotation.jobs.attempt import Attempt, claim
from annotation.jobs.models import Queue
from annotation.jobs.recovery import LeaseWatch, next_overdue
from annotation.jobs.services import seconds_between_renewals
from annotation.jobs.signals import tidying
from cognateweb.celery import app
from cognateweb.kernels import CompilerWatch, load_kernels

COMPILING = "Compiling for this computer, which can take a minute and happens only once"
SECONDS_BEFORE_TIDYING = 60
SECONDS_BETWEEN_TIDYINGS = 3600
SECONDS_TO_STOP = 2

logger = logging.getLogger(__name__)


class Worker:
    def __init__(self, queues: Sequence[str]) -> None:
        self.queues = queues
        self.attempt: Attempt | None = None
        self.busy = threading.Lock()
        self.stopping = False
        self.leases = LeaseWatch()
        self.compiler = CompilerWatch()

    def run(self) -> None:
        @app.task(name="run_job", shared=False)
        def run_job(job_id: int) -> None:
            self._run_job(job_id)

        # As a transport option, kombu would hand this to create_engine, which refuses it.
        sqlalchemy.Transport.polling_interval = 0.2
        os.environ["CELERY_SKIP_CHECKS"] = "1"  # Django's checks would import every page
        warnings.simplefilter("ignore", SecurityWarning)  # as root, Celery advises an option that we do not have
        worker_ready.connect(self._take_signals)
        self._take_signals()  # now, and again once Celery has put its own handlers in place
        _repeat(self._watch_leases, seconds_between_renewals())
        _repeat(self._run_overdue_jobs, seconds_between_renewals())
        _repeat(self._explain_wait, 1)
        _repeat(_tidy, SECONDS_BETWEEN_TIDYINGS, first_after=SECONDS_BEFORE_TIDYING)
        if Queue.QUICK in self.queues:
            threading.Thread(target=load_kernels, args=(self.compiler,), daemon=True).start()
        alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
        queues = ",".join(self.queues)
        app.worker_main(["--quiet", "worker", "--pool=solo", f"--queues={queues}", "--loglevel=WARNING", *alone])

    def stop(self, *signal_and_frame: Any) -> None:
        """At once, leaving the job to the next worker. Celery would wait for it, and a tree can take hours."""
        self.stopping = True
        threading.Timer(2 * SECONDS_TO_STOP, os._exit, [1]).start()  # in case the database does not answer
        threading.Thread(target=self._hand_back_and_exit).start()

    def _hand_back_and_exit(self) -> None:
        if attempt := self.attempt:
            attempt.stopping = True
            self.busy.acquire(timeout=SECONDS_TO_STOP)  # time for the job to end its programs and delete its files
            attempt.hand_back()
        os._exit(0)

    def _take_signals(self, **signal_arguments: Any) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self.stop)

    def _run_job(self, job_id: int) -> None:
        with self.busy:
            close_old_connections()
            if self.stopping or (attempt := claim(job_id)) is None:
                return
            self.attempt = attempt
            try:
                attempt.run()
            finally:
                self.attempt = None

    def _run_overdue_jobs(self) -> None:
        while not (self.busy.locked() or self.stopping) and (job_id := next_overdue(self.queues)):
            self._run_job(job_id)

    def _watch_leases(self) -> None:
        self.leases.look()
        settings.WORKER_PULSE.touch()

    def _explain_wait(self) -> None:
        if (attempt := self.attempt) and self.compiler.busy and time.monotonic() - attempt.reported > 1:
            attempt.current.update(message=COMPILING)


def _tidy() -> None:
    tidying.send_robust(None)  # logs what a receiver raises, and goes on to the next
    call_command("clearsessions")
    if settings.LOCAL_BROKER.exists():
        with closing(sqlite3.connect(settings.LOCAL_BROKER)) as broker, broker, suppress(sqlite3.OperationalError):
            broker.execute("DELETE FROM kombu_message WHERE NOT visible")  # kombu only hides what it has delivered


def _repeat(chore: Callable[[], None], seconds: float, first_after: float = 0) -> None:
    def loop() -> None:
        time.sleep(first_after)
        while True:
            try:
                chore()
            except Exception as error:
                logger.warning("Upkeep failed, and will be tried again: %s", error)
                connection.close()
            time.sleep(seconds)

    threading.Thread(target=loop, daemon=True).start()
