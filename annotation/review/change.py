"""The steps that all edits of a board are made of."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from django.db import connection
from django.http import Http404

from annotation.access.scope import Scope
from annotation.errors import Conflict
from annotation.history.draft import Draft
from annotation.history.editing import editing
from annotation.review.board import UNSORTED, Board, Group, Row, set_key
from annotation.review.membership import reassign, retire_emptied
from annotation.review.models import CognateSet, Judgment, write_span
from annotation.wordlists.steady import steady_reading
from engine.errors import InputError


@dataclass(frozen=True, slots=True)
class Seen:
    """What was on the screen when someone acted."""

    concept_id: int
    version: int
    proposal_id: int | None = None
    morphemes: bool = False
    key: str | None = None  # makes a repeated request act once

    def board(self, scope: Scope) -> Board:
        return Board(scope, self.concept_id, self.morphemes, self.proposal_id)


class BoardChange:
    def __init__(self, draft: Draft, seen: Seen, read_ahead: Board | None = None, *, in_bulk: bool = False) -> None:
        self.draft = draft
        self.board = read_ahead if read_ahead and read_ahead.is_current() else seen.board(draft.scope)
        self.in_bulk = in_bulk
        draft.expect(self.board.sheet, seen.version, f"“{self.board.concept.name}”")

    def say(self, summary: str) -> None:
        self.draft.summary = f"{summary} in “{self.board.concept.name}”"

    def rows(self, keys: Iterable[str]) -> list[Row]:
        if rows := [self.board.row(key) for key in dict.fromkeys(keys)]:
            return rows
        raise InputError("Choose a word first.")

    def confirm(self, *groups: Group) -> None:
        """Turn what is proposed for these sets into judgments."""
        if any(group.key == UNSORTED for group in groups):
            raise InputError("Put the word in a set first.")
        self._make_sets([group for group in groups if group.cognate_set is None])
        self._judge([(row, group) for group in groups for row in group.unjudged], as_proposed=True)

    def new_groups(self, number: int) -> list[Group]:
        groups = []
        for _ in range(number):
            groups.append(Group("", letter=self.board.free_letter()))
            self.board.groups.append(groups[-1])
        self._make_sets(groups)
        return groups

    def take_out(self, rows: list[Row]) -> list[Group]:
        """Take rows out of their groups, before `put_in`. Returns those groups."""
        sources = list(dict.fromkeys(self.board.group_of[row] for row in rows))
        leaving = set(rows)
        for group in sources:
            group.rows = [row for row in group.rows if row not in leaving]
        return sources

    def put_in(self, rows: list[Row], target: Group, *, alone: bool = True) -> None:
        assert target.cognate_set is not None
        members = {(row.form.pk, row.span) for row in target.rows}
        arriving = []
        for row in rows:
            if (row.form.pk, row.span) not in members:
                members.add((row.form.pk, row.span))
                arriving.append(row)
            elif row.judgment:
                self.draft.remove(row.judgment)  # it was in both sets
        for row in arriving:
            if row.judgment:
                reassign(self.draft, row.judgment, target.cognate_set.pk, alone=alone)
            self.board.group_of[row] = target
        self._judge([(row, target) for row in arriving if row.judgment is None], as_proposed=False)
        target.rows += arriving

    def retire(self, groups: Iterable[Group]) -> None:
        """For the groups that words have left."""
        retire_emptied(self.draft, [group.cognate_set.pk for group in groups if group.cognate_set and not group.rows])

    def _make_sets(self, groups: list[Group]) -> None:
        sets = self.draft.create([CognateSet(layer=self.draft.scope.layer) for _ in groups])
        for group, cognate_set in zip(groups, sets, strict=True):
            self.adopt(group, cognate_set)

    def adopt(self, group: Group, cognate_set: CognateSet) -> None:
        """The group becomes this set, and keeps its letter, after an undo too."""
        if group.key:
            self.board.groups.append(Group(group.key, letter=group.letter))
        group.cognate_set, group.key = cognate_set, set_key(cognate_set)

    def _judge(self, placed: list[tuple[Row, Group]], *, as_proposed: bool) -> None:
        scope, proposal = self.draft.scope, self.board.proposal
        judgments = []
        for row, group in placed:
            assert group.cognate_set is not None
            row.judgment = Judgment(
                layer_id=scope.layer.pk,
                form_id=row.form.pk,
                cognate_set_id=group.cognate_set.pk,
                span=write_span(row.span),
                author_id=scope.user.pk,
                proposal_id=proposal.pk if proposal and as_proposed else None,
                in_bulk=self.in_bulk,
            )
            judgments.append(row.judgment)
        self.draft.create(judgments)


@contextmanager
def changing(scope: Scope, seen: Seen, kind: str) -> Iterator[BoardChange]:
    read_ahead = _read_ahead(scope, seen)
    with editing(scope, kind, key=seen.key) as draft:
        change = BoardChange(draft, seen, read_ahead)
        yield change
        change.board.hold()


def _read_ahead(scope: Scope, seen: Seen) -> Board | None:
    """Before the edit takes its turn, so that others wait less. A refusal comes again there, in its proper order."""
    if not connection.in_atomic_block:  # inside one, the queries need not see one moment
        with suppress(Conflict, Http404), steady_reading():
            return seen.board(scope)
    return None
