"""Moving a dataset between sites."""

from collections.abc import Mapping
from pathlib import PurePath

from django.core.files import File
from django.db import transaction
from django.utils.text import slugify

from annotation.access.models import Role
from annotation.access.scope import Scope
from annotation.accounts.models import User
from annotation.archive.packing import pack_dataset
from annotation.archive.unpacking import open_archive, unpack_dataset
from annotation.detection.runs import start_run
from annotation.exchange.exports import Export
from annotation.exchange.uploads import keep_upload, take_upload
from annotation.jobs.models import Job
from annotation.jobs.services import start_job
from annotation.wordlists.store import create_dataset
from engine.formats.archive import Archive


def export_archive(scope: Scope) -> Export:
    scope.require(Role.OWNER)
    name = slugify(f"{scope.dataset.name[:80]} archive", allow_unicode=True)
    return Export(f"{name}.zip", "application/zip", pack_dataset(scope.dataset))


@transaction.atomic
def start_archive_import(user: User, file: File, own_name: str = "") -> tuple[Scope, Job]:
    """The work that the archive credits to `own_name` becomes the user's."""
    upload = keep_upload(user, file)
    open_archive(bytes(upload.content))
    scope = create_dataset(user, PurePath(upload.name).stem)
    title = f"Importing {upload.name}"
    return scope, start_job(scope, "archive", title, own_name=own_name, **take_upload(upload, None))


@transaction.atomic
def import_archive(owner: User, content: bytes, people: Mapping[str, User]) -> Scope:
    """For the site's administrator, who may credit work to any account."""
    scope = create_dataset(owner, "Archive")
    store_archive(scope, open_archive(content), {owner.username: owner, **people})
    return scope


def store_archive(scope: Scope, archive: Archive, people: Mapping[str, User]) -> None:
    unpack_dataset(scope, archive, people)
    start_run(scope)
