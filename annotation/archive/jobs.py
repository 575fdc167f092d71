from typing import Any

from django.dispatch import receiver

from annotation.archive.deleted import purge_deleted
from annotation.archive.services import store_archive
from annotation.archive.unpacking import open_archive
from annotation.errors import Conflict
from annotation.exchange.jobs import leave_nothing
from annotation.exchange.models import Upload
from annotation.exchange.uploads import drop_taken
from annotation.jobs.attempt import Attempt
from annotation.jobs.kinds import job_kind
from annotation.jobs.signals import tidying


@job_kind("archive", clean_up=leave_nothing)
def add_archive(attempt: Attempt) -> None:
    scope, parameters = attempt.scope, attempt.job.parameters
    upload = Upload.objects.filter(pk=parameters["upload"]).first()
    if upload is None:
        raise Conflict("The import was cancelled.")
    archive = open_archive(bytes(upload.content))
    attempt.progress(0.3, "Storing the words, judgments and history")
    with attempt.finishing():
        store_archive(scope, archive, {parameters["own_name"]: scope.user})
        drop_taken(parameters)


@receiver(tidying)
def purge(**signal: Any) -> None:
    purge_deleted()
