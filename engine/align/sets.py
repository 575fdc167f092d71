"""A cognate set's alignment: a person's where there is one, and the machine's around it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from engine.align.multiple import align_words, extend_alignment
from engine.wordlist import GAP, Transcription

Word = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class SetAlignment:
    rows: list[Word]
    ignored: set[int]  # the columns that a person has left out
    kept: set[int]  # the rows that stand as a person aligned them


def align_set(
    words: Sequence[Word], stored: Sequence[Word], ignored_columns: Iterable[int], transcription: Transcription
) -> SetAlignment:
    """`stored` has a person's row for each word, or an empty one. `ignored_columns` are counted in those rows."""
    kept = fitting_rows(words, stored)
    others = [place for place in range(len(words)) if place not in kept]
    aligned = _align(tuple(kept.values()), tuple(words[place] for place in others), transcription)
    rows = dict(zip([*kept, *others], aligned, strict=True))
    ignored = set()
    if kept and ignored_columns:
        moved = dict(zip(_filled_columns(kept.values()), _filled_columns(aligned[: len(kept)]), strict=True))
        ignored = {moved[column] for column in ignored_columns if column in moved}
    return SetAlignment([rows[place] for place in range(len(words))], ignored, set(kept))


def fitting_rows(words: Sequence[Word], stored: Sequence[Word]) -> dict[int, Word]:
    """The stored rows that still spell their word and are as wide as most, by their place."""
    spelled = {
        place: row for place, row in enumerate(stored) if row and tuple(c for c in row if c != GAP) == words[place]
    }
    if not spelled:
        return {}
    width = Counter(map(len, spelled.values())).most_common(1)[0][0]
    return {place: row for place, row in spelled.items() if len(row) == width}


@lru_cache(maxsize=16384)
def _align(fixed: tuple[Word, ...], words: tuple[Word, ...], transcription: Transcription) -> list[Word]:
    """Cached, since an edit changes one or two sets, and whole pages are then drawn again."""
    if not words:
        return list(fixed)
    return extend_alignment(fixed, words, transcription) if fixed else align_words(words, transcription)


def _filled_columns(rows: Iterable[Word]) -> list[int]:
    return [place for place, column in enumerate(zip(*rows, strict=True)) if set(column) != {GAP}]
