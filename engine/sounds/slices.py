"""Where a slice lies in its word, and keeping it on its sounds when the word's segments change."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import dropwhile, groupby, takewhile

from engine.wordlist import BOUNDARIES, Span


def stretches(segments: Sequence[str], span: Sequence[int]) -> list[tuple[str, bool]]:
    """The word's text in pieces, each with whether it is in the slice."""
    pieces = groupby(enumerate(segments), key=lambda segment: segment[0] in span)
    return [("".join(sound for _, sound in piece), is_in) for is_in, piece in pieces]


def follow_span(span: Span, old: Sequence[str], new: Sequence[str]) -> Span:
    """Its new place, or nothing if none of it is left. A new boundary within it leaves it its first part."""
    moved: list[int] = []
    for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag == "equal":
            moved += [new_start + position - old_start for position in span if old_start <= position < old_end]
        elif any(old_start <= position < old_end for position in span) or (tag == "insert" and old_start - 1 in span):
            moved += range(new_start, new_end)
    if not any(old[position] in BOUNDARIES for position in span if position < len(old)):
        moved = list(takewhile(lambda i: new[i] not in BOUNDARIES, dropwhile(lambda i: new[i] in BOUNDARIES, moved)))
    return tuple(moved)
