"""What the concept page posts, and the service that each action calls."""

from collections.abc import Callable
from typing import Any

from django import forms

from annotation.access.scope import Scope
from annotation.history.models import Edit
from annotation.history.undo import redo_last, undo_last
from annotation.review import alignments, judging, marks, morphemes
from annotation.review.change import Seen
from annotation.review.display import View
from annotation.wordlists import words
from annotation.wordlists.citations import split_citations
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
    number = forms.IntegerField(required=False, min_value=0, max_value=MAX_ID)  # a column, or the id of a row
    form_version = forms.IntegerField(required=False)
    text = forms.CharField(required=False, max_length=500)
    segments = forms.CharField(required=False, max_length=2000)
    note = forms.CharField(required=False, max_length=100_000)
    sources = forms.CharField(required=False, max_length=100_000)
    loan = forms.BooleanField(required=False)


class Action:
    def __init__(self, scope: Scope, concept_id: int, data: Any) -> None:
        form = Posted(data)
        if not form.is_valid():
            name, errors = next(iter(form.errors.items()))
            raise InputError(f"{name}: {errors[0]}")
        self.scope, self.posted = scope, form.cleaned_data
        posted = self.posted
        self.seen = Seen(concept_id, posted["version"], posted["proposal"], posted["view"] != View.WORDS, posted["key"])
        self.name: str = posted["action"]
        self.rows: list[str] = posted["rows"].split()
        self.number: int = posted["number"] or 0

    def perform(self) -> Edit | None:
        scope, seen, rows, number, key = self.scope, self.seen, self.rows, self.number, self.seen.key
        source, target, text, note = (self.posted[name] for name in ("source", "target", "text", "note"))
        note = note.replace("\r\n", "\n")
        row, segments, version = "".join(rows[:1]), self.posted["segments"].split(), self.posted["form_version"]
        sources = split_citations(self.posted["sources"])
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
            "annotate": lambda: marks.annotate_word(
                scope, seen, row, note=note, sources=sources, loan=self.posted["loan"], loan_source=text
            ),
            "describe": lambda: marks.describe_set(scope, seen, source, proto_form=text, note=note, sources=sources),
            "add-gap": lambda: alignments.add_gap(scope, seen, rows, number),
            "remove-gap": lambda: alignments.remove_gap(scope, seen, rows, number),
            "column": lambda: alignments.toggle_column(scope, seen, rows, number),
            "keep-alignment": lambda: alignments.keep_alignment(scope, seen, rows),
            "realign": lambda: alignments.realign(scope, seen, source),
            "boundary": lambda: morphemes.toggle_boundary(scope, seen, row, number),
            "derive-strict": lambda: morphemes.derive_word_sets(scope, seen, strict=True),
            "derive-loose": lambda: morphemes.derive_word_sets(scope, seen, strict=False),
            "add-word": lambda: words.add_form(scope, number, seen.concept_id, text, segments, note, key=key),
            "correct-word": lambda: words.correct_form(
                scope, number, version, text=text, segments=segments, note=note, sources=sources, key=key
            ),
            "remove-word": lambda: words.remove_form(scope, number, version, key=key),
            "undo": lambda: undo_last(scope, key=key),
            "redo": lambda: redo_last(scope, key=key),
        }
        if self.name not in services:
            raise InputError(f"There is no action {self.name}.")
        done = services[self.name]()
        return (
            done
            if isinstance(done, Edit)
            else Edit.objects.filter(dataset=scope.dataset, author=scope.user, key=key).first()
        )
