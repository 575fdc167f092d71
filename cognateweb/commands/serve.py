import argparse
import signal
import subprocess
import sys
import threading

from cognateweb.site import add_data_option, open_site
from engine.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8000, metavar="N", help="the port on 127.0.0.1 (default: 8000)")
    add_data_option(parser)


def run(args: argparse.Namespace) -> None:
    open_site(args)
    from waitress import create_server

    from annotation.accounts.services import first_account_path
    from annotation.jobs.models import Queue
    from cognateweb.wsgi import application

    try:
        server = create_server(application, host="127.0.0.1", port=args.port, threads=8)
    except (OSError, OverflowError, ValueError) as error:
        raise InputError(f"cannot listen on port {args.port} ({error}). Choose another with --port.") from error
    stopping = threading.Event()
    for queue in Queue.values:
        threading.Thread(target=keep_worker_running, args=(queue, stopping), daemon=True).start()

    address = f"http://127.0.0.1:{server.effective_port}"
    print(f"cognateweb is running at {address}/ (Ctrl+C stops it)", flush=True)
    if path := first_account_path():
        print(f"Create the first account at {address}{path}", flush=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        server.run()
    finally:
        stopping.set()


def keep_worker_running(queue: str, stopping: threading.Event) -> None:
    """The worker exits when its stdin closes, so none outlives this process, however that ends."""
    command = [sys.executable, "-m", "cognateweb", "worker", "--queue", queue, "--exit-with-parent"]
    while not stopping.is_set():
        with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as worker:
            worker.wait()
        stopping.wait(2)
