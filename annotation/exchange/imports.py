"""A new dataset from a file."""

from dataclasses import replace
from importlib.resources import files
from pathlib import PurePath

from django.core.files.base import ContentFile
from django.db import transaction

from annotation.access.scope import Scope
from annotation.accounts.models import User
from annotation.exchange.models import Upload
from annotation.exchange.uploads import keep_upload, take_upload
from annotation.jobs.models import Job
from annotation.jobs.services import start_job
from annotation.wordlists.models import Layer
from annotation.wordlists.store import create_dataset, reserve_identifiers, store_judgments, store_wordlist
from annotation.wordlists.words import typed
from engine.formats import Options, Reading


@transaction.atomic
def start_import(
    upload: Upload, *, name: str = "", options: Options | None = None, aside: bool = False, detect: bool = False
) -> tuple[Scope, Job]:
    """With `aside`, the file's judgments become a layer of their own, and the team starts afresh."""
    parameters = take_upload(upload, options)
    scope = create_dataset(upload.owner, typed(name) or PurePath(upload.name).stem)
    return scope, start_job(scope, "import", f"Importing {upload.name}", aside=aside, detect=detect, **parameters)


def start_demo(user: User) -> tuple[Scope, Job]:
    demo = ContentFile(files(__package__).joinpath("demo.csv").read_bytes(), name="demo.csv")
    return start_import(keep_upload(user, demo), name="Demo: Germanic and Romance", detect=True)


def store_reading(scope: Scope, reading: Reading, file_name: str, *, aside: bool = False) -> None:
    wordlist = reading.wordlist
    if not (aside and wordlist.judgments):
        store_wordlist(scope, wordlist, reading.warnings)
        return
    store_wordlist(scope, replace(wordlist, sets=[], judgments=[]), reading.warnings)
    layer = Layer.objects.create(dataset=scope.dataset, kind=Layer.Kind.IMPORTED, name=file_name)
    store_judgments(layer, wordlist, dict(scope.dataset.forms.values_list("identifier", "pk")))
    reserve_identifiers(scope.dataset, wordlist)
