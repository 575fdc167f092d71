"""Files on their way in."""

from dataclasses import fields, replace
from typing import Any, get_args

from django.db import transaction
from rest_framework import serializers

from annotation.access.models import Role
from annotation.access.rules import SIGNED_IN
from annotation.api.fields import Input, JobStarted, Output, Started, Text, TextList, Version
from annotation.api.routes import DATASET, Call, Routes
from annotation.exchange import imports, updates
from annotation.exchange.models import Upload
from annotation.exchange.preview import PREVIEW_BYTES, Preview, preview_of
from annotation.exchange.uploads import keep_upload
from annotation.jobs.models import Job
from engine.errors import InputError
from engine.formats import Options, limits, summary
from engine.formats.columns import ROLES, WIDE_ROLES
from engine.formats.reading import LabelScope, Layout
from engine.wordlist import Transcription

routes = Routes("Import and export", "")

COLUMN_ROLES = [*ROLES | WIDE_ROLES, "none"]


class WordlistFile(Input):
    file = serializers.FileField(help_text="A CLDF zip, a LingPy TSV, or a CSV, TSV or XLSX table.")
    layout = serializers.ChoiceField(get_args(Layout), required=False)
    header_row = serializers.IntegerField(min_value=1, max_value=limits.ROWS, required=False)
    column = serializers.ListField(
        child=serializers.RegexField(
            rf"^[1-9][0-9]{{0,4}}=({'|'.join(COLUMN_ROLES)})$",
            error_messages={"invalid": f"Give a column's number, = and one of {', '.join(COLUMN_ROLES)}."},
        ),
        default=list,
        help_text="What a column holds, such as `2=concept`. Repeat it for each column.",
    )
    sheet = serializers.CharField(required=False)
    labels = serializers.ChoiceField(get_args(LabelScope), required=False, help_text="How far a set's label holds.")
    accept_proposals = serializers.BooleanField(required=False, help_text="Take the file's proposals as judgments.")


class FirstFile(WordlistFile):
    transcription = serializers.ChoiceField(get_args(Transcription), required=False)


class NewDataset(FirstFile):
    name = Text(200, default="", help_text="By default, the file's.")
    aside = serializers.BooleanField(default=False, help_text="Keep the file's judgments as a layer of their own.")
    detect = serializers.BooleanField(default=False, help_text="Start a run with the default settings afterwards.")


class FurtherFile(WordlistFile):
    corrections = serializers.BooleanField(default=True, help_text="Take the file's corrections of present words.")
    add_removed = serializers.BooleanField(
        default=False, help_text="Add the languages and concepts that were removed here again, as new ones."
    )


class NewImport(FurtherFile):
    judgments = serializers.ChoiceField(
        [choice.value for choice in updates.Judgments],
        default=updates.Judgments.LAYER.value,
        help_text="The file's become a layer, continue the team's for unjudged words, or are ignored.",
    )
    words_revision = Version(required=False, help_text="The preview's. The job fails if words have changed since.")


class ColumnSerializer(Output):
    header = serializers.CharField()
    role = serializers.CharField()


class PreviewSerializer(Output):
    error = serializers.CharField(help_text="Why it cannot be imported as it is; otherwise empty.")
    layout = serializers.CharField(source="table.layout", allow_null=True)
    columns = ColumnSerializer(many=True)
    counts = serializers.SerializerMethodField()
    warnings = TextList()
    words = serializers.ListField(child=serializers.DictField(), help_text="The first few.")

    def get_counts(self, preview: Preview) -> dict[str, int]:
        return summary.totals(preview.reading.wordlist) if preview.reading else {}


class FileWord(Output):
    identifier = serializers.CharField(source="id")
    language = serializers.CharField(help_text="Its identifier.")
    concept = serializers.CharField(help_text="Its identifier.")
    text = serializers.CharField()
    segments = TextList()


class CorrectionSerializer(Output):
    before = FileWord()
    after = FileWord()


