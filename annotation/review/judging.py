"""Deciding which words belong together.

A decision judges the sets that it speaks of: moving a word to a proposed set confirms that set, and splitting words
off confirms what they leave. The rest of the concept stays a proposal until someone accepts it.
"""

from collections.abc import Sequence
from dataclasses import replace

from django.template.defaultfilters import pluralize

from annotation.access.scope import Scope
from annotation.history.editing import editing
from annotation.history.models import Edit
from annotation.review.board import UNSORTED, former_key
from annotation.review.change import BoardChange, Seen, changing
from annotation.review.membership import fold
from annotation.review.models import CognateSet, Status
from engine.errors import InputError


def accept(scope: Scope, seen: Seen) -> Edit | None:
    with changing(scope, seen, "accept") as change:
        _accept(change)
        change.draft.summary = f"Accepted “{change.board.concept.name}”"
    return change.draft.saved


def accept_in_bulk(scope: Scope, concepts: Sequence[Seen]) -> Edit | None:
    summary = f"Accepted {len(concepts)} concept{'s' * (len(concepts) != 1)} in bulk"
    with editing(scope, "accept in bulk", summary) as draft:
        for seen in concepts:
            _accept(BoardChange(draft, seen, in_bulk=True))
    return draft.saved


def reopen(scope: Scope, seen: Seen) -> Edit | None:
    with changing(scope, seen, "reopen") as change:
        change.draft.update(change.board.sheet, status=Status.OPEN.value)
        change.draft.summary = f"Reopened “{change.board.concept.name}”"
    return change.draft.saved


def confirm(scope: Scope, seen: Seen, letter: str) -> Edit | None:
    with changing(scope, seen, "confirm") as change:
        change.confirm(change.board.group(letter))
        change.say(f"Confirmed set {letter}")
    return change.draft.saved


def move(scope: Scope, seen: Seen, keys: Sequence[str], letter: str) -> Edit | None:
    with changing(scope, seen, "move") as change:
        target = change.board.group(letter)
        rows = change.rows(keys)
        arriving = [row for row in rows if row not in target.rows]
        sources = change.take_out(arriving)
        change.confirm(target)
        change.put_in(arriving, target)
        change.retire(sources)
        change.say(f"Moved {change.board.describe(arriving)} to {letter}" if arriving else f"Confirmed set {letter}")
    return change.draft.saved


def also_put(scope: Scope, seen: Seen, keys: Sequence[str], letter: str) -> Edit | None:
    """Put words in a second set, as for a compound whose parts are not marked."""
    with changing(scope, seen, "also put") as change:
        target, rows = change.board.group(letter), change.rows(keys)
        change.confirm(*{target, *(change.board.group_of[row] for row in rows)})
        change.put_in([replace(row, judgment=None) for row in rows], target)
        change.say(f"Put {change.board.describe(rows)} in {letter} too")
    return change.draft.saved


def merge(scope: Scope, seen: Seen, source_letter: str, letter: str) -> Edit | None:
    """The source goes into the target whole, with its members under other concepts."""
    with changing(scope, seen, "merge") as change:
        source, target = change.board.group(source_letter), change.board.group(letter)
        if source is target:
            raise InputError(f"Choose another set to merge {letter} with.")
        rows = list(source.rows)
        change.take_out(rows)
        if source.cognate_set and not target.cognate_set:
            # The judged set lives on under the target's letter, and so keeps its identifier.
            source.key = former_key(source.key)
            change.adopt(target, source.cognate_set)
            target.rows += rows
            change.confirm(target)
        else:
            change.confirm(target)
            change.put_in(rows, target, alone=False)
            if source.cognate_set and target.cognate_set:
                fold(change.draft, source.cognate_set, target.cognate_set)
        change.say(f"Merged {source_letter} into {letter}")
    return change.draft.saved


def split(scope: Scope, seen: Seen, keys: Sequence[str], *, singly: bool = False) -> Edit | None:
    """Make a new set of these words or, `singly`, of each."""
    with changing(scope, seen, "split") as change:
        rows = change.rows(keys)
        source = change.board.group_of[rows[0]]
        spans_concepts = source.cognate_set is not None and source.cognate_set.pk in change.board.elsewhere
        if source.key != UNSORTED and set(rows) == set(source.rows) and not singly and not spans_concepts:
            change.confirm(source)
            change.say(f"Confirmed set {source.letter}")
        else:
            sources = change.take_out(rows)
            change.confirm(*(group for group in sources if group.rows and group.key != UNSORTED))
            parts = [[row] for row in rows] if singly else [rows]
            targets = change.new_groups(len(parts))
            for part, target in zip(parts, targets, strict=True):
                change.put_in(part, target)
            change.retire(sources)
            change.say(f"Split off {change.board.describe(rows)} as {', '.join(group.letter for group in targets)}")
    return change.draft.saved


def join_set(scope: Scope, seen: Seen, letter: str, set_id: int) -> Edit | None:
    """Merge a set into one of another concept, which then spans both."""
    with changing(scope, seen, "link") as change:
        group = change.board.group(letter)
        other = change.board.sets.get(set_id) or CognateSet.objects.filter(layer=scope.layer, pk=set_id).first()
        if other is None or other == group.cognate_set:
            raise InputError("Choose another set to link to.")
        if group.cognate_set:
            fold(change.draft, group.cognate_set, other)
        change.adopt(group, other)
        change.confirm(group)
        change.say(f"Linked set {letter} to set {other.identifier}")
    return change.draft.saved


def unjudge(scope: Scope, seen: Seen, keys: Sequence[str]) -> Edit | None:
    with changing(scope, seen, "unjudge") as change:
        rows = change.rows(keys)
        for row in rows:
            if row.judgment:
                change.draft.remove(row.judgment)
        change.retire(change.take_out(rows))
        change.say(f"Withdrew the judgment of {change.board.describe(rows)}")
    return change.draft.saved


def _accept(change: BoardChange) -> None:
    board, draft = change.board, change.draft
    if board.unsorted:
        raise InputError(f"“{board.concept.name}” has no set yet for {board.describe(board.unsorted)}.")
    if not board.morphemes and (left := board.morphemes_left):
        raise InputError(
            f"“{board.concept.name}” is partly judged by morphemes, and {left} {pluralize(left, 'is,are')} left. "
            "Accept it in the view of morphemes."
        )
    change.confirm(*board.sets_shown)
    if board.sheet.status == Status.OPEN:
        draft.update(board.sheet, status=Status.REVIEWED.value, reviewer_id=draft.scope.user.pk, returned_because="")
