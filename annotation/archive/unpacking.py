"""Filling an empty dataset from an archive.

Every number in the archive is looked up among the rows made from it, so nothing can lead to any other row of the site.
"""

import zlib
from collections.abc import Mapping
from typing import Any

import orjson
from django.db import DataError, IntegrityError, connection, models, transaction

from annotation.access.scope import Scope
from annotation.accounts.models import User
from annotation.archive.people import accounts_for
from annotation.archive.tables import DATASET_FIELDS, FORMAT, MANIFEST, TABLES, Table
from annotation.archive.values import Check, check_for, require
from annotation.detection.models import Proposal, Run
from annotation.exchange.snapshots import snapshot_wordlist, snapshots_of
from annotation.history.draft import BOOKKEEPING
from annotation.history.draft import TABLES as TRACKED
from annotation.history.models import Change, Edit, Touch
from annotation.jobs.kinds import KINDS
from annotation.jobs.models import Job, State
from annotation.review.models import CognateSet, Sheet
from annotation.wordlists.bulk import as_json, insert_rows
from annotation.wordlists.models import Concept, Dataset, Form, Layer, Origin
from annotation.wordlists.store import load_wordlist
from engine.cognates.registry import resolve_names
from engine.errors import InputError
from engine.formats import limits
from engine.formats.archive import Archive
from engine.wordlist import Wordlist

DAMAGE = (ValueError, TypeError, LookupError, AttributeError, zlib.error, IntegrityError, DataError)
SUBJECTS = {Touch.Subject.CONCEPT: Concept, Touch.Subject.SET: CognateSet}

Row = dict[str, Any]


def open_archive(content: bytes) -> Archive:
    if not content.startswith(b"PK") or MANIFEST not in (archive := Archive(content)).paths:
        raise InputError("This is not a dataset archive of cognateweb. Upload a wordlist from the list of datasets.")
    return archive


def unpack_dataset(scope: Scope, archive: Archive, known: Mapping[str, User]) -> None:
    """`known` gives accounts for names in the archive. Everyone else's work goes to a stand-in."""
    try:
        with transaction.atomic():
            manifest = orjson.loads(archive.get(MANIFEST) or b"")
            if manifest["format"] > FORMAT:
                raise InputError("The archive is from a newer cognateweb. Upgrade this site to open it.")
            unpacker = Unpacker(scope, accounts_for(scope.dataset, dict(manifest["people"]), known))
            for table in TABLES:
                if table.since <= manifest["format"]:
                    unpacker.add_table(table, orjson.loads(archive.get(table.path) or b""))
            _describe(scope.dataset, manifest["dataset"])
            _check_whole(scope)
    except InputError:
        raise
    except DAMAGE as error:
        cause = f": it has {error}" if type(error) is ValueError else ""
        raise InputError(f"The archive is damaged{cause}. Nothing was added.") from error


