"""Kills each part of a running site, and fills its disk, during each kind of job and a stream of edits.

usage: python -m benchmarks.faults [--set-up laptop|team] [--fault NAME] [--disk DIR]

It starts servers of its own, on this machine. The team's set-up needs Postgres and Redis to be installed. To fill a
disk it mounts a small one, which takes root; anyone else can name an empty folder on a disk of under 1 GB.
"""

import argparse
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.made_up import made_up_file
from tests.live_site import Answer, LiveSite, Visitor, laptop_site, team_site
from tests.servers import Service, children_of, scratch_folder, wait_until

LEASE_SECONDS = "4"  # shorter than the default, so that the script need not wait long for each recovery
OUTAGE_SECONDS = 3
LARGEST_DISK = 10**9
LANGUAGES, CONCEPTS, IMPORTED_LANGUAGES = 30, 200, 100
DATASETS = "/api/v1/datasets/"


@dataclass
class Trial:
    site: LiveSite
    client: Visitor
    disk: Path | None


def restart(*services: Service) -> None:
    for service in services:
        service.kill()
    time.sleep(OUTAGE_SECONDS)
    for service in services:
        service.start()


def kill_workers(trial: Trial) -> None:
    if trial.site.workers:
        restart(*trial.site.workers)
    else:
        for pid in children_of(trial.site.web.process.pid):  # the site starts them again
            os.kill(pid, signal.SIGKILL)


def fill_disk(trial: Trial) -> None:
    filler = trial.disk / "filler"
    deadline = time.monotonic() + OUTAGE_SECONDS
    with filler.open("wb", buffering=0) as file:
        while time.monotonic() < deadline:  # it takes whatever the database frees, too
            try:
                file.write(bytes(2**20))
            except OSError:
                time.sleep(0.01)
    filler.unlink()
    if (postgres := trial.site.postgres) and not postgres.is_ready():
        restart(postgres)  # it shuts down when it cannot write its log


FAULTS: dict[str, Callable[[Trial], None]] = {
    "worker": kill_workers,
    "site": lambda trial: restart(trial.site.web),
    "redis": lambda trial: restart(trial.site.redis),
    "postgres": lambda trial: restart(trial.site.postgres),
    "disk": fill_disk,
}


class EditStream:
    """Adds one word after another, and remembers which of them the site said it had stored."""

    def __init__(self, client: Visitor) -> None:
        self.client = client
        self.base = f"{DATASETS}{client.finish(client.upload(DATASETS, 'edited.tsv', made_up_file(5, 20)))}/"
        client.finish(client.post(f"{self.base}runs/", method="turchin"))  # so that each edit starts a job too
        self.word = client.get(f"{self.base}forms/").json()["results"][0]
        self.acknowledged: list[str] = []
        self.statuses: Counter[int] = Counter()

    @contextmanager
    def flowing(self) -> Iterator[None]:
        ended = threading.Event()

        def add_words() -> None:
            pause = 0.0
            while not ended.wait(pause):
                start = time.monotonic()
                text = f"word{self.statuses.total()}"
                place = {"language": self.word["language"], "concept": self.word["concept"]}
                answer = self.client.post(f"{self.base}forms/", text=text, segments=["t", "a"], **place)
                pause = max(0.1, 3 * (time.monotonic() - start))  # which leaves the workers some time
                self.statuses[answer.status] += 1
                if answer.status == 201:
                    self.acknowledged.append(text)

        thread = threading.Thread(target=add_words)
        thread.start()
        try:
            yield
            so_far = len(self.acknowledged)
            wait_until(lambda: len(self.acknowledged) > so_far, "the site to take edits again")
        finally:
            ended.set()
            thread.join()

    def problems(self) -> Iterator[str]:
        stored = [form["text"] for form in all_rows(self.client, f"{self.base}forms/") if "word" in form["text"]]
        if lost := set(self.acknowledged) - set(stored):
            yield f"{len(lost)} acknowledged edits are lost"
        if len(stored) != len(all_rows(self.client, f"{self.base}edits/")):
            yield "the history and the words disagree"
        if unexplained := set(self.statuses) - {0, 201, 503}:
            yield f"edits got the status {unexplained}"


def all_rows(client: Visitor, path: str) -> list[dict]:
    rows = []
    while path:
        page = client.get(path).json()
        rows += page["results"]
        path = page["next"] and page["next"][page["next"].index("/api/") :]
    return rows


def import_problems(client: Visitor, dataset: int, job: dict) -> Iterator[str]:
    exported = client.get(f"{DATASETS}{dataset}/export/tsv/")
    if job["state"] != "done" and exported.status != 404:
        yield "a failed import left its dataset"
    if job["state"] == "done" and exported.content.count(b"\tLanguage ") != IMPORTED_LANGUAGES * CONCEPTS:
        yield "the dataset is half imported"


