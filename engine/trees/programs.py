"""Running RAxML and MrBayes: each run in a folder of its own, and nothing left behind however it ends."""

import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from engine.errors import InputError

SECONDS_BETWEEN_LOOKS = 0.5
LOG_NAME = "output.log"

# Told the share done and the program's output so far. It may raise, which stops the program.
Watcher = Callable[[float, str], None]


@dataclass(frozen=True, slots=True)
class Program:
    name: str
    commands: tuple[str, ...]  # in order of preference
    install: str
    cores: int = 1  # that one run keeps busy

    def path(self) -> str | None:
        return next(filter(None, map(shutil.which, self.commands)), None)

    def says(self, done: int, runs: int) -> str:
        return f"{self.name}: {done} of {runs} runs done"

    def required(self) -> str:
        if path := self.path():
            return path
        raise InputError(f"{self.name} is not installed. {self.install}")


# Builds without threads come first: the threaded ones spin while they wait, so are slow on a busy machine.
RAXML = Program(
    "RAxML",
    ("raxmlHPC-SSE3", "raxmlHPC-PTHREADS-SSE3", "raxmlHPC-PTHREADS", "raxmlHPC"),
    "On Debian or Ubuntu, run “sudo apt install raxml”. Elsewhere, put raxmlHPC of RAxML 8 on the PATH.",
    cores=2,
)
MRBAYES = Program(
    "MrBayes",
    ("mb",),
    "On Debian or Ubuntu, run “sudo apt install mrbayes”. Elsewhere, put mb of MrBayes 3.2 on the PATH.",
)
PROGRAMS = {"raxml": RAXML, "mrbayes": MRBAYES}


@dataclass(frozen=True, slots=True)
class Output:
    """What one run found. It is plain JSON, as workers hand it on through the database."""

    trees: list[str]  # Newick, with `row_labels` for names
    traces: dict[str, list[float]]  # a value for each tree
    version: str
    log: str


def row_labels(size: int) -> list[str]:
    """The programs never see a language's name."""
    return [f"t{row}" for row in range(size)]


@contextmanager
def fresh_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="cognateweb-tree-") as folder:
        yield Path(folder)


def run_program(program: Program, arguments: Sequence[str], folder: Path, look: Callable[[str], None]) -> str:
    """Run to the end and return the output. `look` gets the output so far, and stops the program by raising."""
    log = folder / LOG_NAME
    with log.open("wb") as output:
        process = subprocess.Popen(
            [*_dying_with_us(), program.required(), *arguments],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            process_group=0,
        )
    try:
        while process.poll() is None:
            look(log.read_text("utf-8", "replace"))
            with suppress(subprocess.TimeoutExpired):
                process.wait(SECONDS_BETWEEN_LOOKS)
    finally:
        _stop(process)
    text = log.read_text("utf-8", "replace")
    if process.returncode:
        raise InputError(f"{program.name} stopped with an error:\n{text.strip()[-800:]}")
    return text


def _dying_with_us() -> list[str]:
    """On Linux, have the kernel end the program if this process is killed outright."""
    return [setpriv, "--pdeathsig", "KILL"] if (setpriv := shutil.which("setpriv")) else []


def _stop(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is None:
        if hasattr(os, "killpg"):
            os.killpg(process.pid, signal.SIGKILL)  # the whole group, as raxmlHPC may be a wrapper script
        else:
            process.kill()
        process.wait()
