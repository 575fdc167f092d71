"""What all dialogs share. One saves only the fields that were touched, so it clashes only over those."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, Self

from django import forms
from django.utils.text import Truncator

from annotation.errors import Conflict
from annotation.wordlists.citations import split_citations
from engine.errors import InputError

QUOTED_UP_TO = 600  # letters of what someone else has written


class Dialog(forms.Form):
    """`initial` holds the present values. The services check what it says."""

    opened = forms.JSONField(required=False, widget=forms.HiddenInput)  # what the fields held when it was drawn

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.label_suffix = ""
        for field in self.fields.values():
            field.widget.attrs["autocomplete"] = "off"
        self.present = {name: self._read(name, self.initial.get(name)) for name in self.fields if name != "opened"}
        self.initial = self.present | {"opened": self.present}

    def values(self) -> dict[str, Any]:
        """Of all fields, for something new."""
        return {name: self._clean(name) for name in self.present}

    def touched(self) -> dict[str, Any]:
        typed = self._typed()
        self._refuse_changes(name for name in typed if typed[name] != self.present[name])
        return {name: self._clean(name) for name in typed}

    def refuse_any_change(self) -> None:
        """Before a removal, which would take all fields with it."""
        self._refuse_changes(self.present)

    def again(self) -> Self:
        """After a clash: what was typed, over the present values, which saving now replaces."""
        form = type(self)(initial=self.present)
        form.initial = {**self.initial, **self._typed()}
        return form

    def _typed(self) -> dict[str, Any]:
        given = {name: self._read(name, self[name].data) for name in self.present}
        return {name: value for name, value in given.items() if value != self._seen[name]}

    @cached_property
    def _seen(self) -> dict[str, Any]:
        opened = self._clean("opened") or {}
        if not isinstance(opened, dict):
            raise InputError("The form is damaged. Reload the page.")
        return {name: opened.get(name, value) for name, value in self.present.items()}

    def _refuse_changes(self, names: Iterable[str]) -> None:
        changes = [
            f"“{self[name].label}” is now {_quoted(self.present[name])}"
            for name in names
            if self.present[name] != self._seen[name]
        ]
        if changes:
            raise Conflict(f"This was changed after you opened it: {'; '.join(changes)}. Doing it again replaces that.")

    def _read(self, name: str, value: Any) -> Any:
        field = self.fields[name]
        return field.to_python(field.prepare_value(value))

    def _clean(self, name: str) -> Any:
        try:
            return self.fields[name].clean(self[name].data)
        except forms.ValidationError as error:
            raise InputError(f"{self[name].label}: {error.messages[0]}") from error


class Line(forms.CharField):
    def __init__(
        self,
        *,
        required: bool = False,
        attrs: dict[str, str] | None = None,
        max_length: int | None = 2000,
        **options: Any,
    ) -> None:
        super().__init__(required=required, max_length=max_length, widget=forms.TextInput(attrs), **options)

    def to_python(self, value: Any) -> str:
        """A file's value may hold line breaks, which a browser would drop, and so seem to have touched."""
        return " ".join((super().to_python(value) or "").splitlines())


class Note(forms.CharField):
    def __init__(self, rows: int = 3, required: bool = False, max_length: int = 100_000, **options: Any) -> None:
        super().__init__(required=required, max_length=max_length, widget=forms.Textarea({"rows": rows}), **options)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n").replace("\r", "\n")


class Citations(Line):
    def __init__(self) -> None:
        help_text = "Keys of the bibliography, with pages in brackets: Key[12]; Other"
        super().__init__(label="Citations", attrs={"list": "choices"}, max_length=None, help_text=help_text)

    def prepare_value(self, value: Any) -> Any:
        return "; ".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return split_citations(super().clean(value))


def _quoted(value: str | bool) -> str:
    if isinstance(value, bool):
        return "ticked" if value else "not ticked"
    return f"“{Truncator(value).chars(QUOTED_UP_TO)}”" if value else "empty"
