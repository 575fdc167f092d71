"""RAxML and MrBayes in jobs."""

import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from threading import Thread
from unittest.mock import Mock

import pytest
from django.db import OperationalError, connection
from django.test.utils import CaptureQueriesContext

from annotation.jobs.attempt import Superseded, claim, run_job
from annotation.jobs.models import Job, Queue, State
from annotation.trees import parts
from annotation.trees.models import Part
from annotation.trees.parts import HELPER
from engine.formats.newick import parse_newick
from engine.trees.programs import PROGRAMS
from engine.trees.runs import execute
from tests import site
from tests.needs import program
from tests.processes import processes_under
from tests.servers import wait_until

FIVE = ["Old Norse", "K'iche'", "2", "普通话", "<b>&"]


@pytest.fixture
def folders(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path


@pytest.fixture
def two_workers(transactional_db):
    """One for each queue, as `cognateweb` and Docker Compose start them."""
    with ExitStack() as workers:
        for queue in Queue.values:
            command = [sys.executable, "-m", "cognateweb", "worker", "--queue", queue, "--exit-with-parent"]
            workers.enter_context(subprocess.Popen(command, env=site.site_environment(), stdin=subprocess.PIPE))
        yield


@contextmanager
def working_on(job_id):
    def work():
        run_job(job_id)
        connection.close()

    thread = Thread(target=work)
    thread.start()
    try:
        yield
    finally:
        Job.objects.filter(pk=job_id, state=State.RUNNING).update(state=State.CANCELLED)
        thread.join()


@pytest.mark.parametrize(
    ("settings", "figure"),
    [({"method": "raxml", "starts": 1, "resamples": 1}, "log_likelihoods"), ({"method": "mrbayes"}, "split_deviation")],
)
def test_one_worker_does_all_the_runs_and_keeps_the_log(api, build, settings, figure):
    program(*PROGRAMS[settings["method"]].commands)
    tree = build(languages=FIVE, generations=1000, **settings)
    assert sorted(parse_newick(tree["newick"]).leaf_names()) == sorted(FIVE)
    assert figure in tree["report"]
    assert b"===== Run 2 =====" in api.get(f"trees/{tree['id']}/log/")
    assert not Part.objects.exists()


def test_a_curve_is_drawn_with_mrbayes(build):
    program("mb")
    curve = build("curves", method="mrbayes", languages=FIVE, generations=1000, step=60)
    assert [point["concepts"] for point in curve["points"]] == [59]
    assert curve["report"]["unconverged"] == [59, 60]


@pytest.mark.django_db(transaction=True)
def test_a_second_worker_shares_the_runs_and_a_cancel_stops_both(api, folders):
    program("mb")
    started = api.post("trees/", method="mrbayes", generations=10**8)
    with working_on(started["job"]):
        wait_until(Job.objects.filter(kind=HELPER).exists, "a call for help")
        helper = Job.objects.get(kind=HELPER)
        with working_on(helper.pk):
            wait_until(lambda: len(processes_under(folders)) == 2, "two programs")
            wait_until(lambda: b"MrBayes" in api.get(f"trees/{started['id']}/log/"), "the log")
            api.post(f"/jobs/{started['job']}/cancel/")
            wait_until(Job.objects.filter(pk=helper.pk, state=State.DONE).exists, "the job to end")
    assert (processes_under(folders), list(folders.iterdir()), Part.objects.count()) == ([], [], 0)
    assert api.get(f"trees/{started['id']}/")["state"] == "cancelled"
    assert b"MrBayes" in api.get(f"trees/{started['id']}/log/")


@pytest.mark.django_db(transaction=True)
def test_the_run_of_a_helper_that_died_is_done_again(api):
    program("mb")
    started = api.post("trees/", method="mrbayes", languages=FIVE, generations=10_000)
    with working_on(started["job"]):
        wait_until(Job.objects.filter(kind=HELPER).exists, "a call for help")
        helpers = Job.objects.filter(kind=HELPER)
        helpers.update(state=State.RUNNING, attempts=1)
        assert Part.objects.filter(job=None).update(job=helpers.get(), attempt=1) == 1
        wait_until(Part.objects.filter(output__isnull=False).exists, "the first run")
        helpers.update(state=State.FAILED)
        wait_until(Job.objects.filter(pk=started["job"], state=State.DONE).exists, "the job to end")
    assert api.get(f"trees/{started['id']}/")["report"]["sampled_trees"] == 752


def test_a_long_tree_never_holds_up_a_proposal(two_workers, api):
    program("mb")
    started = api.post("trees/", method="mrbayes", generations=10**8)
    try:
        wait_until(Part.objects.filter(job=started["job"]).exists, "the first run")
        run = api.post("runs/", method="turchin")
        wait_until(Job.objects.filter(pk=run["job"], state=State.DONE).exists, "the job to end")
        assert Job.objects.filter(pk=started["job"], queue=Queue.LONG, state=State.RUNNING).exists()
    finally:
        api.post(f"/jobs/{started['job']}/cancel/")


def test_the_page_and_the_job_say_how_to_install_a_missing_program(api, scope, signed_in, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "sudo apt install raxml" in signed_in.get(scope.url("trees")).text
    started = api.post("trees/", method="mrbayes")
    site.finish_jobs()
    assert "sudo apt install mrbayes" in signed_in.get(scope.url("tree", started["id"])).text


@pytest.mark.django_db(transaction=True)
def test_the_run_of_a_worker_that_was_stopped_is_done_again(api, monkeypatch):
    program("mb")
    started = api.post("trees/", method="mrbayes", languages=FIVE, generations=1000)
    attempt = claim(started["job"])
    with monkeypatch.context() as patch:
        patch.setattr(parts, "execute", Mock(side_effect=Superseded))
        attempt.run()
    attempt.hand_back()
    with working_on(started["job"]):
        wait_until(Job.objects.filter(pk=started["job"], state=State.DONE).exists, "the job to end")


@pytest.mark.django_db(transaction=True)
def test_a_run_outlasts_an_outage_and_stores_its_log_only_when_that_has_grown(api, monkeypatch):
    program("mb")
    started = api.post("trees/", method="mrbayes", languages=FIVE, generations=1000)
    writes = []

    def execute_through_an_outage(run, settings, watch):
        with connection.execute_wrapper(Mock(side_effect=OperationalError)):
            watch(0.1, "begun")
        with CaptureQueriesContext(connection) as queries:
            for log in ("begun", "begun", "begun and going"):
                watch(0.1, log)
        writes.append(sum(query["sql"].startswith('UPDATE "trees_part"') for query in queries))
        return execute(run, settings, watch)

    monkeypatch.setattr(parts, "execute", execute_through_an_outage)
    run_job(started["job"])
    assert (Job.objects.get(pk=started["job"]).state, writes) == (State.DONE, [2, 2])
