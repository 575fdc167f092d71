"""Chooses the reader by what a file holds, and the writer by the name of a format."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path

from engine.errors import InputError
from engine.formats import limits
from engine.formats.filled_table import can_fill, filled_rows
from engine.formats.long_export import format_tsv, long_rows
from engine.formats.reading import Options, Reading, Report, Sheet, Table
from engine.formats.tables import read_table, survey_table
from engine.formats.text import format_csv, read_sheet
from engine.wordlist import Wordlist


@dataclass(frozen=True, slots=True)
class Format:
    label: str
    suffix: str
    media_type: str
    writer: str  # a module of this package and its function, imported when first needed


FORMATS = {
    "cldf": Format("CLDF", ".zip", "application/zip", "cldf.writer:write_cldf"),
    "tsv": Format("LingPy and EDICTOR TSV", ".tsv", "text/tab-separated-values; charset=utf-8", "files:write_tsv"),
    "xlsx": Format(
        "Excel workbook",
        ".xlsx",
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        "xlsx:write_workbook",
    ),
    "csv": Format("CSV", ".csv", "text/csv; charset=utf-8", "files:write_csv"),
    "html": Format("Etymological list", ".html", "text/html; charset=utf-8", "etymologies:write_etymologies"),
}
NOT_WORDLISTS = {
    b"%PDF": "This is a PDF, not a wordlist. Use the spreadsheet that it was made from.",
    b"\xd0\xcf\x11\xe0": "This is an old or password-locked Office file. Save it as XLSX, without a password.",
    b"{\\rtf": "This is a word processor's document, not a wordlist. Copy its table to a spreadsheet.",
    b"\x1f\x8b": "This is a gzip archive. Unpack it, or zip its content.",
    b"SQLite format": "This is a database, not a wordlist. Export it as TSV.",
    b"\x89PNG": "This is a picture, not a wordlist.",
    b"\xff\xd8\xff": "This is a picture, not a wordlist.",
}
_CLDF_HEADER = re.compile(rb"(?=.*\bID,)(?=.*\bLanguage_ID\b)(?=.*\bParameter_ID\b)(?=.*,Form\b)")


def read(path: str | Path, options: Options | None = None) -> Reading:
    """Read a file, or the folder or metadata of a CLDF dataset."""
    path, options, report = Path(path), options or Options(), Report()
    with _naming(path.name or str(path)):
        if path.is_dir() or path.suffix.lower() == ".json":
            from engine.formats.packed import read_folder

            folder = path if path.is_dir() else path.parent
            return _named(read_folder(path, options, report), folder.resolve().name)
        limits.check_size(path.stat().st_size, limits.FILE_BYTES)
    return read_bytes(path.read_bytes(), path.name, options)


def read_bytes(data: bytes, name: str, options: Options | None = None) -> Reading:
    options, report = options or Options(), Report()
    with _naming(name):
        opened = _open(data, options, report)
        return _named(read_table(opened, options, report) if isinstance(opened, Sheet) else opened, Path(name).stem)


def survey(data: bytes, name: str, options: Options) -> Table | None:
    """How a sheet's columns are understood, even where that is too little to read it. `None` for CLDF."""
    with _naming(name):
        opened = _open(data, options, Report())
        return survey_table(opened, options) if isinstance(opened, Sheet) else None


def to_bytes(wordlist: Wordlist, format_name: str) -> bytes:
    """In one of `FORMATS`, or of the matrices for tree programs, which count proposals as judgments."""
    if format_name not in FORMATS:
        from engine.formats.matrices import judged_matrix, matrix_text

        judged = replace(wordlist, judgments=wordlist.judgments + wordlist.proposals, proposals=[])
        return matrix_text(judged_matrix(judged), format_name).encode()
    module, function = FORMATS[format_name].writer.split(":")
    content: bytes = getattr(import_module(f"engine.formats.{module}"), function)(wordlist)
    return content


def format_of(path: str | Path) -> str:
    """The format that a file of this name is written in."""
    by_suffix = {each.suffix: name for name, each in FORMATS.items()} | {".qlc": "tsv", ".txt": "tsv", "": "tsv"}
    if (suffix := Path(path).suffix.lower()) not in by_suffix:
        known = ", ".join(f"{each.suffix} ({each.label})" for each in FORMATS.values())
        raise InputError(f"{Path(path).name}: no format ends in {suffix}. Choose from {known}.")
    return by_suffix[suffix]


def write(wordlist: Wordlist, path: str | Path, *, like: Reading | None = None) -> None:
    """Write in the format of the path's suffix. A TSV `like` its source keeps that table's own rows and labels."""
    format_name = format_of(path)
    if format_name == "tsv" and like and like.table and can_fill(like):
        content = format_tsv(filled_rows(wordlist, like, like.table)).encode()
    else:
        content = to_bytes(wordlist, format_name)
    Path(path).write_bytes(content)


def write_tsv(wordlist: Wordlist) -> bytes:
    return format_tsv(long_rows(wordlist)).encode()


def write_csv(wordlist: Wordlist) -> bytes:
    return format_csv(long_rows(wordlist)).encode("utf-8-sig")  # Excel needs the mark to read UTF-8


def _open(data: bytes, options: Options, report: Report) -> Sheet | Reading:
    limits.check_size(len(data), limits.FILE_BYTES)
    for start, message in NOT_WORDLISTS.items():
        if data.startswith(start):
            raise InputError(message)
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        from engine.formats.packed import open_zip

        opened = open_zip(data, options, report)
        return _open(opened, options, report) if isinstance(opened, bytes) else opened
    if data.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{") and b"cldf.clld.org" in data:
        raise InputError("This is only the metadata of a CLDF dataset. Zip its whole folder.")
    if _CLDF_HEADER.match(data[:2000]) and not (options.layout or options.columns):
        from engine.formats.packed import read_lone_forms

        return read_lone_forms(data, options, report)
    return read_sheet(data)


def _named(reading: Reading, name: str) -> Reading:
    reading.wordlist.name = name.encode(errors="surrogateescape").decode(errors="replace")  # any bytes make a path
    return reading


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
