from typing import Any

from django.dispatch import receiver

from annotation.detection.runs import start_run
from annotation.exchange.imports import store_reading
from annotation.exchange.updates import Choices, apply_update
from annotation.exchange.uploads import drop_forgotten, drop_taken, read_taken
from annotation.jobs.attempt import Attempt
from annotation.jobs.kinds import job_kind
from annotation.jobs.models import Job
from annotation.jobs.signals import tidying
from annotation.wordlists.models import Dataset
from engine.cognates.settings import Settings


@receiver(tidying)
def tidy_uploads(**signal: Any) -> None:
    drop_forgotten()


def leave_nothing(job: Job) -> None:
    drop_taken(job.parameters)
    Dataset.objects.filter(pk=job.dataset_id or 0, ready=False).delete()


@job_kind("import", clean_up=leave_nothing)
def import_dataset(attempt: Attempt) -> None:
    scope, parameters = attempt.scope, attempt.job.parameters
    attempt.progress(0.05, "Reading the file")
    upload, reading = read_taken(parameters)
    attempt.progress(0.5, f"Storing {len(reading.wordlist.forms):,} words")
    with attempt.finishing() as result:
        store_reading(scope, reading, upload.name, aside=parameters["aside"])
        drop_taken(parameters)
        if parameters["detect"]:
            start_run(scope, Settings(morphemes=reading.wordlist.is_judged_by_morpheme and not parameters["aside"]))
        result["warnings"] = reading.warnings


@job_kind("update", clean_up=lambda job: drop_taken(job.parameters))
def update_dataset(attempt: Attempt) -> None:
    scope, parameters = attempt.scope, attempt.job.parameters
    attempt.progress(0.05, "Reading the file")
    upload, reading = read_taken(parameters)
    attempt.progress(0.5, "Storing the differences")
    with attempt.finishing() as result:
        edit = apply_update(scope, reading, upload.name, Choices.among(parameters))
        drop_taken(parameters)
        result.update(warnings=reading.warnings, edit=edit and edit.number, url=scope.url("add-file"))
