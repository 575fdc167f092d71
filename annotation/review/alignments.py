"""A set's alignment: a person's where there is one, and the machine's around it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from annotation.access.scope import Scope
from annotation.history.models import Edit
from annotation.review.board import Board, Group, Row
from annotation.review.change import Seen, changing
from annotation.review.membership import members_of
from annotation.review.models import CognateSet, read_span
from engine.align.multiple import Word
from engine.align.sets import SetWords, align_sets
from engine.errors import InputError
from engine.wordlist import GAP, Transcription


@dataclass(slots=True)
class Alignment:
    cells: dict[Row, list[str]]
    ignored: set[int]
    kept: set[Row]  # the rows that stand as a person aligned them

    @property
    def width(self) -> int:
        return max(map(len, self.cells.values()), default=0)

    def tidy(self) -> None:
        """Pad the rows to one width, and drop the columns that hold only gaps."""
        width = self.width
        rows = [cells + [GAP] * (width - len(cells)) for cells in self.cells.values()]
        used = [column for column in range(width) if any(cells[column] != GAP for cells in rows)]
        self.cells = {row: [cells[column] for column in used] for row, cells in zip(self.cells, rows, strict=True)}
        self.ignored = {place for place, column in enumerate(used) if column in self.ignored}


def align_rows(rows: Sequence[Row], cognate_set: CognateSet | None, transcription: Transcription) -> Alignment:
    stored = [_stored_alignment(row) for row in rows]
    ignored = cognate_set.ignored_columns if cognate_set else []
    (aligned,) = align_sets([SetWords([row.segments for row in rows], stored, ignored)], transcription)
    cells = dict(zip(rows, map(list, aligned.rows), strict=True))
    return Alignment(cells, aligned.ignored, {rows[place] for place in aligned.kept})


def add_gap(scope: Scope, seen: Seen, keys: Sequence[str], column: int) -> Edit | None:
    with _editing_alignment(scope, seen, keys, column, "Added a gap to") as edit:
        for row in edit.rows:
            edit.alignment.cells[row].insert(column, GAP)
    return edit.saved


def remove_gap(scope: Scope, seen: Seen, keys: Sequence[str], column: int) -> Edit | None:
    """The gap in this column or, failing that, just before it."""
    with _editing_alignment(scope, seen, keys, column, "Removed a gap from") as edit:
        for row in edit.rows:
            cells = edit.alignment.cells[row]
            gaps = [place for place in (column, column - 1) if place >= 0 and cells[place] == GAP]
            if not gaps:
                raise InputError("There is no gap here.")
            del cells[gaps[0]]
    return edit.saved


def toggle_column(scope: Scope, seen: Seen, keys: Sequence[str], column: int) -> Edit | None:
    with _editing_alignment(scope, seen, keys, column, "Changed the columns left out of") as edit:
        edit.alignment.ignored ^= {column}
    return edit.saved


def keep_alignment(scope: Scope, seen: Seen, keys: Sequence[str]) -> Edit | None:
    """Store the alignment as it is shown, which also clears its stale marks."""
    with _editing_alignment(scope, seen, keys, 0, "Kept") as edit:
        pass
    return edit.saved


def realign(scope: Scope, seen: Seen, letter: str) -> Edit | None:
    """Hand the set's alignment back to the machine."""
    with changing(scope, seen, "align") as change:
        if cognate_set := change.board.group(letter).cognate_set:
            for judgment in members_of(change.draft, cognate_set):
                change.draft.update(judgment, alignment="", stale=False)
            change.draft.update(cognate_set, ignored_columns=[])
        change.say(f"Realigned set {letter}")
    return change.draft.saved


@dataclass(slots=True)
class _AlignmentEdit:
    alignment: Alignment
    rows: list[Row]
    saved: Edit | None = None


@contextmanager
def _editing_alignment(
    scope: Scope, seen: Seen, keys: Sequence[str], column: int, verb: str
) -> Iterator[_AlignmentEdit]:
    """Aligning a set confirms it, and makes the whole alignment a person's."""
    with changing(scope, seen, "align") as change:
        chosen = change.rows(keys)
        group = change.board.group_of[chosen[0]]
        alignment = align_group(change.board, group)
        if not 0 <= column < alignment.width:
            raise InputError("Choose a column of the alignment first.")
        change.confirm(group)
        edit = _AlignmentEdit(alignment, [row for row in chosen if row in alignment.cells])
        yield edit
        alignment.tidy()
        for row, cells in alignment.cells.items():
            if row.judgment:
                change.draft.update(row.judgment, alignment=" ".join(cells), stale=False)
        assert group.cognate_set is not None
        change.draft.update(group.cognate_set, ignored_columns=sorted(alignment.ignored))
        change.say(f"{verb} the alignment of set {group.letter}")
    edit.saved = change.draft.saved


def align_group(board: Board, group: Group) -> Alignment:
    """A set has one alignment, so its members under other concepts take part."""
    outside = board.elsewhere.get(group.cognate_set.pk, []) if group.cognate_set else []
    alphabet = board.scope.dataset.alphabet
    rows = group.rows + [Row("", one.form, read_span(one.span), one, alphabet) for one in outside]
    return align_rows(rows, group.cognate_set, alphabet)


def _stored_alignment(row: Row) -> Word:
    return tuple(row.judgment.alignment.split()) if row.judgment and not row.judgment.stale else ()
