"""A cognate set's alignment: a person's where there is one, and the machine's around it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from engine.align.multiple import Word, align_groups, extend_alignment
from engine.wordlist import GAP, Transcription


@dataclass(frozen=True, slots=True)
class SetAlignment:
    rows: list[Word]
    ignored: set[int]  # the columns that a person has left out
    kept: set[int]  # the rows that stand as a person aligned them


class SetWords(NamedTuple):
    words: Sequence[Word]
    stored: Sequence[Word]  # a person's row for each word, or an empty one
    ignored_columns: Sequence[int]  # counted in those rows


def align_sets(sets: Sequence[SetWords], transcription: Transcription) -> list[SetAlignment]:
    kept = [fitting_rows(one.words, one.stored) for one in sets]
    tasks = [
        _task(tuple(rows.values()), tuple(word for at, word in enumerate(one.words) if at not in rows), transcription)
        for one, rows in zip(sets, kept, strict=True)
    ]
    free = [task for task in tasks if task.rows is None and not task.fixed]
    for task, rows in zip(free, align_groups([task.words for task in free], transcription), strict=True):
        task.rows = rows
    return [_finish(*parts, transcription) for parts in zip(sets, kept, tasks, strict=True)]


def fitting_rows(words: Sequence[Word], stored: Sequence[Word]) -> dict[int, Word]:
    """The stored rows that still spell their word and are as wide as most, by their place."""
    spelled = {
        place: row for place, row in enumerate(stored) if row and tuple(c for c in row if c != GAP) == words[place]
    }
    if not spelled:
        return {}
    width = Counter(map(len, spelled.values())).most_common(1)[0][0]
    return {place: row for place, row in spelled.items() if len(row) == width}


@dataclass(slots=True)
class _Task:
    fixed: tuple[Word, ...]
    words: tuple[Word, ...]
    rows: list[Word] | None = None  # the fixed ones first


@lru_cache(maxsize=16384)
def _task(fixed: tuple[Word, ...], words: tuple[Word, ...], transcription: Transcription) -> _Task:
    """Kept with its result, since an edit changes one or two sets, and whole pages are then drawn again."""
    return _Task(fixed, words, None if words else list(fixed))


def _finish(one: SetWords, kept: dict[int, Word], task: _Task, transcription: Transcription) -> SetAlignment:
    if task.rows is None:
        task.rows = extend_alignment(task.fixed, task.words, transcription)
    if not kept:
        return SetAlignment(list(task.rows), set(), set())
    places = range(len(one.words))
    rows = dict(zip([*kept, *(place for place in places if place not in kept)], task.rows, strict=True))
    moved = dict(zip(_filled_columns(task.fixed), _filled_columns(task.rows[: len(kept)]), strict=True))
    ignored = {moved[column] for column in one.ignored_columns if column in moved}
    return SetAlignment([rows[place] for place in places], ignored, set(kept))


def _filled_columns(rows: Iterable[Word]) -> list[int]:
    return [place for place, column in enumerate(zip(*rows, strict=True)) if set(column) != {GAP}]
