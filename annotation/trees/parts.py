"""Spreading the runs of RAxML and MrBayes over the workers.

The analysis's own job takes parts until none is left, and waits for those that others took. Whoever takes a part
while more are open calls for one more helper, so all idle workers join in, and on a single worker nothing waits.
"""

import time
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.db.models import Avg, Count, F, Q, QuerySet

from annotation.jobs.attempt import Attempt, Superseded, outlasting_outage
from annotation.jobs.models import Job, State
from annotation.jobs.services import new_lease, start_job
from annotation.trees.models import Analysis, Material, Part
from engine.trees.matrix import Matrix
from engine.trees.programs import PROGRAMS, Output
from engine.trees.runs import Run, execute

HELPER = "tree-helper"
SECONDS_BETWEEN_LOOKS = 0.3
LOG_HEAD, LOG_TAIL = 3000, 9000


class PartGone(Exception):
    """Its analysis has ended, or it was handed to another worker."""


def hold(attempt: Attempt) -> None:
    """Raises if the job was cancelled. In a transaction, a cancel from now on waits for its end."""
    if not attempt.current.update(lease=new_lease()):
        raise Superseded


def work_through(analysis: Analysis, attempt: Attempt) -> dict[int, list[tuple[int, Output]]]:
    """The outputs of all parts, by their number of concepts."""
    while analysis.parts.filter(output__isnull=True).exists():
        help_with(analysis, attempt)
        _report(analysis, attempt)
        time.sleep(SECONDS_BETWEEN_LOOKS)
    outputs = defaultdict(list)
    rows: Iterable[Any] = analysis.parts.order_by("pk").values_list("concepts", "sample", "output")
    for concepts, sample, output in rows:
        outputs[concepts].append((sample, Output(**output)))
    hold(attempt)
    return outputs


def help_with(analysis: Analysis, attempt: Attempt) -> None:
    # A job that a stopping worker handed back comes again under the same number, and would wait for its own run.
    _taken_by(attempt).filter(output__isnull=True).update(job=None)
    while part := _take(analysis, attempt):
        with suppress(PartGone):
            _run(part, analysis, attempt)


def log_of(analysis: Analysis) -> str:
    """That of the parts while they exist, and then the one that was kept."""
    logs = analysis.parts.order_by("pk").values_list("log", flat=True)
    live = "".join(f"===== Run {number} =====\n{log}\n" for number, log in enumerate(logs, start=1) if log)
    return live or Material.objects.filter(analysis=analysis).values_list("log", flat=True).first() or ""


def clear_parts(analysis: Analysis) -> None:
    """Helpers see that their parts are gone, and stop their programs."""
    Material.objects.filter(analysis=analysis).update(log=log_of(analysis))
    analysis.parts.all().delete()


def _taken_by(attempt: Attempt) -> QuerySet[Part]:
    return Part.objects.filter(job=attempt.job, attempt=attempt.job.attempts)


def _open_parts(analysis: Analysis) -> QuerySet[Part]:
    held = Q(job__state=State.RUNNING, job__attempts=F("attempt"))
    return analysis.parts.filter(output__isnull=True).exclude(held).order_by("pk")


def _take(analysis: Analysis, attempt: Attempt) -> Part | None:
    hold(attempt)
    while part := _open_parts(analysis).first():
        as_seen = Part.objects.filter(pk=part.pk, job=part.job_id, attempt=part.attempt)
        if as_seen.update(job=attempt.job, attempt=attempt.job.attempts, progress=0):
            _call_for_help(analysis, attempt)
            return part
    return None


@transaction.atomic
def _call_for_help(analysis: Analysis, attempt: Attempt) -> None:
    """Not again once a helper has failed, as on a machine that lacks the program."""
    helpers = Job.objects.filter(dataset=attempt.job.dataset_id, kind=HELPER, parameters__analysis=analysis.pk)
    if _open_parts(analysis).exists() and not helpers.exclude(state__in=[State.RUNNING, State.DONE]).exists():
        start_job(attempt.scope, HELPER, "Sharing a tree's runs with another worker", analysis=analysis.pk)


def _run(part: Part, analysis: Analysis, attempt: Attempt) -> None:
    mine, stored_log = _taken_by(attempt).filter(pk=part.pk), ""

    def watch(done: float, log: str) -> None:
        nonlocal stored_log
        with outlasting_outage():
            if not (mine.exists() if log == stored_log else mine.update(progress=done, log=_shortened(log))):
                raise PartGone
            stored_log = log
            _report(analysis, attempt)

    output = execute(Run(part.sample, part.seed, Matrix.from_bytes(bytes(part.matrix))), analysis.settings, watch)
    mine.update(progress=1, log=_shortened(output.log), output=asdict(output) | {"log": ""})


def _report(analysis: Analysis, attempt: Attempt) -> None:
    parts = analysis.parts.aggregate(share=Avg("progress"), ended=Count("pk", filter=Q(progress=1)), all=Count("pk"))
    program = PROGRAMS[analysis.settings.method]
    attempt.progress(parts["share"] or 0.0, program.says(parts["ended"], parts["all"]))


def _shortened(log: str) -> str:
    return log if len(log) <= LOG_HEAD + LOG_TAIL else f"{log[:LOG_HEAD]}\n[…]\n{log[-LOG_TAIL:]}"
