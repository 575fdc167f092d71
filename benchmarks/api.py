"""The API's large reads and writes against an import: `python -m benchmarks.api [DATASET.zip] [--cpu]`.

Requests pass through the whole site in this process, JSON at both ends included, but through no socket.
It works in a scratch database: SQLite, or one beside `DATABASE_URL`.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.scratch import scratch_database

IECOR = Path(__file__).resolve().parents[2] / "shared" / "cldf" / "iecor.zip"
REPEATS = 3
BATCH = 10_000
IMPORT = "upload and import"


class Script:
    """A client that keeps the time of each of its steps."""

    def __init__(self, clock: Callable[[], float]) -> None:
        from django.test import Client

        from annotation.accounts.services import add_user, create_token

        token = create_token(add_user("script", None), "benchmark")
        self.client = Client(headers={"Authorization": f"Token {token}", "Host": "localhost"})
        self.clock = clock
        self.seconds: dict[str, list[float]] = defaultdict(list)

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        start = self.clock()
        yield
        self.seconds[name].append(self.clock() - start)

    def upload(self, path: Path) -> str:
        from annotation.jobs.attempt import run_job

        with self.step(IMPORT), path.open("rb") as file:
            started = self.client.post("/api/v1/datasets/", {"file": file}).json()
            run_job(started["job"])
        return f"/api/v1/datasets/{started['id']}/"

    def read_all(self, dataset: str, table: str) -> list[dict[str, Any]]:
        rows, address = [], f"{dataset}{table}/"
        with self.step(f"all {table}, in pages of 1,000"):
            while address:
                page = self.client.get(address).json()
                rows += page["results"]
                address = page["next"]
        assert len(rows) == page["count"]
        return rows

    def judge(self, dataset: str, verb: str, judgments: list[dict[str, Any]]) -> dict[str, Any]:
        with self.step(f"{verb} {len(judgments):,} judgments"):
            body = {verb: judgments, "labels": "dataset"}
            answer = self.client.post(f"{dataset}judgments/bulk/", body, content_type="application/json").json()
        assert answer.get("edit"), answer
        return dict(answer)

    def work_through(self, path: Path) -> None:
        """Each batch makes all its sets anew, which costs more than naming stored ones."""
        dataset = self.upload(path)
        self.read_all(dataset, "forms")
        stored = self.read_all(dataset, "judgments")[:BATCH]
        moves = [{"id": one["id"], "version": one["version"], "new_set": str(one["set"])} for one in stored]
        changed = self.judge(dataset, "change", moves)["changed"]
        self.judge(dataset, "withdraw", [{"id": one["id"], "version": one["version"]} for one in changed])
        again = [
            {"form": one["form"], "form_version": 0, "span": one["span"], "new_set": str(one["set"]), "also": True}
            for one in stored
        ]
        self.judge(dataset, "add", again)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path, nargs="?", default=IECOR)
    parser.add_argument("--cpu", action="store_true", help="count this process's CPU seconds, for a busy machine")
    args = parser.parse_args()
    with scratch_database() as vendor:
        script = Script(time.process_time if args.cpu else time.perf_counter)
        for _ in range(REPEATS):
            script.work_through(args.dataset)
    best = {step: min(seconds) for step, seconds in script.seconds.items()}
    print(f"{args.dataset.name} on {vendor}, {'CPU' if args.cpu else 'wall-clock'} seconds, best of {REPEATS}\n")
    print("| step | seconds | of the import's time |\n|---|--:|--:|")
    for step, seconds in best.items():
        print(f"| {step} | {seconds:.2f} | {seconds / best[IMPORT]:.2f} |")


if __name__ == "__main__":
    main()
