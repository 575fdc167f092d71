import argparse
import os
import sys
import threading

from cognateweb.site import add_data_option, open_site


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--queue", choices=["quick", "long"], help="take only imports and proposals, or only trees (default: both)"
    )
    parser.add_argument("--exit-with-parent", action="store_true", help=argparse.SUPPRESS)
    add_data_option(parser)


def run(args: argparse.Namespace) -> None:
    if hasattr(os, "nice"):
        os.nice(10)  # pages come first
    if args.exit_with_parent:
        threading.Thread(target=exit_when_stdin_closes, daemon=True).start()
    open_site(args, migrate=False)
    from kombu.transport import sqlalchemy

    from annotation.jobs.models import Queue
    from cognateweb.celery import app

    # As a transport option, kombu would hand this to create_engine, which refuses it.
    sqlalchemy.Transport.polling_interval = 0.2
    queues = args.queue or ",".join(Queue.values)
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    # One job at a time, which itself uses every core.
    app.worker_main(["--quiet", "worker", "--pool=solo", f"--queues={queues}", "--loglevel=WARNING", *alone])


def exit_when_stdin_closes() -> None:
    os.read(sys.stdin.fileno(), 1)
    if hasattr(os, "killpg") and os.getpgrp() == os.getpid():
        os.killpg(0, 9)  # with any tree program that a job has started
    os._exit(0)