def run_trials(trial: Trial, set_up: str, faults: list[str]) -> Iterator[bool]:
    client, large = trial.client, made_up_file(IMPORTED_LANGUAGES, CONCEPTS, judged=0.5)
    base = f"{DATASETS}{client.finish(client.upload(DATASETS, 'usual.tsv', made_up_file(LANGUAGES, CONCEPTS)))}/"
    seeds = iter(range(1000))  # with the same seed, a worker would reuse its earlier work
    jobs: dict[str, Callable[[], Answer]] = {
        "import": lambda: client.upload(DATASETS, "large.tsv", large),
        "detection": lambda: client.post(f"{base}runs/", seed=next(seeds)),
        "tree": lambda: client.post(f"{base}trees/"),
    }
    edits = EditStream(client)
    for fault in faults:
        for name, start in jobs.items():
            before = edits.statuses.copy()
            with edits.flowing():
                started = start().json()
                hit = client.await_job(started["job"], ("running", "done", "failed"), every=0.05)["state"] == "running"
                FAULTS[fault](trial)
                job = client.await_job(started["job"])
            problems = list(edits.problems())
            problems += import_problems(client, started["id"], job) if name == "import" else []
            problems += ["the job was over before the fault"] * (not hit)
            if job["state"] != "done" and not (fault == "disk" and "disk" in job["error"]):
                problems.append(f"the job failed: {job['error']}")
            report(set_up, fault, name, job, edits.statuses - before, problems)
            yield not problems
    if "worker" in faults:
        job = kill_every_attempt(trial, jobs["tree"]().json()["job"])
        given_up = "worker stopped" in job["error"]
        report(set_up, "worker, at every try", "tree", job, Counter(), [] if given_up else ["the job was not given up"])
        yield given_up
    wait_until(lambda: not any(client.get("/healthz").json()["seconds_waiting"].values()), "every job to be taken")


def kill_every_attempt(trial: Trial, job_id: int) -> dict:
    def begun_or_ended(attempt: int) -> dict | None:
        job = trial.client.job(job_id)
        return job if job.get("attempts", 0) >= attempt or job["state"] in ("done", "failed") else None

    for attempt in range(1, 10):
        job = wait_until(partial(begun_or_ended, attempt), "the next attempt")
        if job["state"] != "running":
            break
        kill_workers(trial)
    return job


def report(set_up: str, fault: str, name: str, job: dict, edits: Counter[int], problems: list[str]) -> None:
    ending = f"{job['state']}: {job['error']}" if job["error"] else job["state"]
    cells = [set_up, fault, name, ending, job["attempts"], edits[201], edits.total() - edits[201]]
    print("|", " | ".join(map(str, [*cells, "; ".join(problems) or "nothing"])), "|", flush=True)


@contextmanager
def small_disk(scratch: Path, given: Path | None) -> Iterator[Path | None]:
    if given:
        if shutil.disk_usage(given).total > LARGEST_DISK:
            sys.exit(f"{given} is on a disk too large to fill.")
        disk = given / scratch.name
        disk.mkdir()
        try:
            yield disk
        finally:
            shutil.rmtree(disk)
        return
    disk = scratch / "disk"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=700m", "tmpfs", disk], capture_output=True).returncode:
        print("No disk is filled, as none could be mounted. Name one with --disk.", file=sys.stderr)
        yield None
        return
    try:
        yield disk
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


def try_set_up(set_up: str, faults: list[str], given_disk: Path | None) -> bool:
    with ExitStack() as stack:
        scratch = stack.enter_context(scratch_folder())
        disk = stack.enter_context(small_disk(scratch, given_disk))
        data = (disk or scratch) / "database"
        if set_up == "laptop":
            site = stack.enter_context(laptop_site(scratch, data=data, COGNATEWEB_LEASE=LEASE_SECONDS))
        else:
            site = stack.enter_context(team_site(scratch, database_folder=data, COGNATEWEB_LEASE=LEASE_SECONDS))
        possible = {"worker": True, "site": True, "redis": site.redis, "postgres": site.postgres, "disk": disk}
        trial, passed = Trial(site, site.new_client("tester"), disk), False
        try:
            passed = all(list(run_trials(trial, set_up, [fault for fault in faults if possible[fault]])))
            return passed
        finally:
            for log in [] if passed else sorted(scratch.glob("*.log")):
                print(f"--- {log.name}\n{log.read_text()[-3000:]}", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--set-up", choices=["laptop", "team"], action="append")
    parser.add_argument("--fault", choices=FAULTS, action="append")
    parser.add_argument("--disk", type=Path, metavar="DIR")
    args = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped
    print("| set-up | fault | during | the job | its attempts | edits acknowledged | edits refused | went wrong |")
    print("|---|---|---|---|--:|--:|--:|---|")
    passed = [try_set_up(set_up, args.fault or list(FAULTS), args.disk) for set_up in args.set_up or ["laptop", "team"]]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
