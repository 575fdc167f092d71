"""A CLDF table with its description, and the columns that stand for the wordlist's fields."""

from dataclasses import dataclass, field
from typing import Any

from engine.formats.cells import nfc, unused
from engine.formats.columns import plain
from engine.wordlist import BOUNDARIES

TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"
LANGUAGES, CONCEPTS, FORMS = "LanguageTable", "ParameterTable", "FormTable"
SETS, COGNATES, BORROWINGS = "CognatesetTable", "CognateTable", "BorrowingTable"
FILE_NAMES = {
    FORMS: "forms.csv",
    LANGUAGES: "languages.csv",
    CONCEPTS: "parameters.csv",
    COGNATES: "cognates.csv",
    SETS: "cognatesets.csv",
}
Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Field:
    """How to find the column for one attribute, and how to describe it where it has to be added."""

    name: str
    term: str = ""
    aliases: str = ""  # for columns without a `propertyUrl`
    separator: str = ""
    is_flag: bool = False
    link: str = ""

    def description(self, name: str) -> Json:
        column: Json = {"name": name, "datatype": "boolean" if self.is_flag else "string"}
        if self.term:
            column["propertyUrl"] = TERMS + self.term
        if self.separator:
            column["separator"] = self.separator
        if self.link:
            column["valueUrl"] = f"{self.link}{{{name}}}"
        return column


_ID, _NAME = Field("ID", "id"), Field("Name", "name")
_NOTE, _SOURCES = Field("Comment", "comment", "note"), Field("Source", "source", separator=";")
FIELDS = {
    LANGUAGES: {
        "id": _ID,
        "name": _NAME,
        "glottocode": Field("Glottocode", "glottocode", link="https://glottolog.org/resource/languoid/id/"),
        "group": Field("SubGroup", aliases="group clade branch"),
    },
    CONCEPTS: {
        "id": _ID,
        "name": _NAME,
        "concepticon_id": Field(
            "Concepticon_ID", "concepticonReference", link="https://concepticon.clld.org/parameters/"
        ),
    },
    FORMS: {
        "id": _ID,
        "language": Field("Language_ID", "languageReference"),
        "concept": Field("Parameter_ID", "parameterReference"),
        "text": Field("Form", "form"),
        "segments": Field("Segments", "segments", separator=" "),
        "note": _NOTE,
        "sources": _SOURCES,
        "loan": Field("Loan", is_flag=True),
        "loan_source": Field("Loan_Source"),
    },
    SETS: {
        "id": _ID,
        "proto_form": Field("Proto_Form", aliases="rootform"),
        "note": _NOTE,
        "sources": _SOURCES,
        "ignored_columns": Field("Ignored_Columns", separator=" "),
    },
    COGNATES: {
        "id": _ID,
        "form": Field("Form_ID", "formReference"),
        "cognate_set": Field("Cognateset_ID", "cognatesetReference"),
        "span": Field("Segment_Slice", "segmentSlice", separator=" "),
        "alignment": Field("Alignment", "alignment", separator=" "),
        "doubt": Field("Doubt", is_flag=True),
        "method": Field("Cognate_Detection_Method"),
        "note": _NOTE,
        "sources": _SOURCES,
    },
}


@dataclass(slots=True)
class CldfTable:
    description: Json  # as in the metadata, with a column for each cell of a row
    rows: list[list[str]] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)  # each row's number in its file

    @classmethod
    def new(cls, component: str, url: str) -> "CldfTable":
        return cls({"url": url, "dc:conformsTo": TERMS + component, "tableSchema": {"columns": [], "foreignKeys": []}})

    @property
    def url(self) -> str:
        return str(self.description["url"])

    @property
    def component(self) -> str:
        return term_of(self.description.get("dc:conformsTo"))

    @property
    def columns(self) -> list[Json]:
        columns: list[Json] = self.description["tableSchema"]["columns"]
        return columns

    @property
    def names(self) -> list[str]:
        return [column["name"] for column in self.columns]

    @property
    def foreign_keys(self) -> list[Json]:
        keys: list[Json] = self.description["tableSchema"]["foreignKeys"]
        return keys

    def find(self, wanted: Field) -> int | None:
        """By `propertyUrl`, or else by name among the columns that have none."""
        terms = [term_of(column.get("propertyUrl")) for column in self.columns]
        if wanted.term and wanted.term in terms:
            return terms.index(wanted.term)
        names = ["" if term else plain(name) for name, term in zip(self.names, terms, strict=True)]
        return next(
            (names.index(name) for name in [plain(wanted.name), *wanted.aliases.split()] if name in names), None
        )

    def position(self, attribute: str) -> int | None:
        return self.find(FIELDS[self.component][attribute])

    def add_column(self, wanted: Field) -> int:
        self.columns.append(wanted.description(unused(wanted.name, self.names)))
        for row in self.rows:
            row.append("")
        return len(self.columns) - 1

    def cells(self, position: int | None) -> list[str]:
        return [""] * len(self.rows) if position is None else [row[position] for row in self.rows]

    def values(self, position: int | None) -> list[str]:
        return self.cells(position) if position is None else self.meanings(position, self.cells(position))

    def meanings(self, position: int, cells: list[str]) -> list[str]:
        """Cells as this column reads them: with its default, trimmed, in NFC, and empty where they are null."""
        nulls, default = set(self.columns[position].get("null", ())), self.columns[position].get("default", "")
        return ["" if (cell or default) in nulls else nfc(cell.strip() or default) for cell in cells]

    def items(self, position: int, usual_separator: str = "") -> set[str]:
        """The column's distinct values or, where those are lists, their items."""
        values, separator = set(self.values(position)) - {""}, self.separator(position, usual_separator)
        return {item for value in values for item in value.split(separator)} if separator else values

    def separator(self, position: int | None, usual: str = "") -> str:
        return usual if position is None else self.columns[position].get("separator") or usual

    def lists_morphemes(self, position: int | None) -> bool:
        """Whether the separator is a boundary mark, as in `m a+s u`: then spaces part the sounds within an item."""
        return self.separator(position).strip() in BOUNDARIES

    def flag_spellings(self, position: int | None) -> tuple[str, str]:
        """How the column writes true and false."""
        datatype = None if position is None else self.columns[position].get("datatype")
        pattern = datatype.get("format") if isinstance(datatype, dict) else None
        if isinstance(pattern, str) and pattern.count("|") == 1:
            true, false = pattern.split("|")
            return true, false
        return ("1", "0") if base_type(datatype) not in ("string", "boolean") else ("true", "false")


def term_of(uri: object) -> str:
    """The CLDF term that a URI names, or nothing."""
    return uri.rpartition("#")[2] if isinstance(uri, str) and "cldf.clld.org" in uri else ""


def base_type(datatype: object) -> str:
    base = datatype.get("base") if isinstance(datatype, dict) else datatype
    return base if isinstance(base, str) else "string"


def component_of(tables: list[CldfTable], component: str) -> CldfTable | None:
    return next((table for table in tables if table.component == component), None)
