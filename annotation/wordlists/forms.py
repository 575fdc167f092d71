"""What the dialogs for languages, concepts and words ask."""

from typing import Any

from django import forms

from annotation.history.dialogs import Citations, Dialog, Line, Note


class Segments(Line):
    def clean(self, value: Any) -> list[str]:
        return str(super().clean(value)).split()


class LanguageForm(Dialog):
    name = Line(required=True)
    glottocode = Line(help_text="Such as stan1295")
    group = Line(attrs={"list": "choices"}, help_text="Its branch. The languages of a group stand together.")


class ConceptForm(Dialog):
    name = Line(required=True)
    concepticon_id = Line(label="Concepticon ID")


class NewWordForm(Dialog):
    text = Line(label="Form", required=True, attrs={"class": "ipa"})
    segments = Segments(
        attrs={"class": "ipa"},
        help_text="Parted by spaces, with + between morphemes. Left alone, they follow the form.",
    )
    note = Note(label="Note on the word")


class WordForm(NewWordForm):
    stale = forms.BooleanField(
        label="The segments may not fit the form", required=False, help_text="Untick this if they do."
    )
    sources = Citations()
    field_order = ["text", "segments", "stale"]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if not self.present["stale"]:
            del self.fields["stale"], self.present["stale"]