class Unpacker:
    def __init__(self, scope: Scope, people: dict[int, int]) -> None:
        self.scope = scope
        self.numbers: dict[Any, dict[int, int]] = {User: people} | {table.model: {} for table in TABLES}
        self.checks = {
            table.model: {name: self._check_for(field) for name, field in table.fields.items() if name != "id"}
            for table in TABLES
        }

    def add_table(self, table: Table, stored: dict[str, Any]) -> None:
        model, columns, checks = table.model, stored["columns"], self.checks[table.model]
        if not set(columns) <= set(table.fields):
            raise InputError("The archive is from a newer cognateweb. Upgrade this site to open it.")
        limits.check(len(stored["rows"]), limits.ROWS, f"{table.name} in the archive")
        rows: list[Row] = [dict(zip(columns, values, strict=True)) for values in stored["rows"]]
        if model is Layer:
            rows = self._merge_team_layer(rows)
        inward = [name for name in columns if table.fields[name].related_model is model]
        names = [name for name in columns if name != "id" and name not in inward]
        writers = [(name, checks[name], _writer(table.fields[name])) for name in names]
        for row in rows:
            self._renumber_inner(model, row)
        present = list(table.rows(self.scope.dataset).values_list("pk", flat=True))
        insert_rows(model, names, [tuple(write(check(row[name])) for name, check, write in writers) for row in rows])

        if "id" in table.fields:
            numbers = self.numbers[model]
            made = table.rows(self.scope.dataset).exclude(pk__in=present).values_list("pk", flat=True)
            numbers.update(zip([row["id"] for row in rows], made, strict=True))
            for name in inward:
                linked = [model(pk=numbers[row["id"]], **{name: checks[name](row[name])}) for row in rows if row[name]]
                model._base_manager.bulk_update(linked, [name], batch_size=200)

    def _check_for(self, field: "models.Field[Any, Any]") -> Check:
        if not field.is_relation:
            return check_for(field)
        if field.related_model is Dataset:
            return lambda number: self.scope.dataset.pk
        if field.related_model is Proposal:
            return self.numbers[Proposal].get  # most stay behind
        return lambda number: None if number is None and field.null else self.numbers[field.related_model][number]

    def _merge_team_layer(self, rows: list[Row]) -> list[Row]:
        """The empty dataset has that one already."""
        teams = [row for row in rows if row["kind"] == Layer.Kind.TEAM]
        require(len(teams) == 1, "no single layer of the team's")
        require(not any(row["sealed"] for row in rows), "a blind round that is open")
        self.numbers[Layer][teams[0]["id"]] = self.scope.layer.pk
        return [row for row in rows if row is not teams[0]]

    def _renumber_inner(self, model: type[models.Model], row: Row) -> None:
        """The numbers that are not foreign keys."""
        if model is Sheet:
            row["letters"] = self._letters(row["letters"])
        elif model is Job:
            require(row["state"] == State.DONE and row["kind"] in KINDS, "a job that is not done")
            row["parameters"], row["result"] = {}, {}
        elif model is Run:
            row["report"].pop("regrouped_from", None)
        elif model is Touch:
            row["subject_id"] = self.numbers[SUBJECTS[row["subject"]]][row["subject_id"]]
        elif model is Edit:
            row["changes"], row["key"] = [self._change(change) for change in row["changes"]], None

    def _letters(self, letters: dict[str, str]) -> dict[str, str]:
        require(all(letter.isascii() and letter.isalnum() for letter in letters.values()), "a wrong letter for a set")
        sets = self.numbers[CognateSet]
        return {f"s{sets[int(key[1:])]}": letter for key, letter in letters.items() if key.startswith("s")}

    def _change(self, change: Change) -> Change:
        """An undo writes these values, so they pass the same checks as the rows' own."""
        model = TRACKED[change["table"]]
        checks = self.checks[model]
        before, after = (
            {name: checks[name](value) for name, value in values.items()}
            for values in (change["before"], change["after"])
        )
        require(BOOKKEEPING.isdisjoint(before) and "sealed" not in before, "an edit that no one could have made")
        return Change(table=change["table"], id=self.numbers[model][change["id"]], before=before, after=after)


def _writer(field: "models.Field[Any, Any]") -> Check:
    if isinstance(field, models.JSONField):
        return as_json
    if isinstance(field, models.DateTimeField):
        return connection.ops.adapt_datetimefield_value
    return lambda value: value


def _describe(dataset: Dataset, described: Row) -> None:
    fields = {field.name: field for field in Dataset._meta.concrete_fields}
    for name in DATASET_FIELDS:
        setattr(dataset, name, check_for(fields[name])(described[name]))
    dataset.ready = True
    dataset.save(update_fields=[*DATASET_FIELDS, "ready"])


def _check_whole(scope: Scope) -> None:
    """What spans rows, and the limits that any upload must keep."""
    require(not scope.dataset.edits.filter(number__gt=scope.dataset.revision).exists(), "an edit after its last")
    require(Origin.objects.filter(dataset=scope.dataset).exists(), "no origin")
    for run in Run.objects.filter(layer__dataset=scope.dataset):
        _check_run(run)
    for layer in scope.layers:
        _check_words(load_wordlist(layer, whole=False))
        for snapshot in snapshots_of(scope.in_layer(layer.pk)):
            _check_words(snapshot_wordlist(snapshot))


def _check_run(run: Run) -> None:
    require(run.revision is not None and resolve_names(run.settings) == run.settings, "a run that is not done")
    for proposal in run.proposals.all():
        proposed = proposal.unpack()
        size = len(proposed.forms)
        pairs = [len(values) for values in (proposed.probabilities, proposed.distances) if values is not None]
        is_whole = size == len(proposed.spans) == len(proposed.groups) == len(proposed.certainty)
        labels = [values for values in (proposed.groups, proposed.samples) if values is not None and values.size]
        is_whole &= all(values.min() >= 0 and values.max() < size for values in labels)
        words = Form.all_objects.filter(concept=proposal.concept_id).values_list("identifier", flat=True)
        require(
            is_whole and set(pairs) == {size * (size - 1) // 2} and set(proposed.forms) <= set(words),
            "a wrong proposal",
        )


def _check_words(wordlist: Wordlist) -> None:
    limits.check_wordlist(wordlist)
    for form in wordlist.forms:
        limits.check_word(form.text, form.segments, "The archive")
