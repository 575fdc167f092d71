"""What a reviewer says about a word or a set, besides where it belongs."""

from collections.abc import Sequence

from annotation.access.scope import Scope
from annotation.history.models import Edit
from annotation.review.change import BoardChange, Seen, changing
from annotation.review.models import Loan
from annotation.wordlists.models import Form
from annotation.wordlists.words import typed, write_notes


def toggle_doubt(scope: Scope, seen: Seen, keys: Sequence[str]) -> Edit | None:
    with changing(scope, seen, "doubt") as change:
        rows = change.rows(keys)
        change.confirm(*{change.board.group_of[row] for row in rows})
        judgments = [row.judgment for row in rows if row.judgment]
        doubt = not all(judgment.doubt for judgment in judgments)
        for judgment in judgments:
            change.draft.update(judgment, doubt=doubt)
        change.say(f"Marked {change.board.describe(rows)} as {'doubtful' if doubt else 'certain'}")
    return change.draft.saved


def toggle_loan(scope: Scope, seen: Seen, keys: Sequence[str]) -> Edit | None:
    with changing(scope, seen, "loan") as change:
        rows = change.rows(keys)
        loan = not all(row.form.pk in change.board.loans for row in rows)
        for form in {row.form for row in rows}:
            _set_loan(change, form, loan)
        change.say(f"Marked {change.board.describe(rows)} as {'borrowed' if loan else 'inherited'}")
    return change.draft.saved


def annotate_word(
    scope: Scope,
    seen: Seen,
    key: str,
    *,
    note: str | None = None,
    sources: Sequence[str] | None = None,
    loan: bool | None = None,
    loan_source: str | None = None,
) -> Edit | None:
    """`None` leaves a field as it is. A note or citation belongs to the word's judgment, and so confirms its set."""
    with changing(scope, seen, "note") as change:
        row = change.board.row(key)
        if (note or sources) and row.judgment is None:
            change.confirm(change.board.group_of[row])
        if row.judgment:
            write_notes(change.draft, row.judgment, note, sources)
        was_loan = row.form.pk in change.board.loans
        is_loan = (was_loan if loan is None else loan) or (bool(loan_source) and not was_loan)
        _set_loan(change, row.form, is_loan, loan_source and typed(loan_source))
        change.say(f"Annotated {change.board.describe([row])}")
    return change.draft.saved


def describe_set(
    scope: Scope,
    seen: Seen,
    letter: str,
    *,
    proto_form: str | None = None,
    note: str | None = None,
    sources: Sequence[str] | None = None,
) -> Edit | None:
    """`None` leaves a field as it is."""
    with changing(scope, seen, "describe set") as change:
        group = change.board.group(letter)
        change.confirm(group)
        assert group.cognate_set is not None
        write_notes(change.draft, group.cognate_set, note, sources)
        if proto_form is not None:
            change.draft.update(group.cognate_set, proto_form=typed(proto_form))
        change.say(f"Described set {letter}")
    return change.draft.saved


def _set_loan(change: BoardChange, form: Form, loan: bool, source: str | None = None) -> None:
    mark = change.board.loans.get(form.pk)
    if mark is None:
        if loan:
            change.draft.create([Loan(layer=change.draft.scope.layer, form=form, source=source or "")])
    elif not loan:
        change.draft.remove(mark)
    elif source is not None:
        change.draft.update(mark, source=source)
