"""A folder for each run of a program. That of a process which was killed outright is removed by the next run."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

PREFIX = "cognateweb-tree-"
MATRIX_NAME, OUTPUT_NAME = "matrix", "output"


@contextmanager
def run_folder(matrix: str) -> Iterator[tuple[Path, BinaryIO]]:
    """The folder, with the matrix in it, and the file for the program's output, whose lock marks it as in use."""
    _remove_abandoned()
    with tempfile.TemporaryDirectory(prefix=PREFIX) as name, Path(name, OUTPUT_NAME).open("wb") as output:
        _lock(output)
        Path(name, MATRIX_NAME).write_text(matrix, "ascii")
        yield Path(name), output


def _remove_abandoned() -> None:
    """A folder without a matrix may be so new that it is not locked yet."""
    for matrix in Path(tempfile.gettempdir()).glob(f"{PREFIX}*/{MATRIX_NAME}"):
        with suppress(OSError), matrix.with_name(OUTPUT_NAME).open("rb") as output:
            if _lock(output):
                shutil.rmtree(matrix.parent)


def _lock(file: BinaryIO) -> bool:
    """Whether it was free. The system drops the lock when its process ends. Windows has no such locks."""
    if sys.platform != "win32":
        import fcntl

        with suppress(OSError):
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
    return False
