import argparse
import os
import sys
import threading
import time
from collections.abc import Callable

from cognateweb.site import add_data_option, open_site
from engine.errors import InputError

SECONDS_OF_SILENCE = 60


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--queue", choices=["quick", "long"], help="take only imports and proposals, or only trees (default: both)"
    )
    parser.add_argument("--check", action="store_true", help="only say whether a worker of this data folder is well")
    parser.add_argument("--exit-with-parent", action="store_true", help=argparse.SUPPRESS)
    add_data_option(parser)


def run(args: argparse.Namespace) -> None:
    open_site(args, migrate=False)
    if args.check:
        check()
        return
    if hasattr(os, "nice"):
        os.nice(10)  # pages come first
    from annotation.jobs.models import Queue
    from cognateweb.worker import Worker

    worker = Worker([args.queue] if args.queue else Queue.values)
    if args.exit_with_parent:
        threading.Thread(target=when_stdin_closes, args=(worker.stop,), daemon=True).start()
    worker.run()


def check() -> None:
    from django.conf import settings

    pulse = settings.WORKER_PULSE
    if not pulse.exists() or time.time() - pulse.stat().st_mtime > SECONDS_OF_SILENCE:
        raise InputError(f"No worker has reached the database in the last {SECONDS_OF_SILENCE} seconds.")
    print("ok")


def when_stdin_closes(stop: Callable[[], None]) -> None:
    os.read(sys.stdin.fileno(), 1)
    stop()
