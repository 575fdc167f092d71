"""Telling whether a request has read or changed what it should not."""

import io
import zipfile

from django.apps import apps

from annotation.accounts.models import User


def text_of(response):
    """With its headers, and unpacked if it is a zip file, as CLDF and workbooks are."""
    body = response.body
    if body.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(body))
        body = b"\n".join(archive.read(name) for name in archive.namelist())
    headers = [response.get(name, "") for name in ("Location", "Content-Disposition")]
    return "\n".join([str(response.status_code), *headers, body.decode(errors="replace")])


def all_rows():
    models = [model for model in apps.get_models() if model.__module__.startswith("annotation.") and model is not User]
    return {model: {row["pk"]: row for row in model._base_manager.values("pk", *_columns(model))} for model in models}


class Guarded:
    """The rows that came to be between two moments."""

    def __init__(self, before, after):
        self.rows = {model: {pk: row for pk, row in after[model].items() if pk not in before[model]} for model in after}
        self.pointers = self._pointers(after)

    def harm(self):
        """How they have been changed since, or newly pointed at."""
        now = all_rows()
        changed = {model for model, rows in self.rows.items() if any(now[model].get(pk) != rows[pk] for pk in rows)}
        reaching = {field for field, _ in self._pointers(now) - self.pointers}
        return [f"changed a {model.__name__}" for model in changed] + [f"set {field} to it" for field in reaching]

    def _pointers(self, tables):
        return {
            (field, pk)
            for model, rows in tables.items()
            for field in model._meta.concrete_fields
            if (guarded := self.rows.get(field.related_model))
            for pk, row in rows.items()
            if row[field.attname] in guarded
        }


def _columns(model):
    return [field.attname for field in model._meta.concrete_fields if field.get_internal_type() != "BinaryField"]
