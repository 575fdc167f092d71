"""What the concept page's dialogs ask."""

from typing import cast

from django import forms

from annotation.history.dialogs import Citations, Dialog, Line, Note
from annotation.wordlists.forms import NewWordForm


class JudgmentForm(Dialog):
    note = Note(label="Note on the judgment")
    sources = Citations()
    loan = forms.BooleanField(label="A loan", required=False)
    loan_source = Line(label="Borrowed from", max_length=500)


class SetForm(Dialog):
    proto_form = Line(label="Proto-form", attrs={"class": "ipa"})
    note = Note(rows=5)
    sources = Citations()


class WordOfConceptForm(NewWordForm):
    language = forms.ChoiceField()
    field_order = ["text", "segments", "language"]

    def offer(self, languages: dict[int, str]) -> None:
        cast(forms.ChoiceField, self.fields["language"]).choices = languages
