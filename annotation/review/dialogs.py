"""The concept page's dialogs. Each holds its word or set by a key, and finds it on the board as that is now."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from django.http import QueryDict

from annotation.errors import Conflict
from annotation.history.dialogs import Dialog
from annotation.review import marks
from annotation.review.board import Board, Group, set_key
from annotation.review.change import Seen
from annotation.review.forms import JudgmentForm, SetForm, WordOfConceptForm
from annotation.review.membership import living_heir
from annotation.wordlists import words
from annotation.wordlists.forms import WordForm
from engine.errors import InputError


@dataclass(frozen=True, slots=True)
class Opened:
    title: str
    form: Dialog
    held: dict[str, object]  # comes back with what is typed, to name the subject
    save: Callable[[Seen], object]
    remove: Callable[[Seen], object] | None = None
    preview: dict[str, object] | None = None  # the query that shows which segments a word would get


def annotate(board: Board, held: QueryDict, data: QueryDict | None) -> Opened:
    row = board.row(held.get("row", ""))
    group, loan = board.group_of[row], board.loans.get(row.form.pk)
    present = {"note": row.judgment.note, "sources": row.judgment.sources} if row.judgment else {}
    form = JudgmentForm(data, initial=present | {"loan": bool(loan), "loan_source": loan and loan.source})
    place = f"in set {group.letter}" if group.letter else "in no set"

    def save(seen: Seen) -> object:
        if held.get("set") != group.key:
            raise Conflict(f"{board.describe([row])} has been judged since, and is now {place}. Save again to go on.")
        return marks.annotate_word(
            board.scope, _as_seen(seen, board, confirms=row.judgment is None), row.key, **form.touched()
        )

    return Opened(f"{board.describe([row])} {place}", form, {"row": row.key, "set": group.key}, save)


def describe(board: Board, held: QueryDict, data: QueryDict | None) -> Opened:
    group = _held_group(board, held)
    stored = group.cognate_set
    form = SetForm(data, initial=vars(stored) | {"sources": stored.sources} if stored else {})

    def save(seen: Seen) -> object:
        if held.get("set") != group.key:
            raise Conflict(f"Its words are now in set {group.letter}. Save again to describe that one.")
        return marks.describe_set(
            board.scope, _as_seen(seen, board, confirms=bool(group.unjudged)), group.letter, **form.touched()
        )

    return Opened(f"Set {group.letter}: {group.example}", form, {"row": group.rows[0].key, "set": group.key}, save)


def correct_word(board: Board, held: QueryDict, data: QueryDict | None) -> Opened:
    row = board.row(held.get("row", "").partition(".")[0])
    word, scope = row.form, board.scope
    form = WordForm(data, initial=vars(word) | {"sources": word.sources})

    def remove(seen: Seen) -> None:
        form.refuse_any_change()
        words.remove_form(scope, word.pk, word.version, key=seen.key)

    return Opened(
        f"{board.language_name(row)} ‘{board.concept.name}’",
        form,
        {"row": row.key},
        lambda seen: words.correct_form(scope, word.pk, word.version, key=seen.key, **form.touched()),
        remove,
        preview={"word": word.pk},
    )


def add_word(board: Board, held: QueryDict, data: QueryDict | None) -> Opened:
    row = board.rows.get(held.get("row", ""))
    form = WordOfConceptForm(data, initial={"language": row and row.form.language_id})
    form.offer({pk: name for pk, (name, _) in board.languages.items()})

    def save(seen: Seen) -> object:
        values = form.values()
        return words.add_form(board.scope, int(values.pop("language")), board.concept.pk, key=seen.key, **values)

    return Opened(f"Add a word for ‘{board.concept.name}’", form, {}, save, preview={})


DIALOGS = {"annotate": annotate, "describe": describe, "correct-word": correct_word, "add-word": add_word}


def _as_seen(seen: Seen, board: Board, *, confirms: bool) -> Seen:
    """Other people's work on the concept is in the way only of someone who would confirm what they saw proposed."""
    return seen if confirms else replace(seen, version=board.sheet.version)


def _held_group(board: Board, held: QueryDict) -> Group:
    """A judged set, or the one that it was merged into. A proposed set is known only by its words."""
    key = held.get("set", "")
    if key.startswith("s") and key[1:].isdecimal():
        key = set_key(living_heir(board.scope, int(key[1:])))
    else:
        key = board.group_of[board.row(held.get("row", ""))].key
    for group in board.sets_shown:
        if group.key == key:
            return group
    raise InputError("There is no such set on this page any more.")