class DifferencesSerializer(Output):
    words_revision = serializers.IntegerField()
    new_languages = TextList()
    new_concepts = TextList()
    removed_languages = TextList(help_text="Removed here, and still in the file. Left out unless `add_removed`.")
    removed_concepts = TextList(help_text="Likewise.")
    new_forms = FileWord(many=True)
    corrections = CorrectionSerializer(many=True)
    unchanged = serializers.IntegerField()
    outdated = serializers.IntegerField(help_text="Words that were corrected or removed here, and stay so.")
    absent = serializers.IntegerField(help_text="Words that the file lacks. They stay.")
    judgments = serializers.IntegerField(help_text="In the file.")
    warnings = TextList()


@routes.post("datasets/", SIGNED_IN, body=NewDataset, returns=Started, status=201, starts_job=True)
@transaction.atomic
def upload_dataset(call: Call) -> dict[str, int]:
    """If the file cannot be read, the job fails with the cause, and the dataset is gone."""
    choices = {name: call.body[name] for name in ("name", "aside", "detect")}
    scope, job = imports.start_import(keep_upload(call.user, call.body["file"]), options=_options(call), **choices)
    return {"id": scope.dataset.pk, "job_id": job.pk}


@routes.post("datasets/demo/", SIGNED_IN, returns=Started, status=201, starts_job=True)
def add_demo_dataset(call: Call) -> dict[str, int]:
    scope, job = imports.start_demo(call.user)
    return {"id": scope.dataset.pk, "job_id": job.pk}


@routes.post("datasets/preview/", SIGNED_IN, body=FirstFile, returns=PreviewSerializer)
def preview_upload(call: Call) -> Preview:
    """How a file would be understood. Nothing is stored."""
    return _preview(call, _options(call))


@routes.post(f"{DATASET}imports/", Role.CURATOR, body=NewImport, returns=JobStarted, status=201, starts_job=True)
@transaction.atomic
def import_into_dataset(call: Call) -> Job:
    """New and corrected words, as one edit that can be undone. No word is removed, and no judgment changed."""
    upload = keep_upload(call.user, call.body["file"], call.scope.dataset)
    return updates.start_update(call.scope, upload, _options(call), updates.Choices.among(call.body))


@routes.post(f"{DATASET}imports/preview/", Role.CURATOR, body=FurtherFile, returns=DifferencesSerializer)
def preview_import(call: Call) -> dict[str, Any]:
    """What a file would add to the dataset, and correct in it. Nothing is stored."""
    updates.require_updater(call.scope)
    preview = _preview(call, replace(_options(call), transcription=call.scope.dataset.alphabet))
    if preview.reading is None:
        raise InputError(preview.error)
    _, found = updates.find_differences(call.scope, preview.reading, updates.Choices.among(call.body))
    return {
        "words_revision": call.scope.dataset.words_revision,
        "new_languages": [language.name for language in found.languages],
        "new_concepts": [concept.name for concept in found.concepts],
        "removed_languages": [language.name for language in found.removed_languages],
        "removed_concepts": [concept.name for concept in found.removed_concepts],
        "new_forms": found.forms,
        "corrections": [{"before": before, "after": after} for before, after in found.corrections],
        "unchanged": found.unchanged,
        "outdated": found.outdated,
        "absent": found.absent,
        "judgments": len(found.judgments),
        "warnings": preview.warnings,
    }


def _options(call: Call) -> Options:
    given = {field.name: call.body[field.name] for field in fields(Options) if field.name in call.body}
    chosen = (choice.split("=") for choice in call.body["column"])
    return Options(columns={int(number) - 1: "" if role == "none" else role for number, role in chosen}, **given)


def _preview(call: Call, options: Options) -> Preview:
    file = call.body["file"]
    limits.check_size(file.size, PREVIEW_BYTES, "For a preview, the file")
    return preview_of(Upload(name=file.name, content=file.read()), options)
