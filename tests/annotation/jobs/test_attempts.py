import threading
from datetime import timedelta

import pytest
from django.db import OperationalError
from django.db.models import F, QuerySet
from django.utils import timezone

from annotation.access.models import Role
from annotation.jobs import services
from annotation.jobs.attempt import Superseded, claim, run_job
from annotation.jobs.kinds import KINDS, Kind
from annotation.jobs.models import Job, Queue, State
from annotation.jobs.recovery import LOOKS_BEFORE_DEAD, LeaseWatch, next_overdue
from annotation.jobs.services import MAX_ATTEMPTS, cancel_job, start_job
from annotation.wordlists.models import Dataset
from engine.errors import InputError
from tests.site import add_member, finish_jobs


@pytest.fixture
def start(scope, monkeypatch):
    def start(work=rename, clean_up=None):
        monkeypatch.setitem(KINDS, "test", Kind(work, Queue.QUICK, clean_up))
        return start_job(scope, "test", "Testing")

    return start


def rename(attempt):
    with attempt.finishing() as result:
        Dataset.objects.update(name=f"Attempt {attempt.job.attempts}")
        result["answer"] = 42


def failing(error):
    def work(attempt):
        with attempt.finishing():
            Dataset.objects.update(name="Half done")
            raise error

    return work


def now(job):
    return Job.objects.get(pk=job.pk)


def expire_leases():
    Job.objects.update(lease=timezone.now() - timedelta(minutes=1))


def watch_until_dead():
    expire_leases()
    watch = LeaseWatch()
    for _ in range(LOOKS_BEFORE_DEAD):
        watch.look()


def test_a_repeated_message_runs_a_job_once(start):
    job = start()
    run_job(job.pk)
    run_job(job.pk)
    assert (now(job).state, now(job).attempts, now(job).result) == (State.DONE, 1, {"answer": 42})


@pytest.mark.parametrize(
    ("error", "said", "attempts"),
    [
        (InputError("Row 3 has no concept."), "Row 3 has no concept.", 1),
        (KeyError("an inner detail"), "a fault in cognateweb (KeyError)", 1),
        (MemoryError(), "out of memory", 1),
        (OperationalError("database or disk is full"), "disk full", MAX_ATTEMPTS),
    ],
)
def test_a_failed_job_says_why_stores_nothing_and_is_cleaned_up(start, error, said, attempts):
    cleaned = []
    job = start(failing(error), cleaned.append)
    finish_jobs()
    assert (now(job).state, now(job).attempts, cleaned) == (State.FAILED, attempts, [job])
    assert said in now(job).error
    assert Dataset.objects.get().name == "Small"


def test_a_job_ends_even_if_its_clean_up_fails(start):
    job = start(failing(InputError("No.")), clean_up=lambda job: 1 / 0)
    finish_jobs()
    assert now(job).state == State.FAILED


def test_a_cancelled_job_stops_at_its_next_report_and_stores_nothing(start, user):
    job = start()
    attempt = claim(job.pk)
    cancel_job(job, user)
    with pytest.raises(Superseded):
        attempt.progress(0.5, "Half way")
    attempt.run()
    assert (now(job).state, Dataset.objects.get().name) == (State.CANCELLED, "Small")


def test_someone_else_needs_to_be_a_curator_to_cancel(start, scope, client):
    job = start()
    for role, status, state in [(Role.ANNOTATOR, 403, State.QUEUED), (Role.CURATOR, 200, State.CANCELLED)]:
        client.force_login(add_member(scope, role.label, role).user)
        assert (client.post(f"/jobs/{job.pk}/cancel/").status_code, now(job).state) == (status, state)


def test_a_worker_that_was_taken_for_dead_can_store_nothing(start):
    job = start()
    first = claim(job.pk)
    watch_until_dead()
    second = claim(job.pk)
    first.run()
    assert Dataset.objects.get().name == "Small"
    second.run()
    assert Dataset.objects.get().name == "Attempt 2"


def test_a_worker_that_still_renews_its_lease_keeps_its_job_however_late_it_is(start):
    job = start()
    claim(job.pk)
    expire_leases()
    watch = LeaseWatch()
    for _ in range(3 * LOOKS_BEFORE_DEAD):
        watch.look()
        Job.objects.update(lease=F("lease") + timedelta(seconds=1))
    assert (now(job).state, now(job).attempts) == (State.RUNNING, 1)


def test_a_job_that_keeps_killing_its_worker_is_given_up(start):
    job = start()
    while claim(job.pk):
        watch_until_dead()
    assert (now(job).state, now(job).attempts) == (State.FAILED, MAX_ATTEMPTS)
    assert "worker stopped" in now(job).error


def test_stopping_a_worker_costs_its_job_no_attempt(start):
    job = start()
    for _ in range(MAX_ATTEMPTS + 1):
        claim(job.pk).hand_back()
    run_job(job.pk)
    assert (now(job).state, now(job).attempts) == (State.DONE, 1)


@pytest.mark.django_db(transaction=True)
def test_a_job_computes_on_through_an_outage_of_the_database(start, monkeypatch):
    def refuse(*arguments, **values):
        raise OperationalError

    def work(attempt):
        with monkeypatch.context() as outage:
            outage.setattr(QuerySet, "update", refuse)
            attempt.progress(0.5, "Half way")
        rename(attempt)

    monkeypatch.setattr(services, "_send", lambda *message: None)
    job = start(work)
    run_job(job.pk)
    assert (now(job).state, now(job).attempts) == (State.DONE, 1)


def test_nobody_waits_for_a_broker_that_hangs_and_an_idle_worker_finds_the_job(
    start, monkeypatch, django_capture_on_commit_callbacks
):
    answering, sent = threading.Event(), threading.Semaphore(0)
    monkeypatch.setattr(services, "_send", lambda *message: answering.wait(60) and sent.release())
    with django_capture_on_commit_callbacks(execute=True):
        job = start()
    assert not sent.acquire(blocking=False)
    answering.set()
    assert sent.acquire(timeout=60)
    assert next_overdue([Queue.QUICK]) is None
    expire_leases()
    assert (next_overdue([Queue.QUICK]), next_overdue([Queue.LONG])) == (job.pk, None)
