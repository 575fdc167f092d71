"""The small notations that every format uses inside a cell."""

import re
import unicodedata
import zlib
from collections.abc import Container, Iterable

from engine.errors import InputError
from engine.wordlist import Span

MISSING_WORDS = frozenset({"", "-", "--", "---", "–", "—", "?", "??", "???"})
SPREADSHEET_ERRORS = frozenset({"#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#N/A", "#NUM!", "#NULL!"})
_TRUE = frozenset({"1", "1.0", "true", "t", "yes", "y", "x", "+", "✓", "wahr", "ja", "vrai", "oui", "sí", "verdadero"})
_FALSE = frozenset(
    {"", "0", "0.0", "false", "f", "no", "n", "-", "na", "n/a", "falsch", "nein", "faux", "non", "falso"}
)
MARKS_IN_A_ROW = 1000
_PILE_OF_MARKS = re.compile(rf"[^\x00-\u02ff\w](?<![^\x00-\u02ff\w]{{2}})[^\x00-\u02ff\w]{{{MARKS_IN_A_ROW}}}")
_SLICE = re.compile(r"([0-9]{1,4})(?::([0-9]{1,4}))?")


def nfc(text: str) -> str:
    if len(text) > MARKS_IN_A_ROW and _PILE_OF_MARKS.search(text):  # sorting them takes quadratic time
        raise InputError(f"A word is too long: it has over {MARKS_IN_A_ROW:,} diacritics or symbols in a row.")
    return unicodedata.normalize("NFC", text)


def one_line(text: str) -> str:
    """With a single space for each line break, tab or run of spaces."""
    return " ".join(text.split())


def parse_flag(cell: str) -> bool | None:
    """`None` where the cell says neither yes nor no."""
    word = cell.strip().lower()
    return False if word in _FALSE else True if word in _TRUE else None


def split_list(cell: str, separator: str = ";") -> tuple[str, ...]:
    """The items of a list, such as sources. A separator inside square brackets parts nothing."""
    if not cell:
        return ()
    parts = re.split(re.escape(separator) + r"(?![^\[\]]{0,500}\])", cell) if separator in cell else [cell]
    return tuple(item for part in parts if (item := part.strip()))


def parse_slice(ranges: Iterable[str], length: int) -> Span | None:
    """0-based positions for 1-based inclusive ranges such as `1:3`. `None` unless all lie within the length."""
    positions: set[int] = set()
    for text in ranges:
        match = _SLICE.fullmatch(text)
        if not match:
            return None
        first, last = int(match[1]), int(match[2] or match[1])
        if not 1 <= first <= last <= length:
            return None
        positions.update(range(first - 1, last))
    return tuple(sorted(positions))


def format_slice(span: Span) -> list[str]:
    runs: list[list[int]] = []
    for position in span:
        if runs and runs[-1][1] == position:
            runs[-1][1] += 1
        else:
            runs.append([position + 1, position + 1])
    return [str(first) if first == last else f"{first}:{last}" for first, last in runs]


def slug(name: str) -> str:
    """An identifier in the letters that CLDF asks for."""
    plain = "".join(char for char in unicodedata.normalize("NFD", name) if not unicodedata.combining(char))
    return re.sub(r"[^A-Za-z0-9_-]+", "_", plain).strip("_")[:100] or f"x{zlib.crc32(name.encode()):08x}"


def unused(name: str, taken: Container[str]) -> str:
    """The name, with a number after it if it is taken."""
    found, number = name, 1
    while found in taken:
        number += 1
        found = f"{name}_{number}"
    return found
