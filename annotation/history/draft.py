"""An edit in the making: it writes rows, and remembers what they held."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

from annotation.access.scope import Scope
from annotation.errors import Conflict
from annotation.history.models import REDO, RESTORE, UNDO, Change, Edit
from annotation.review.models import CognateSet, Judgment, Loan, Sheet
from annotation.wordlists.bulk import insert_instances, update_rows
from annotation.wordlists.models import Concept, Dataset, Form, Language, Layer
from annotation.wordlists.tracked import Tracked

Row = TypeVar("Row", bound=Tracked)

WORD_TABLES = (Language, Concept, Form)
TABLES: dict[str, type[Tracked]] = {
    model.__name__.lower(): model for model in (*WORD_TABLES, Layer, Sheet, CognateSet, Judgment, Loan)
}
BOOKKEEPING = {"id", "version", "created_in"}


class Draft:
    def __init__(self, scope: Scope, dataset: Dataset, kind: str, summary: str) -> None:
        self.scope = scope
        self.dataset = dataset  # locked, and so up to date
        self.number = dataset.revision + 1
        self.kind = kind
        self.summary = summary
        self.remarks: list[str] = []  # what follows from it unasked, which its summary must name
        self.reverts: Edit | None = None
        self.saved: Edit | None = None  # set at the end, unless nothing changed
        self._changes: dict[tuple[type[Tracked], int], tuple[Tracked, Change]] = {}
        self._unwritten: dict[Tracked, dict[str, Any]] = defaultdict(dict)

    def expect(self, row: Tracked, version: int | None, name: str) -> None:
        """Refuse the edit unless the row, read after the edit began, is at the version that its author saw."""
        if version is not None and row.version != version:
            last = Edit.objects.filter(dataset=self.dataset, number=row.version).select_related("author").first()
            if last is None:
                raise Conflict(f"{name} is at version {row.version}, not {version}.")
            who = "you, in another window" if last.author == self.scope.user else last.author.username
            raise Conflict(f"{name} has just been changed by {who}: {last.summary}.")

    def create(self, rows: Sequence[Row]) -> Sequence[Row]:
        """Insert rows of one table, now. Languages, concepts, forms and sets get an identifier if they lack one."""
        if not rows:
            return rows
        model = type(rows[0])
        if issubclass(model, (*WORD_TABLES, CognateSet)):
            self._identify(rows)
        for row in rows:
            row.version = row.created_in = self.number
        insert_instances(rows)
        fields = [field.attname for field in model._meta.concrete_fields if field.attname not in BOOKKEEPING]
        for row in rows:
            change = self._change_of(row)
            change["before"]["removed"] = True
            change["after"].update((name, getattr(row, name)) for name in fields)
        return rows

    def update(self, row: Tracked, **values: Any) -> None:
        """Set fields, foreign keys by their `_id` name. They reach the database at `flush`, or at the end."""
        for name, value in values.items():
            if getattr(row, name) == value:
                continue
            change = self._change_of(row)
            if row.created_in != self.number:
                change["before"].setdefault(name, getattr(row, name))
            change["after"][name] = self._unwritten[row][name] = value
            setattr(row, name, value)
            row.version = self.number

    def remove(self, row: Tracked) -> None:
        self.update(row, removed=True)

    def flush(self) -> None:
        batches: dict[tuple[type[Tracked], tuple[str, ...]], list[tuple[Any, ...]]] = defaultdict(list)
        for row, values in self._unwritten.items():
            batches[type(row), ("version", *values)].append((self.number, *values.values(), row.pk))
        for (model, names), rows in batches.items():
            update_rows(model, names, rows)
        self._unwritten.clear()

    @property
    def changes(self) -> list[Change]:
        return [change for _, change in self._changes.values()]

    def changed(self, model: type[Row]) -> Iterator[tuple[Row, Change]]:
        return ((row, change) for row, change in list(self._changes.values()) if isinstance(row, model))

    @property
    def goes_back(self) -> bool:
        return self.kind in (UNDO, REDO, RESTORE)

    @property
    def changes_words(self) -> bool:
        return any(model in WORD_TABLES for model, _ in self._changes)

    def _change_of(self, row: Tracked) -> Change:
        key = (type(row), row.pk)
        if key not in self._changes:
            self._changes[key] = (row, Change(table=type(row).__name__.lower(), id=row.pk, before={}, after={}))
        return self._changes[key][1]

    def _identify(self, rows: Sequence[Any]) -> None:
        number = max(self.dataset.next_identifier, first_free_number(row.identifier for row in rows))
        for row in rows:
            if not row.identifier:
                row.identifier = str(number)
                number += 1
        self.dataset.next_identifier = number


def first_free_number(identifiers: Iterable[str]) -> int:
    numbers = (int(name) for name in identifiers if name.isascii() and name.isdigit() and len(name) < 16)
    return max(numbers, default=0) + 1
