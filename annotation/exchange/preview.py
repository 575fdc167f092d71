"""What an upload would become under the corrections that a person has made so far."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, get_args

from django.http import QueryDict

from annotation.exchange.models import Upload
from annotation.query import number_in
from engine.errors import InputError
from engine.formats import Options, Reading, limits, read_bytes, survey
from engine.formats.columns import role_labels
from engine.formats.reading import LabelScope, Layout, Table
from engine.formats.summary import all_warnings, counts, described_forms
from engine.wordlist import Transcription

# Larger files are read only by a worker.
PREVIEW_BYTES = 20 * limits.MEGABYTE
ROWS_SHOWN = 5
COLUMNS_SHOWN = 400
WORDS_SHOWN = 10


@dataclass(slots=True)
class Preview:
    options: Options
    reading: Reading | None = None
    table: Table | None = None
    error: str = ""

    @property
    def is_hopeless(self) -> bool:
        """No correction of columns could make it readable."""
        return bool(self.error) and self.table is None and self.options == Options()

    @property
    def shape(self) -> str:
        """Column corrections hold only while this stays the same."""
        return _shape(self.options)

    @property
    def columns(self) -> list[dict[str, Any]]:
        if self.table is None:
            return []
        pairs = list(zip(self.table.header, self.table.roles, strict=True))[:COLUMNS_SHOWN]
        return [
            {"header": header or f"Column {position + 1}", "role": role, "is_chosen": position in self.options.columns}
            for position, (header, role) in enumerate(pairs)
        ]

    @property
    def roles(self) -> dict[str, str]:
        return role_labels(self.table.layout) if self.table else {}

    @property
    def rows(self) -> list[tuple[int, list[str]]]:
        return [(number, cells[:COLUMNS_SHOWN]) for number, cells in self.table.rows[:ROWS_SHOWN]] if self.table else []

    @property
    def counts(self) -> dict[str, int]:
        return (
            {what: number for what, number in counts(self.reading.wordlist).items() if number} if self.reading else {}
        )

    @property
    def warnings(self) -> list[str]:
        return all_warnings(self.reading) if self.reading else []

    @property
    def words(self) -> list[dict[str, Any]]:
        if self.reading is None:
            return []
        return described_forms(replace(self.reading.wordlist, forms=self.reading.wordlist.forms[:WORDS_SHOWN]))


def preview_of(upload: Upload, options: Options) -> Preview:
    preview, data = Preview(options), bytes(upload.content)
    if len(data) > PREVIEW_BYTES:
        return preview
    try:
        preview.reading = read_bytes(data, upload.name, options)
        preview.table = preview.reading.table
    except InputError as error:
        preview.error = str(error)
        with suppress(InputError):
            preview.table = survey(data, upload.name, options)
    return preview


def options_in(form: QueryDict) -> Options:
    """From the preview's form. A column counts as corrected once its role differs from the one that was shown."""

    def choice(name: str, kind: Any) -> Any:
        return form.get(name) if form.get(name) in get_args(kind) else None

    options = Options(
        layout=choice("layout", Layout),
        header_row=number_in(form, "header_row"),
        labels=choice("labels", LabelScope),
        transcription=choice("transcription", Transcription),
        sheet=form.get("sheet") or None,
        accept_proposals="accept_proposals" in form,
    )
    if form.get("shape") != _shape(options):
        return options
    roles = zip(form.getlist("role"), form.getlist("guessed_role"), strict=False)
    return replace(options, columns={at: role for at, (role, guessed) in enumerate(roles) if role != guessed})


def _shape(options: Options) -> str:
    return f"{options.layout}:{options.header_row}:{options.sheet}"
