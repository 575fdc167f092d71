"""Delimited text, cut into numbered rows."""

import csv
import io
import re
from collections.abc import Iterable
from itertools import islice
from typing import Any

import webencodings

from engine.errors import InputError
from engine.formats import limits
from engine.formats.cells import nfc
from engine.formats.columns import role_of
from engine.formats.reading import TAB_SEPARATED, Row, Sheet

DELIMITERS = "\t;,|"
SAMPLE_CHARACTERS = 200_000
SAMPLE_ROWS = 60
INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u00ad\u2060\x1a]")
_QUOTED_CELL = re.compile(r'(?<![^\t\r\n])"((?:[^"]|"")*+)"(?![^\t\r\n])')
_SAVE_AS_UTF8 = "Save it again as UTF-8 (in Excel: “CSV UTF-8”) or as XLSX"


def decode(data: bytes, encoding: str = "utf-8") -> str:
    try:
        text: str = webencodings.decode(data, encoding, errors="strict")[0]
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"Line {line} is not {encoding.upper()} text. {_SAVE_AS_UTF8}.") from None
    except LookupError:
        raise InputError(f"The encoding “{encoding}” is unknown. {_SAVE_AS_UTF8}.") from None
    if "\0" in text:
        raise InputError(f"This is not a wordlist in UTF-8 text: it holds null bytes. {_SAVE_AS_UTF8}.")
    limits.check(max(text.count("\n"), text.count("\r")), limits.ROWS, "rows")
    return text


def parse_csv(text: str, **dialect: Any) -> list[list[str]]:
    """Every record, empty ones too, so that a position gives the row number."""
    csv.field_size_limit(limits.MEGABYTE)
    limits.check(text.count(dialect["delimiter"]), limits.CELLS, "cells")
    rows: list[list[str]] = []
    try:
        rows.extend(csv.reader(io.StringIO(text, newline=""), strict=True, **dialect))
    except csv.Error as error:
        if "field limit" in str(error):
            raise InputError(f"Row {len(rows) + 1} has a cell too long to be meant. The limit is 1 MB.") from None
        raise InputError(f"Row {len(rows) + 1} has a quotation mark that is not closed where its cell ends.") from None
    return rows


def format_csv(rows: Iterable[list[str]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def read_sheet(data: bytes) -> Sheet:
    """The rows that hold anything, their cells trimmed and in NFC."""
    text = nfc(INVISIBLE.sub("", decode(data)))
    delimiter = max(DELIMITERS, key=lambda candidate: _fitness(text[:SAMPLE_CHARACTERS], candidate))
    if delimiter == "\t" and not _has_quoting(text):
        records = parse_csv(text, delimiter="\t", quoting=csv.QUOTE_NONE)
    else:
        records = parse_csv(text, delimiter=delimiter, skipinitialspace=True)
    return Sheet(numbered(records), TAB_SEPARATED if delimiter == "\t" else "CSV")


def numbered(records: Iterable[list[str]]) -> list[Row]:
    trimmed = ([cell.strip() for cell in record] for record in records)
    return [(number, cells) for number, cells in enumerate(trimmed, 1) if any(cells)]


def _fitness(sample: str, delimiter: str) -> tuple[int, int]:
    """The most known headers that the delimiter finds in one line, then the number of lines that it cuts."""
    lines = [line.split(delimiter) for line in islice(filter(None, sample.splitlines()), SAMPLE_ROWS)]
    cut = [cells for cells in lines if len(cells) > 1]
    known = max((len({role_of(cell) for cell in cells[:100]} - {""}) for cells in cut), default=0)
    return known, len(cut)


def _has_quoting(text: str) -> bool:
    """Whether a spreadsheet program quoted this tab-separated text. In LingPy's files `"` is a letter."""
    if '"' not in text or '"' in _QUOTED_CELL.sub("", text):
        return False
    quoted = _QUOTED_CELL.findall(text)
    is_header_quoted = any(role_of(cell) in ("language", "concept") for cell in quoted[:100])
    return is_header_quoted or all(re.search(r'[\t\r\n",;]', cell) for cell in quoted)
