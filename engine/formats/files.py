"""Chooses the reader by what a file holds, and the writer by its suffix."""

from pathlib import Path

from engine.errors import InputError
from engine.formats import limits
from engine.formats.filled_table import can_fill, filled_rows
from engine.formats.long_export import format_tsv, long_rows
from engine.formats.reading import Options, Reading
from engine.formats.tables import read_table
from engine.formats.text import read_rows
from engine.wordlist import Wordlist


def read(path: str | Path, options: Options | None = None) -> Reading:
    path = Path(path)
    limits.check_size(path.stat().st_size)
    return read_bytes(path.read_bytes(), path.name, options)


def read_bytes(data: bytes, name: str, options: Options | None = None) -> Reading:
    try:
        reading = read_table(read_rows(data), options or Options())
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    reading.wordlist.name = Path(name).stem
    return reading


def to_bytes(wordlist: Wordlist, format: str) -> bytes:
    return format_tsv(long_rows(wordlist)).encode()


def write(wordlist: Wordlist, path: str | Path, *, like: Reading | None = None) -> None:
    if like and like.table and can_fill(like):
        Path(path).write_bytes(format_tsv(filled_rows(wordlist, like, like.table)).encode())
    else:
        Path(path).write_bytes(to_bytes(wordlist, "tsv"))
