"""What a reader is told, and what it gives back."""

from dataclasses import dataclass, field
from typing import Literal

from engine.wordlist import Transcription, Wordlist

Layout = Literal["long", "concepts-in-rows", "languages-in-rows"]
LabelScope = Literal["concept", "dataset"]
Row = tuple[int, list[str]]  # its number as a spreadsheet shows it, and its cells

LAYOUTS: dict[Layout, str] = {
    "long": "A word a row",
    "concepts-in-rows": "A concept a row, a language a column",
    "languages-in-rows": "A language a row, a concept a column",
}
TAB_SEPARATED = "TSV"
PLACES_NAMED = 5


@dataclass(frozen=True, slots=True)
class Options:
    """Corrections to what the reader would decide. `None` leaves the matter to it."""

    layout: Layout | None = None
    header_row: int | None = None
    columns: dict[int, str] = field(default_factory=dict)  # roles, by 0-based position
    labels: LabelScope | None = None
    transcription: Transcription | None = None
    sheet: str | None = None
    accept_proposals: bool = False  # take the proposals in one of our own exports as judgments


@dataclass(frozen=True, slots=True)
class Sheet:
    rows: list[Row]
    format: str
    name: str = ""
    siblings: tuple[str, ...] = ()  # the names of all the workbook's sheets
    merged: tuple[tuple[int, int, int], ...] = ()  # cells merged down a 0-based column: it, the first row, the last


@dataclass(slots=True)
class Table:
    """A sheet as it was understood: each column has a role, which is empty where it is merely kept."""

    header: list[str]
    roles: list[str]
    rows: list[Row]
    layout: Layout | None
    header_row: int = 1
    sheets: tuple[str, ...] = ()  # all of the workbook's
    sheet: str = ""
    format: str = ""

    @property
    def is_lingpy(self) -> bool:
        """Such a table has comment lines, and exactly one word in a row."""
        return self.format == TAB_SEPARATED and self.roles[0] == "id"


@dataclass(slots=True)
class Entry:
    """One word's cells."""

    row: int
    cells: dict[str, str]  # by role
    extra: dict[str, str]


@dataclass(slots=True)
class Reading:
    wordlist: Wordlist
    warnings: list[str]
    format: str = ""
    labels: LabelScope = "dataset"
    set_labels: dict[str, str] = field(default_factory=dict)  # what the file calls each set
    table: Table | None = None
    form_rows: dict[str, int] = field(default_factory=dict)  # the row number of each form of a table


class Report:
    """Collects what was skipped or guessed, as one warning for each kind with its first few places."""

    def __init__(self) -> None:
        self._places: dict[str, dict[str, None]] = {}

    def add(self, message: str, place: str = "") -> None:
        places = self._places.setdefault(message, {})
        if place:
            places[place] = None

    def warnings(self) -> list[str]:
        return [f"{message}: {some(list(at))}." if at else f"{message}." for message, at in self._places.items()]


def some(names: list[str]) -> str:
    listed = ", ".join(name[:80] for name in names[:PLACES_NAMED])
    return listed if len(names) <= PLACES_NAMED else f"{listed} and {len(names) - PLACES_NAMED:,} more"
