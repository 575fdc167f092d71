import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from annotation.jobs.kinds import KINDS, Kind
from annotation.jobs.models import Job, Queue, State
from annotation.jobs.services import MAX_ATTEMPTS, cancel_job, start_job
from tests.servers import free_port, wait_until
from tests.site import site_environment

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def new_worker(scope, monkeypatch):
    for name in ("killer", "slow"):
        monkeypatch.setitem(KINDS, name, Kind(None, Queue.LONG, None))
    command = [sys.executable, Path(__file__).with_name("faulty_worker.py")]

    def start(**variables):
        environment = site_environment() | {"COGNATEWEB_LEASE": "1", **variables}
        return workers.enter_context(subprocess.Popen(command, env=environment, stdin=subprocess.PIPE))

    with ExitStack() as workers:
        yield start


def reaches(job, **values):
    wait_until(Job.objects.filter(pk=job.pk, **values).exists, values)


def test_a_job_outlives_a_stopped_worker_and_a_killed_one(scope, new_worker):
    job, worker = start_job(scope, "slow", "Slow"), new_worker()
    reaches(job, message="Waiting")
    worker.terminate()
    assert worker.wait(20) == 0
    reaches(job, state=State.QUEUED, attempts=0)

    worker = new_worker()
    reaches(job, message="Waiting")
    worker.kill()
    new_worker()
    reaches(job, state=State.DONE, attempts__gt=1)

    cancelled = start_job(scope, "slow", "Slow")
    reaches(cancelled, message="Waiting")
    cancel_job(cancelled, scope.user)
    reaches(start_job(scope, "slow", "Next"), state=State.RUNNING)


def test_a_job_is_found_without_a_broker_and_given_up_if_it_kills_its_worker(scope, new_worker):
    job = start_job(scope, "killer", "Killer")
    Job.objects.update(attempts=MAX_ATTEMPTS - 1)
    assert new_worker(CELERY_BROKER_URL=f"redis://127.0.0.1:{free_port()}").wait(120) == -9
    last = new_worker()
    reaches(job, state=State.FAILED, error__contains="worker stopped")
    assert last.poll() is None
