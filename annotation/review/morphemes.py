"""Morpheme boundaries, and word-level sets from morpheme-level ones."""

from collections import defaultdict
from dataclasses import replace

from annotation.access.scope import Scope
from annotation.history.models import Edit
from annotation.review.board import Group, Row
from annotation.review.change import Seen, changing
from annotation.review.models import CognateSet, write_span
from annotation.wordlists.models import Form
from annotation.wordlists.words import set_segments
from engine.errors import InputError
from engine.wordlist import BOUNDARIES


def toggle_boundary(scope: Scope, seen: Seen, key: str, index: int) -> Edit | None:
    """Place a boundary before the row's segment of this index, or take away the one that is at or before it."""
    with changing(scope, seen, "boundary") as change:
        row = change.board.row(key)
        if not 0 <= index < len(row.segments):
            raise InputError("Choose the sound that the morpheme begins with.")
        segments = list(row.word_segments)
        position = row.span[index] if row.span else index
        if segments[position] in BOUNDARIES:
            del segments[position]
        elif position == 0:
            raise InputError("A boundary goes between two sounds: choose the second.")
        elif segments[position - 1] in BOUNDARIES:
            del segments[position - 1]
        else:
            segments.insert(position, "+")
        if change.board.morphemes and row.judgment and not row.span and row.form.segments:
            # The simple word stood for its one morpheme. As a slice, that follows its sounds.
            change.draft.update(row.judgment, span=write_span(tuple(range(len(row.word_segments)))))
            change.draft.flush()
        set_segments(change.draft, {row.form: segments})
        change.say(f"Segmented {change.board.language_name(row)} {row.form.text} as {' '.join(segments)}")
    return change.draft.saved


def derive_word_sets(scope: Scope, seen: Seen, *, strict: bool) -> Edit | None:
    """Give a whole-word set to each word that has none: strictly, words that share all morphemes; else, any."""
    with changing(scope, replace(seen, morphemes=True, proposal_id=None), "derive") as change:
        board = change.board
        if board.unsorted:
            raise InputError(f"Judge all morphemes first: there is no set yet for {board.describe(board.unsorted)}.")
        judged = {judgment.form_id: judgment.cognate_set_id for judgment in board.judgments if not judgment.span}
        parts = defaultdict(list)
        for row in board.rows.values():
            if row.judgment:
                parts[row.form].append(board.group_of[row].key)
        for forms in _group_by_morphemes(parts, strict=strict):
            if new := [form for form in forms if form.pk not in judged]:
                known = next((board.sets[judged[form.pk]] for form in forms if form.pk in judged), None)
                (cognate_set,) = [known] if known else change.draft.create([CognateSet(layer=scope.layer)])
                change.put_in([Row("", form, (), None, scope.dataset.alphabet) for form in new], Group("", cognate_set))
        change.say("Derived word sets from the morphemes")
    return change.draft.saved


def _group_by_morphemes(parts: dict[Form, list[str]], *, strict: bool) -> list[list[Form]]:
    from scipy.cluster.hierarchy import DisjointSet

    linked = DisjointSet(parts)
    first_with: dict[object, Form] = {}
    for form, sets in parts.items():
        for feature in [tuple(sets)] if strict else sets:
            linked.merge(form, first_with.setdefault(feature, form))
    return [sorted(forms, key=lambda form: form.pk) for forms in linked.subsets()]
