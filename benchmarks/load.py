"""A team's site under load: reviewers at a human pace while detections run, then a batch on one worker and on two.

usage: python -m benchmarks.load [--reviewers N] [--seconds N] [--runs N]

It starts Postgres, Redis, the site and its workers on this machine, and sends requests only to those.
"""

import argparse
import os
import random
import re
import signal
import sys
import time
import uuid
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import datetime
from functools import partial

import numpy as np

from benchmarks.made_up import made_up_file
from cognateweb.site import open_site
from tests.live_site import Answer, LiveSite, Visitor, team_site
from tests.servers import running, scratch_folder

LANGUAGES, CONCEPTS = 50, 200
SECONDS_TO_THINK = (2, 8)
SECONDS_BETWEEN_PULSES = 3
SECONDS_BETWEEN_QUEUES = 20
ONE_THREAD = {"COGNATEWEB_THREADS": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


class Reviewer:
    """Sends what the concept page sends: it reads evidence, corrects a few words, accepts, and goes on."""

    def __init__(self, browser: Visitor, dataset: int, concepts: list[int], deadline: float) -> None:
        self.browser, self.concepts, self.deadline = browser, concepts, deadline
        self.pages = f"/datasets/{dataset}/"
        self.chance = random.Random(concepts[0])
        self.timings: dict[str, list[float]] = defaultdict(list)
        self.errors: list[str] = []
        self.board: dict[str, str] = {}
        self.rows: list[str] = []
        self.next_pulse, self.next_queue = 0.0, time.monotonic() + self.chance.uniform(0, SECONDS_BETWEEN_QUEUES)
        self.following = concepts[0]

    def work(self) -> None:
        time.sleep(self.chance.uniform(0, SECONDS_TO_THINK[1]))
        self.show(self.timed("open the page", self.browser.get, f"{self.pages}concepts/{self.concepts[0]}/"))
        for following in self.concepts[1:] * 1000:
            self.following = following
            ahead = self.look_ahead()
            for action in ("split", "doubt", "undo", "accept"):
                row = self.chance.choice(self.rows)
                self.timed("evidence", self.browser.get, self.address(f"evidence/?row={row}&{self.on_screen()}"))
                self.think()
                if time.monotonic() > self.deadline:
                    return
                self.act(action, rows=row)
            self.show(ahead)

    def look_ahead(self) -> Answer:
        fetch = partial(self.browser.get, HX_Request="true")
        return self.timed("next concept, ahead", fetch, f"{self.pages}concepts/{self.following}/")

    def think(self) -> None:
        until = min(time.monotonic() + self.chance.uniform(*SECONDS_TO_THINK), self.deadline + 0.01)
        while self.next_pulse < until:
            time.sleep(max(0, self.next_pulse - time.monotonic()))
            self.pulse()
            self.next_pulse = time.monotonic() + SECONDS_BETWEEN_PULSES
        time.sleep(max(0, until - time.monotonic()))

    def pulse(self) -> None:
        seen = {name: self.board[name] for name in ("version", "proposal", "view")}
        is_due = time.monotonic() > self.next_queue
        self.timed("pulse", self.browser.submit, self.address("pulse/"), queue="yes" * is_due, **seen)
        if is_due:
            self.next_queue = time.monotonic() + SECONDS_BETWEEN_QUEUES
            self.look_ahead()
            self.timed("queue", self.browser.get, f"{self.pages}review/queue/")

    def act(self, action: str, **fields: object) -> None:
        seen = {name: self.board[name] for name in ("version", "proposal", "view")}
        kind, ending = ("accept", "act/?brief=yes") if action == "accept" else ("edit", "act/")
        self.show(
            self.timed(
                kind, self.browser.submit, self.address(ending), action=action, key=uuid.uuid4(), **seen, **fields
            )
        )

    def show(self, answer: Answer) -> None:
        if head := re.search(r'<div id="board"[^>]*>', answer.text):
            self.board = dict(re.findall(r'data-(\w+)="([^"]*)"', head[0]))
            self.rows = re.findall(r'data-row="([^"]+)"', answer.text)

    def address(self, ending: str) -> str:
        return f"{self.pages}concepts/{self.board['concept']}/{ending}"

    def on_screen(self) -> str:
        return f"proposal={self.board['proposal']}&view={self.board['view']}"

    def timed(self, kind: str, send: Callable[..., Answer], path: str, **fields: object) -> Answer:
        start = time.perf_counter()
        answer = send(path, **fields)
        self.timings[kind].append(1000 * (time.perf_counter() - start))
        if answer.status != 200:
            self.errors.append(f"{answer.status} for {fields.get('action', kind)}")
        return answer


def logged_in_members(site: LiveSite, dataset: int, number: int) -> list[Visitor]:
    """Made in the database, as hashing so many passwords would take longer than the benchmark."""
    os.environ.update(site.environment)
    open_site(argparse.Namespace(data=None), migrate=False)
    from django.db import connection
    from django.test import Client

    from annotation.access.models import Membership, Role
    from annotation.accounts.services import add_user

    browsers = []
    for place in range(number):
        user, client, browser = add_user(f"reviewer{place}", None), Client(), Visitor(site.port)
        Membership.objects.create(dataset_id=dataset, user=user, role=Role.ANNOTATOR)
        client.force_login(user)
        browser.cookies.update(client.cookies)
        browser.get(f"/datasets/{dataset}/review/queue/")
        browsers.append(browser)
    connection.close()
    return browsers


def review_together(site: LiveSite, client: Visitor, dataset: int, number: int, seconds: float) -> bool:
    base = f"/api/v1/datasets/{dataset}/"
    concepts = [concept["id"] for concept in client.get(f"{base}concepts/?limit={CONCEPTS}").json()["results"]]
    browsers = logged_in_members(site, dataset, number)
    for concept in concepts[:8]:  # each process of the site loads its code and kernels
        browsers[0].get(f"/datasets/{dataset}/concepts/{concept}/")
    deadline = time.monotonic() + seconds
    reviewers = [
        Reviewer(browser, dataset, concepts[place::number], deadline) for place, browser in enumerate(browsers)
    ]
    detections = 0
    with ThreadPoolExecutor(number) as pool:
        working = [pool.submit(reviewer.work) for reviewer in reviewers]
        while time.monotonic() < deadline:
            detections += 1
            client.finish(client.post(f"{base}runs/", seed=detections, use_judgments=False))
        for work in working:
            work.result()

    timings = defaultdict(list)
    for reviewer in reviewers:
        for kind, milliseconds in reviewer.timings.items():
            timings[kind] += milliseconds
    timings["**all**"] = [one for milliseconds in timings.values() for one in milliseconds]
    errors = [error for reviewer in reviewers for error in reviewer.errors]
    print(f"{number} reviewers for {seconds:.0f} s, beside {detections} detections. Errors: {errors or 'none'}.\n")
    print("| request | count | median, ms | 95th percentile, ms |\n|---|--:|--:|--:|")
    for kind, milliseconds in timings.items():
        print(
            f"| {kind} | {len(milliseconds)} | {np.median(milliseconds):.0f} | {np.percentile(milliseconds, 95):.0f} |"
        )
    return not errors


def time_batch(client: Visitor, dataset: int, seeds: range) -> float:
    """By the jobs' own times, asked for seldom: on two cores, asking often would slow a worker."""
    started = [client.post(f"/api/v1/datasets/{dataset}/runs/", seed=seed, use_judgments=False) for seed in seeds]
    jobs = [client.await_job(answer.json()["job"]) for answer in reversed(started)]
    assert all(job["state"] == "done" for job in jobs)
    first, last = min(job["created"] for job in jobs), max(job["ended"] for job in jobs)
    return (datetime.fromisoformat(last) - datetime.fromisoformat(first)).total_seconds()


def scale_out(site: LiveSite, client: Visitor, dataset: int, runs: int) -> None:
    print(f"\n| workers, one thread each | {runs} runs, s | speed |\n|--:|--:|--:|")
    seconds = []
    with ExitStack() as workers:
        for number in (1, 2):
            workers.enter_context(running(site.worker("--queue", "quick", **ONE_THREAD)))
            time_batch(client, dataset, range(100 * number, 100 * number + 2 * number - 1))  # warms each worker up
            seconds.append(time_batch(client, dataset, range(1000 * number, 1000 * number + runs)))
            print(f"| {number} | {seconds[-1]:.1f} | {seconds[0] / seconds[-1]:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--reviewers", type=int, default=50, choices=range(1, CONCEPTS // 2 + 1), metavar="N")
    parser.add_argument("--seconds", type=float, default=180)
    parser.add_argument("--runs", type=int, default=12, help="in the batch; 0 leaves it out")
    args = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped
    with scratch_folder() as scratch, team_site(scratch, queues=["quick"]) as site:
        client = site.new_client("leader")
        dataset = client.finish(client.upload("/api/v1/datasets/", "usual.tsv", made_up_file(LANGUAGES, CONCEPTS)))
        client.finish(client.post(f"/api/v1/datasets/{dataset}/runs/"))
        flawless = review_together(site, client, dataset, args.reviewers, args.seconds)
        site.workers[0].stop()
        if args.runs:
            scale_out(site, client, dataset, args.runs)
    sys.exit(not flawless)


if __name__ == "__main__":
    main()
