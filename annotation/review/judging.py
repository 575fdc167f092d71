"""Deciding which words belong together.

A decision judges the sets that it speaks of: moving a word to a proposed set confirms that set, and splitting words
off confirms what they leave. The rest of the concept stays a proposal until someone accepts it.
"""

from collections.abc import Sequence
from dataclasses import replace

from annotation.access.scope import Scope
from annotation.history.editing import editing
from annotation.history.models import Edit
from annotation.review.board import UNSORTED, Group, former_key
from annotation.review.change import BoardChange, Seen, changing, reassign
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
            change = BoardChange(draft, seen, in_bulk=True)
            _accept(change)
            change.board.remember_letters()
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
        _retire_emptied(change, sources, target)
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
            change.put_in(rows, target)
            if source.cognate_set and target.cognate_set:
                fold(change, source.cognate_set, target.cognate_set)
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
            _retire_emptied(change, sources, targets[0])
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
            fold(change, group.cognate_set, other)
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
        for group in change.take_out(rows):
            emptied = group.cognate_set
            if emptied and not (emptied.note or emptied.proto_form or emptied.sources or change.members(emptied)):
                change.draft.remove(emptied)
        change.say(f"Withdrew the judgment of {change.board.describe(rows)}")
    return change.draft.saved


def _accept(change: BoardChange) -> None:
    board, draft = change.board, change.draft
    for group in board.groups:
        if group.key == UNSORTED:
            raise InputError(f"“{board.concept.name}” has no set yet for {board.describe(group.rows)}.")
    change.confirm(*board.sets_shown)
    if board.sheet.status == Status.OPEN:
        draft.update(board.sheet, status=Status.REVIEWED.value, reviewer_id=draft.scope.user.pk, returned_because="")


def _retire_emptied(change: BoardChange, sources: list[Group], heir: Group) -> None:
    for group in sources:
        if group.cognate_set and heir.cognate_set and not group.rows and not change.members(group.cognate_set):
            fold(change, group.cognate_set, heir.cognate_set)


def fold(change: BoardChange, source: CognateSet, target: CognateSet) -> None:
    """The target takes over the source's members, notes and citations; the source leaves a pointer."""
    held = {(judgment.form_id, judgment.span) for judgment in change.members(target)}
    for judgment in change.members(source):
        if (judgment.form_id, judgment.span) in held:
            change.draft.remove(judgment)
        else:
            reassign(change.draft, judgment, target.pk)
    change.draft.update(
        target,
        proto_form=joined(" / ", target.proto_form, source.proto_form),
        note=joined("\n", target.note, source.note),
        sources=list(dict.fromkeys([*target.sources, *source.sources])),
    )
    change.draft.update(source, removed=True, merged_into_id=target.pk)


def joined(separator: str, *texts: str) -> str:
    return separator.join(dict.fromkeys(text for text in texts if text))
