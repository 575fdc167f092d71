"""A dataset as a zip of JSON tables, under the numbers that its rows have on this site."""

from base64 import b64encode
from importlib.metadata import version
from typing import Any

import orjson

from annotation.accounts.models import User
from annotation.archive.tables import DATASET_FIELDS, FORMAT, MANIFEST, TABLES
from annotation.errors import Conflict
from annotation.history.draft import TABLES as TRACKED
from annotation.history.models import Change, Edit
from annotation.wordlists.models import Dataset, Layer
from annotation.wordlists.steady import steady_reading
from engine.formats import limits
from engine.formats.archive import pack

PERSON_FIELDS = {
    name: [field.attname for field in model._meta.concrete_fields if field.related_model is User]
    for name, model in TRACKED.items()
}


def pack_dataset(dataset: Dataset) -> bytes:
    files: dict[str, bytes] = {}
    people: set[int | None] = set()
    with steady_reading():
        if Layer.all_objects.filter(dataset=dataset, sealed=True).exists():
            raise Conflict("Close the blind round first. An archive holds everyone's work, which would unseal it.")
        described = Dataset.objects.values(*DATASET_FIELDS, "ready").get(pk=dataset.pk)
        if not described.pop("ready"):
            raise Conflict("The dataset is still being imported.")
        for table in TABLES:
            columns = list(table.fields)
            rows = list(table.packed_rows(dataset).values_list(*columns))
            files[table.path] = orjson.dumps({"columns": columns, "rows": rows}, default=_as_text)
            for place, field in enumerate(table.fields.values()):
                if field.related_model is User:
                    people.update(row[place] for row in rows)
                elif table.model is Edit and field.name == "changes":
                    people.update(person for row in rows for change in row[place] for person in _people_in(change))
        names = list(
            User.objects.filter(pk__in=[pk for pk in people if pk]).order_by("pk").values_list("pk", "username")
        )
    manifest = {"format": FORMAT, "written_by": version("cognateweb"), "dataset": described, "people": names}
    limits.check_size(sum(map(len, files.values())), limits.UNPACKED_BYTES, "The unpacked archive")
    return pack({MANIFEST: orjson.dumps(manifest, option=orjson.OPT_INDENT_2), **files})


def _people_in(change: Change) -> list[int | None]:
    return [
        values.get(name) for name in PERSON_FIELDS[change["table"]] for values in (change["before"], change["after"])
    ]


def _as_text(blob: Any) -> str:
    return b64encode(blob).decode()
