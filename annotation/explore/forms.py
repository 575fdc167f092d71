"""What the dialogs ask for. The services check what it says."""

from typing import Any

from django import forms

from annotation.wordlists.citations import split_citations


class Dialog(forms.Form):
    version = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.label_suffix = ""
        for field in self.fields.values():
            field.widget.attrs["autocomplete"] = "off"


def _line(*, required: bool = False, attrs: dict[str, str] | None = None, **options: Any) -> forms.CharField:
    return forms.CharField(required=required, max_length=2000, widget=forms.TextInput(attrs), **options)


class Note(forms.CharField):
    def __init__(self, rows: int = 3, required: bool = False, max_length: int = 100_000, **options: Any) -> None:
        super().__init__(required=required, max_length=max_length, widget=forms.Textarea({"rows": rows}), **options)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class Citations(forms.CharField):
    def __init__(self) -> None:
        super().__init__(
            label="Citations",
            required=False,
            widget=forms.TextInput({"list": "suggestions"}),
            help_text="Keys of the bibliography, with pages in brackets: Key[12]; Other",
        )

    def prepare_value(self, value: Any) -> Any:
        return "; ".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return split_citations(super().clean(value))


class LanguageForm(Dialog):
    name = _line(required=True)
    glottocode = _line(help_text="Such as stan1295")
    group = _line(attrs={"list": "suggestions"}, help_text="Its branch. The languages of a group stand together.")


class ConceptForm(Dialog):
    name = _line(required=True)
    concepticon_id = _line(label="Concepticon ID")


class NewWordForm(Dialog):
    text = _line(label="Form", required=True, attrs={"class": "ipa"})
    segments = _line(
        attrs={"class": "ipa"},
        help_text="Parted by spaces, with + between morphemes. Left alone, they follow the form.",
    )
    note = Note()


class WordForm(NewWordForm):
    sources = Citations()


class SetForm(Dialog):
    proto_form = _line(label="Proto-form", attrs={"class": "ipa"})
    note = Note(rows=6)
    sources = Citations()


class LinkForm(forms.Form):
    concept = forms.IntegerField(min_value=0, max_value=2**31 - 1)
    version = forms.IntegerField()
    proposal = forms.IntegerField(required=False, min_value=0, max_value=2**31 - 1)
    morphemes = forms.BooleanField(required=False)
    letter = forms.CharField()


class SourceForm(Dialog):
    seen = forms.CharField(required=False, widget=forms.HiddenInput)
    bibtex = Note(label="BibTeX", rows=14, required=True, max_length=2_000_000)
