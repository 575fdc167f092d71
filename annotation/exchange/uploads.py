"""Files wait in the database, as a worker may share no disk with the site."""

from dataclasses import asdict
from datetime import timedelta
from pathlib import PurePath
from typing import Any

from django.core.files import File
from django.utils import timezone

from annotation.accounts.models import User
from annotation.errors import Conflict
from annotation.exchange.models import Upload
from annotation.wordlists.models import Dataset
from annotation.wordlists.words import typed
from engine.formats import Options, Reading, limits, read_bytes

KEPT_FOR = timedelta(days=1)


def keep_upload(user: User, file: File, dataset: Dataset | None = None) -> Upload:
    name = typed(PurePath(file.name or "upload").name)[-200:]
    limits.check_size(file.size, limits.FILE_BYTES, name)
    return Upload.objects.create(owner=user, dataset=dataset, name=name, content=file.read())


def take_upload(upload: Upload, options: Options | None) -> dict[str, Any]:
    """Claim it for one job. Gives the parameters by which `read_taken` finds it."""
    if not Upload.objects.filter(pk=upload.pk, taken=False).update(taken=True):
        raise Conflict(f"{upload.name} is being imported already.")
    return {"upload": upload.pk, "options": asdict(options or Options())}


def read_taken(parameters: dict[str, Any]) -> tuple[Upload, Reading]:
    upload = Upload.objects.filter(pk=parameters["upload"]).first()
    if upload is None:
        raise Conflict("The import was cancelled.")
    given = parameters["options"]
    options = Options(**given | {"columns": {int(column): role for column, role in given["columns"].items()}})
    return upload, read_bytes(bytes(upload.content), upload.name, options)


def drop_forgotten() -> None:
    """Those whose preview was left without a decision."""
    Upload.objects.filter(taken=False, created__lt=timezone.now() - KEPT_FOR).delete()


def drop_taken(parameters: dict[str, Any]) -> None:
    Upload.objects.filter(pk=parameters["upload"]).delete()
