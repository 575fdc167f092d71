"""What a Celery worker does."""

import logging
import threading
import time
from typing import Any

from celery import shared_task
from celery.signals import worker_ready
from django.db import close_old_connections, connection

from annotation.jobs import attempt
from annotation.jobs.services import recover_jobs

SECONDS_BETWEEN_RECOVERIES = 5

logger = logging.getLogger(__name__)


@shared_task(name="run_job")
def run_job(job_id: int) -> None:
    close_old_connections()
    attempt.run_job(job_id)


@worker_ready.connect
def start_recovering(**signal: Any) -> None:
    threading.Thread(target=_recover_for_ever, daemon=True).start()


def _recover_for_ever() -> None:
    while True:
        try:
            recover_jobs()
        except Exception as error:
            logger.warning("Could not look for abandoned jobs: %s", error)
            connection.close()
        time.sleep(SECONDS_BETWEEN_RECOVERIES)
