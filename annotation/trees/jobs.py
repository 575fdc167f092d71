"""Trees go to the long queue, where they never hold up a proposal."""

from annotation.jobs.attempt import Attempt
from annotation.jobs.kinds import job_kind
from annotation.jobs.models import Job, Queue
from annotation.trees.models import Analysis
from annotation.trees.parts import HELPER, clear_parts, help_with


def _stop_helpers(job: Job) -> None:
    for analysis in Analysis.objects.filter(job=job):
        clear_parts(analysis)


@job_kind(Analysis.Kind.TREE, Queue.LONG, clean_up=_stop_helpers)
def tree(attempt: Attempt) -> None:
    from annotation.trees.building import build_tree

    build_tree(attempt.job.analysis, attempt)


@job_kind(Analysis.Kind.CURVE, Queue.LONG, clean_up=_stop_helpers)
def curve(attempt: Attempt) -> None:
    from annotation.trees.building import build_curve

    build_curve(attempt.job.analysis, attempt)


@job_kind(HELPER, Queue.LONG)
def helper(attempt: Attempt) -> None:
    for analysis in Analysis.objects.filter(pk=attempt.job.parameters["analysis"]):
        help_with(analysis, attempt)
    with attempt.finishing():
        pass
