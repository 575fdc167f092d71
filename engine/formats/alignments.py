"""Alignments as files give them, checked against their words and against each other."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from engine.formats.reading import Report
from engine.wordlist import GAP, Form, Judgment, Wordlist


def judged_segments(form: Form, judgment: Judgment) -> tuple[str, ...]:
    return tuple(form.segments[position] for position in judgment.span) if judgment.span else form.segments


def settle_alignments(wordlist: Wordlist, report: Report) -> None:
    """Turn brackets into each set's ignored columns, and drop the alignments that fit no word or no set."""
    forms = {form.id: form for form in wordlist.forms}
    groups: dict[tuple[str, str], list[tuple[Judgment, tuple[int, ...]]]] = defaultdict(list)
    for judgment in wordlist.judgments + wordlist.proposals:
        if not judgment.alignment:
            continue
        form = forms[judgment.form]
        row, ignored = _without_brackets(judgment.alignment)
        judgment.alignment = _fitted(row, judged_segments(form, judgment))
        if judgment.alignment:
            groups[judgment.cognate_set, form.concept].append((judgment, ignored))
        else:
            report.add("Alignments that do not match their word were dropped, and their judgments kept", _place(form))
    sets = {cognate_set.id: cognate_set for cognate_set in wordlist.sets}
    for (set_id, _), members in groups.items():
        width = _width([judgment.alignment for judgment, _ in members])
        for judgment, ignored in members:
            if len(judgment.alignment) != width:
                judgment.alignment = ()
                message = "Alignments of another length than their set's were dropped, and their judgments kept"
                report.add(message, _place(forms[judgment.form]))
            elif ignored and set_id in sets:
                sets[set_id].ignored_columns = ignored


def with_brackets(alignment: Sequence[str], ignored: Sequence[int]) -> list[str]:
    """The row as EDICTOR writes it, with ignored columns in brackets."""
    row = []
    for column, sound in enumerate(alignment):
        if column in ignored and column - 1 not in ignored:
            row.append("(")
        row.append(sound)
        if column in ignored and (column + 1 not in ignored or column + 1 == len(alignment)):
            row.append(")")
    return row


def _width(rows: list[tuple[str, ...]]) -> int:
    """The length that a set's rows are meant to have. A row without gaps may just be a word that nobody aligned."""
    lengths, gapped = Counter(map(len, rows)), Counter(len(row) for row in rows if GAP in row)
    longest_word = max(len(row) - row.count(GAP) for row in rows)
    return max(
        lengths, key=lambda length: (gapped[length] > 1 or length >= longest_word, gapped[length], lengths[length])
    )


def _place(form: Form) -> str:
    return f"{form.text} (ID {form.id})"


def _without_brackets(alignment: tuple[str, ...]) -> tuple[list[str], tuple[int, ...]]:
    row: list[str] = []
    ignored = []
    is_inside = False
    for sound in alignment:
        if sound in ("(", ")"):
            is_inside = sound == "("
            continue
        if is_inside:
            ignored.append(len(row))
        row.append(sound)
    return row, tuple(ignored)


def _fitted(row: list[str], segments: tuple[str, ...]) -> tuple[str, ...]:
    """The row's gaps around the word's own segments, which a file may spell otherwise (`a` for `á/a`)."""
    if not segments or len(row) - row.count(GAP) != len(segments):
        return ()
    remaining = iter(segments)
    return tuple(sound if sound == GAP else next(remaining) for sound in row)
