"""Times every page, endpoint, job, command and library call on a small, a usual and a ten times larger dataset.

usage: python -m benchmarks.width [--size NAME]... [--only PATTERN] [--all] [--cpu]

The addresses come from the site's own list of URLs. Each page is timed right after an edit, when nothing that the site
keeps between requests is fresh, and each write is rolled back. It runs on SQLite, or beside DATABASE_URL. For Linux.
"""

import argparse
import ctypes
import os
import re
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from benchmarks.made_up import made_up_file
from benchmarks.scratch import scratch_database
from tests.servers import scratch_folder

if TYPE_CHECKING:
    from benchmarks.width_stage import Request, Stage

SIZES = {"small": (10, 100), "usual": (50, 200), "large": (100, 1000)}  # languages, and concepts
WARM_UP = (6, 100)
PAGE_LIMIT_MS = 300
SHOWN_OF_EACH_KIND = 12


@dataclass(frozen=True, slots=True)
class Cost:
    milliseconds: float
    megabytes: float  # at the peak: for a command in all, otherwise above what the process held before


def memory(name: str) -> float:
    return int(re.findall(rf"{name}:\s+(\d+)", Path("/proc/self/status").read_text())[0]) / 1000


class Meter:
    def __init__(self, only: str, cpu: bool) -> None:
        self.wanted, self.cpu = re.compile(only).search, cpu
        self.costs: dict[tuple[str, str], dict[str, Cost]] = defaultdict(dict)
        self.refused: dict[str, int] = {}
        self.size = ""

    def measure(self, kind: str, label: str, call: Callable[[], Any]) -> Any:
        clock = time.process_time if self.cpu else time.perf_counter
        if self.size == "large":
            ctypes.CDLL(None).malloc_trim(0)  # or a call would reuse, unseen, what an earlier one freed
        Path("/proc/self/clear_refs").write_text("5")  # forgets the peak
        before, start = memory("VmRSS"), clock()
        result = call()
        self.costs[kind, label][self.size] = Cost(1000 * (clock() - start), max(0, memory("VmHWM") - before))
        return result

    def run(self, label: str, *words: object) -> None:
        """The command reports its own peak, as the kernel's figure for a child starts from its parent's."""
        script = (
            "import atexit, runpy, sys;"
            "atexit.register(lambda: print(open('/proc/self/status').read(), file=sys.stderr));"
            "runpy.run_module('cognateweb', run_name='__main__')"
        )
        before = os.times()
        done = subprocess.run([sys.executable, "-c", script, *map(str, words)], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        spent = [now - then for now, then in zip(os.times(), before, strict=True)]
        peak = int(re.findall(r"VmHWM:\s+(\d+)", done.stderr)[0]) / 1000
        self.costs["command", label][self.size] = Cost(1000 * (spent[2] + spent[3] if self.cpu else spent[4]), peak)


def time_jobs(meter: Meter, file: bytes) -> "Stage":
    from django.core.files.uploadedfile import SimpleUploadedFile

    from annotation.access.scope import open_scope
    from annotation.detection.runs import start_run
    from annotation.exchange.imports import start_import
    from annotation.exchange.uploads import keep_upload
    from annotation.review import judging
    from annotation.trees.analyses import start_curve, start_tree
    from benchmarks.width_stage import Stage
    from engine.trees.settings import TreeSettings
    from tests.site import board_of, finish_jobs, make_user, seen

    user = make_user(meter.size)
    user.is_superuser = True
    user.save()
    scope, _ = start_import(keep_upload(user, SimpleUploadedFile("words.tsv", file)))
    meter.measure("job", "import", finish_jobs)
    scope = open_scope(user, scope.dataset.pk)
    starts = {
        "detection": lambda: start_run(scope),
        "learning from an accepted concept": lambda: judging.accept(scope, seen(board_of(scope, "meaning 3"))),
        "tree": lambda: start_tree(scope, TreeSettings()),
        "curve": lambda: start_curve(scope, TreeSettings(), step=scope.dataset.concepts.count() // 10),
    }
    judging.reopen(scope, seen(board_of(scope, "meaning 3")))
    for label, start in starts.items():
        start()
        meter.measure("job", label, finish_jobs)
    return Stage(scope, file)


def time_request(meter: Meter, stage: "Stage", request: "Request", method: str) -> int:
    from django.db import transaction

    def fetch() -> Any:
        response = stage.send(request, method, data)
        response.getvalue()
        return response

    label = f"{method} {request.label}"
    stage.browser.force_login(stage.scope.user)
    if method == "GET":
        stage.edit()
    with transaction.atomic():
        request = request if method == "GET" else stage.prepare(request)
        data = stage.data(request, method)
        response = meter.measure("request", label, fetch)
        transaction.set_rollback(method != "GET")
    cost = meter.costs.pop(("request", label))
    if response.status_code < 400:
        is_file = "attachment" in response.get("Content-Disposition", "") or response.streaming or "file" in data
        kind = "file" if is_file and (request.is_api or method == "GET") else "endpoint" if request.is_api else "page"
        meter.costs[kind, label] |= cost
    elif response.status_code != 405 and meter.size in SIZES:
        meter.refused[label] = response.status_code
    return response.status_code


def time_commands(meter: Meter, stage: "Stage", folder: Path) -> None:
    from tests.site import site_environment

    words, dataset = folder / "words.tsv", stage.scope.dataset.pk
    os.environ.update(site_environment())
    commands = {
        "--help": [],
        "inspect": [words],
        "convert": [words, folder / "words.zip"],
        "detect": [words, folder / "detected.tsv"],
        "evaluate": [words, "--method", "sca"],
        "tree": [words, folder / "tree.nwk"],
        "user": ["token", stage.scope.user],
    }
    for name in filter(meter.wanted, commands):
        meter.run(name, name, *commands[name])
    if meter.wanted("backup"):
        meter.run("backup", "backup", folder / "backup")
        meter.run("archive export", "archive", "export", dataset, folder / "archive.zip")
        os.environ["DATABASE_URL"] = f"sqlite:///{folder}/restored"
        meter.run("restore", "restore", folder / "backup")
        meter.run("archive import", "archive", "import", folder / "archive.zip", "--owner", stage.scope.user)


def time_library(meter: Meter, folder: Path) -> None:
    import engine

    if not meter.wanted("engine"):
        return
    wordlist = meter.measure("library", "engine.read", partial(engine.read, folder / "words.tsv"))
    result = meter.measure("library", "engine.detect", partial(engine.detect, wordlist, use_judgments=False))
    arguments = {"alignment": ["meaning 1"], "regroup": [0.4], "write": [folder / "written.tsv"]}
    for name in ("frame", "pairs", "alignment", "regroup", "evaluate", "curve", "write"):
        meter.measure("library", f"Result.{name}", partial(getattr(result, name), *arguments.get(name, [])))


def time_size(meter: Meter, size: str) -> None:
    meter.size, environment = size, dict(os.environ)
    file = made_up_file(*SIZES.get(size, WARM_UP), judged=0.5)
    stage = time_jobs(meter, file)
    for request in stage.requests():
        if meter.wanted(request.label) and time_request(meter, stage, request, request.method) == 405:
            time_request(meter, stage, request, "POST")
    with scratch_folder() as folder:
        (folder / "words.tsv").write_bytes(file)
        time_library(meter, folder)
        if size in SIZES:
            time_commands(meter, stage, folder)
    os.environ.clear()
    os.environ.update(environment)


def report(meter: Meter, sizes: list[str], shown: int | None) -> None:
    lead = "usual" if "usual" in sizes else sizes[-1]
    heads = [f"{SIZES[size][0] * SIZES[size][1]:,} words, ms" for size in sizes]
    print(f"| kind | what | {' | '.join(heads)} | peak MB, {sizes[-1]} |\n|---|---|{'--:|' * (len(sizes) + 1)}")
    by_kind = defaultdict(list)
    for (kind, label), costs in meter.costs.items():
        if set(costs) >= set(sizes):
            by_kind[kind].append((label, costs))
    for kind, rows in sorted(by_kind.items()):
        for label, costs in sorted(rows, key=lambda row: -row[1][lead].milliseconds)[:shown]:
            times = " | ".join(f"{costs[size].milliseconds:,.0f}" for size in sizes)
            print(f"| {kind} | {label} | {times} | {costs[sizes[-1]].megabytes:,.0f} |")
    slow = [label for label, costs in by_kind["page"] if costs[lead].milliseconds > PAGE_LIMIT_MS]
    print("\nTimed:", ", ".join(f"{len(rows)} of the kind {kind}" for kind, rows in sorted(by_kind.items())))
    print(f"Pages over {PAGE_LIMIT_MS} ms at the {lead} size:", ", ".join(slow) or "none")
    refusals = ", ".join(f"{label} ({status})" for label, status in meter.refused.items())
    print("Not timed, as the site refused the sample request:", refusals or "none")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--size", choices=SIZES, action="append")
    parser.add_argument(
        "--only", default="", metavar="PATTERN", help="URLs and commands by name, `engine`, or `backup`"
    )
    parser.add_argument("--all", action="store_true", help="list everything, and not just the slowest of each kind")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, on a machine that is busy")
    args = parser.parse_args()
    meter, sizes = Meter(args.only, args.cpu), args.size or list(SIZES)
    with scratch_database():
        from django.test.utils import override_settings

        override_settings(ALLOWED_HOSTS=["testserver"]).enable()
        for size in ["warm-up", *sizes]:
            time_size(meter, size)
    report(meter, sizes, None if args.all else SHOWN_OF_EACH_KIND)


if __name__ == "__main__":
    main()
