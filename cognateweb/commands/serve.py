import argparse
import signal
import subprocess
import sys
import threading

from cognateweb.site import add_data_option, announce, open_site
from engine.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8000, metavar="N", help="the port on 127.0.0.1 (default: 8000)")
    add_data_option(parser)


def run(args: argparse.Namespace) -> None:
    open_site(args)
    from django.conf import settings
    from waitress import create_server

    from annotation.jobs.models import Queue
    from cognateweb.wsgi import application

    # Waitress drops a proxy's headers unless told to trust it, and https would then redirect for ever.
    proxy = {"trusted_proxy": "127.0.0.1", "trusted_proxy_headers": {"x-forwarded-proto", "x-forwarded-for"}}
    try:
        server = create_server(
            application, host="127.0.0.1", port=args.port, threads=8, **(proxy if settings.SITE_URL else {})
        )
    except (OSError, OverflowError, ValueError) as error:
        raise InputError(f"cannot listen on port {args.port} ({error}). Choose another with --port.") from error
    stopping = threading.Event()
    for queue in Queue.values:
        threading.Thread(target=keep_worker_running, args=(queue, stopping), daemon=True).start()

    print(f"The data folder is {settings.DATA_FOLDER}", flush=True)
    announce(f"http://127.0.0.1:{server.effective_port}")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        server.run()
    finally:
        stopping.set()


def keep_worker_running(queue: str, stopping: threading.Event) -> None:
    """The worker exits when its stdin closes, so none outlives this process, however that ends."""
    command = [sys.executable, "-m", "cognateweb", "worker", "--queue", queue, "--exit-with-parent"]
    while not stopping.is_set():
        # A group of its own keeps Ctrl+C from it. In a session of its own, Linux would ignore its low priority.
        with subprocess.Popen(command, stdin=subprocess.PIPE, process_group=0) as worker:
            worker.wait()
        stopping.wait(2)
