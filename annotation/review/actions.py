"""What the concept page posts, and the service that each action calls."""

from collections.abc import Callable
from typing import Any

from django import forms

from annotation.access.scope import Scope
from annotation.history.models import Edit
from annotation.history.undo import redo_last, undo_last
from annotation.review import alignments, judging, marks, morphemes
from annotation.review.change import Seen
from annotation.review.dialogs import DIALOGS
from annotation.review.display import View
from annotation.wordlists.steady import steady_reading
from engine.errors import InputError

MAX_ID = 2**31 - 1


class Posted(forms.Form):
    action = forms.CharField()
    key = forms.CharField(max_length=64)
    version = forms.IntegerField()
    view = forms.ChoiceField(choices=View.choices)
    proposal = forms.IntegerField(required=False, max_value=MAX_ID)
    then = forms.IntegerField(required=False, max_value=MAX_ID)  # the concept to show next
    rows = forms.CharField(required=False)  # keys, parted by spaces
    source = forms.CharField(required=False)
    target = forms.CharField(required=False)
    number = forms.IntegerField(required=False, min_value=0, max_value=MAX_ID)  # a column, or the id of a set


class Action:
    def __init__(self, scope: Scope, concept_id: int, data: Any) -> None:
        form = Posted(data)
        if not form.is_valid():
            name, errors = next(iter(form.errors.items()))
            raise InputError(f"{name}: {errors[0]}")
        self.scope, self.data, self.posted = scope, data, form.cleaned_data
        posted = self.posted
        self.seen = Seen(concept_id, posted["version"], posted["proposal"], posted["view"] != View.WORDS, posted["key"])
        self.name: str = posted["action"]
        self.rows: list[str] = posted["rows"].split()
        self.number: int = posted["number"] or 0

    def perform(self) -> Edit | None:
        scope, seen, rows, number, key = self.scope, self.seen, self.rows, self.number, self.seen.key
        source, target, row = self.posted["source"], self.posted["target"], "".join(rows[:1])
        services: dict[str, Callable[[], object]] = {
            "accept": lambda: judging.accept(scope, seen),
            "reopen": lambda: judging.reopen(scope, seen),
            "move": lambda: judging.move(scope, seen, rows, target),
            "also-put": lambda: judging.also_put(scope, seen, rows, target),
            "merge": lambda: judging.merge(scope, seen, source, target),
            "split": lambda: judging.split(scope, seen, rows),
            "split-singly": lambda: judging.split(scope, seen, rows, singly=True),
            "link": lambda: judging.join_set(scope, seen, source, number),
            "unjudge": lambda: judging.unjudge(scope, seen, rows),
            "doubt": lambda: marks.toggle_doubt(scope, seen, rows),
            "loan": lambda: marks.toggle_loan(scope, seen, rows),
            "add-gap": lambda: alignments.add_gap(scope, seen, rows, number),
            "remove-gap": lambda: alignments.remove_gap(scope, seen, rows, number),
            "column": lambda: alignments.toggle_column(scope, seen, rows, number),
            "keep-alignment": lambda: alignments.keep_alignment(scope, seen, rows),
            "realign": lambda: alignments.realign(scope, seen, source),
            "boundary": lambda: morphemes.toggle_boundary(scope, seen, row, number),
            "derive-strict": lambda: morphemes.derive_word_sets(scope, seen, strict=True),
            "derive-loose": lambda: morphemes.derive_word_sets(scope, seen, strict=False),
            "undo": lambda: undo_last(scope, key=key),
            "redo": lambda: redo_last(scope, key=key),
        } | dict.fromkeys(DIALOGS, self._save_dialog)
        if self.name not in services:
            raise InputError(f"There is no action {self.name}.")
        done = services[self.name]()
        return done if isinstance(done, Edit) else self._stored()

    def _save_dialog(self) -> object:
        if self._stored():
            return None  # it was sent before, and would now clash with itself
        with steady_reading():
            dialog = DIALOGS[self.name](self.seen.board(self.scope), self.data, self.data)
        return (dialog.remove if dialog.remove and "remove" in self.data else dialog.save)(self.seen)

    def _stored(self) -> Edit | None:
        return Edit.objects.filter(dataset=self.scope.dataset, author=self.scope.user, key=self.seen.key).first()
