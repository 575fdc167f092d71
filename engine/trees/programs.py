"""Running RAxML and MrBayes: each run in a folder of its own, and nothing left behind however it ends."""

import os
import shutil
import signal
import subprocess
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from engine.errors import InputError
from engine.trees.folders import OUTPUT_NAME, run_folder

SECONDS_BETWEEN_LOOKS = 0.5

# Told the share done and the program's output so far. It may raise, which stops the program.
Watcher = Callable[[float, str], None]


@dataclass(frozen=True, slots=True)
class Program:
    name: str
    commands: Mapping[str, int]  # in order of preference, each with the number of cores that it keeps busy
    install: str
    last_words: str  # it prints them once its results are written
    live_logs: tuple[str, ...] = (OUTPUT_NAME,)  # the files that show how far it is

    def path(self) -> str | None:
        return next(filter(None, map(shutil.which, self.commands)), None)

    def cores(self) -> int:
        return self.commands[Path(self.required()).stem]

    def says(self, done: int, runs: int) -> str:
        return f"{self.name}: {done} of {runs} runs done"

    def required(self) -> str:
        if path := self.path():
            return path
        raise InputError(f"{self.name} is not installed. {self.install}")


# Builds without threads come first: the threaded ones spin while they wait, so are slow on a busy machine.
RAXML = Program(
    "RAxML",
    {"raxmlHPC-SSE3": 1, "raxmlHPC-PTHREADS-SSE3": 2, "raxmlHPC-PTHREADS": 2, "raxmlHPC": 2},
    "On Debian or Ubuntu, run “sudo apt install raxml”. Elsewhere, put raxmlHPC of RAxML 8 on the PATH.",
    last_words="Overall execution time",
    live_logs=("RAxML_info.run", "RAxML_log.run"),  # its output stays in a buffer until the search is over
)
MRBAYES = Program(
    "MrBayes",
    {"mb": 1},
    "On Debian or Ubuntu, run “sudo apt install mrbayes”. Elsewhere, put mb of MrBayes 3.2 on the PATH.",
    last_words="Tasks completed",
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


def run_program(program: Program, arguments: Sequence[str], matrix: str, look: Callable[[str], None]) -> dict[str, str]:
    """Run to the end, and return every file's text by its name. `look` gets the log so far, and may raise."""
    with run_folder(matrix) as (folder, output):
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
                look("".join(_text(folder / name) for name in program.live_logs))
                with suppress(subprocess.TimeoutExpired):
                    process.wait(SECONDS_BETWEEN_LOOKS)
        finally:
            _stop(process)
        files = {path.name: _text(path) for path in folder.iterdir()}
    # The status is not enough: RAxML gives 0 for some options that it refuses, and both do when the disk is full.
    if process.returncode or program.last_words not in files[OUTPUT_NAME]:
        how = f"with status {process.returncode}" if process.returncode >= 0 else f"on signal {-process.returncode}"
        raise InputError(f"{program.name} stopped before the end, {how}:\n{files[OUTPUT_NAME].strip()[-800:]}")
    return files


def _text(path: Path) -> str:
    return path.read_text("utf-8", "replace") if path.exists() else ""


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
