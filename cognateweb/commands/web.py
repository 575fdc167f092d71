import argparse

from cognateweb.site import add_data_option, announce, open_site
from engine.parallel import default_threads

THREADS = 4
MOST_PROCESSES = 8  # each thread keeps a connection, and Postgres allows 100 unless told otherwise


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: 127.0.0.1)")
    parser.add_argument("--port", type=int, default=8000, metavar="N", help="(default: 8000)")
    parser.add_argument("--processes", type=int, metavar="N", help=f"(default: one a core, up to {MOST_PROCESSES})")
    add_data_option(parser)


def run(args: argparse.Namespace) -> None:
    open_site(args)
    from django.conf import settings
    from django.db import connections
    from gunicorn.app.base import BaseApplication

    def when_listening(server: object) -> None:
        announce(f"http://{args.host}:{args.port}")
        connections.close_all()  # the processes that are forked next must not share one

    options = {
        "bind": f"{args.host}:{args.port}",
        "workers": args.processes or min(default_threads(), MOST_PROCESSES),
        "threads": THREADS,
        "control_socket_disable": True,
        "when_ready": when_listening,
        "logconfig_dict": settings.LOGGING,
    }

    class Server(BaseApplication):
        def load_config(self) -> None:
            for name, value in options.items():
                self.cfg.set(name, value)

        def load(self) -> object:
            from cognateweb.wsgi import application

            return application

    Server().run()
