"""A Postgres and a Redis of one's own, on free ports of this machine.

`python -m tests.servers COMMAND...` runs a command with DATABASE_URL and CELERY_BROKER_URL pointing at them.
"""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, what, seconds=120, every=0.05):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {what}.")
        time.sleep(every)
    return value


def children_of(pid):
    table = subprocess.run(["ps", "-A", "-o", "pid=,ppid="], capture_output=True, text=True, check=True).stdout
    return [int(child) for child, parent in map(str.split, table.splitlines()) if int(parent) == pid]


class Service:
    """A process that can be killed and started again."""

    def __init__(self, command, log, **options):
        self.command, self.log, self.options = [str(word) for word in command], log, options
        self.process = None

    def is_ready(self):
        return True

    def start(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self.command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **self.options
            )
        wait_until(lambda: self.process.poll() is not None or self.is_ready(), f"{self.log.stem} to start")
        if self.process.poll() is not None:
            raise RuntimeError(f"{self.log.stem} did not start:\n{self.log.read_text()[-2000:]}")
        return self

    def kill(self):
        """With its children, and with no time to tidy up."""
        for pid in [self.process.pid, *children_of(self.process.pid)]:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        self.process.wait()

    def stop(self, number=signal.SIGTERM):
        if self.process and self.process.poll() is None:
            self.process.send_signal(number)
            try:
                self.process.wait(20)
            except subprocess.TimeoutExpired:
                self.kill()


class Postgres(Service):
    def __init__(self, folder, log, *settings):
        self.port = free_port()
        self.url = f"postgres://postgres@127.0.0.1:{self.port}/postgres"
        # Debian keeps the server's programs off the PATH.
        found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        self.programs = Path(found).resolve().parent
        account = {"user": "postgres", "cwd": folder} if os.geteuid() == 0 else {}  # it refuses to run as root
        folder.mkdir()
        if account:
            shutil.chown(folder, "postgres")
        create = [self.programs / "initdb", folder, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync"]
        subprocess.run(create, check=True, stdout=subprocess.DEVNULL, **account)
        options = [f"--{setting}" for setting in ("listen_addresses=127.0.0.1", "unix_socket_directories=", *settings)]
        super().__init__([self.programs / "postgres", "-D", folder, "-p", self.port, *options], log, **account)

    def is_ready(self):
        return subprocess.run([self.programs / "pg_isready", "-q", "-d", self.url]).returncode == 0

    def stop(self, number=signal.SIGINT):
        super().stop(number)  # on SIGTERM it would wait for its clients


class Redis(Service):
    def __init__(self, log):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        super().__init__(["redis-server", "--bind", "127.0.0.1", "--port", self.port, "--save", ""], log)

    def is_ready(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


@contextmanager
def scratch_folder():
    with tempfile.TemporaryDirectory(prefix="cognateweb-", ignore_cleanup_errors=True) as name:
        Path(name).chmod(0o711)  # for Postgres's account to pass through
        yield Path(name)


@contextmanager
def running(service):
    try:
        yield service.start()
    finally:
        service.stop()


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # A vacuum sees no row of a test's open transaction, and the planner would then take full tables for empty.
    with (
        scratch_folder() as scratch,
        running(Postgres(scratch / "postgres", scratch / "postgres.log", "fsync=off", "autovacuum=off")) as postgres,
        running(Redis(scratch / "redis.log")) as redis,
    ):
        addresses = {"DATABASE_URL": postgres.url, "CELERY_BROKER_URL": redis.url}
        sys.exit(subprocess.run(sys.argv[1:], env=os.environ | addresses).returncode)
