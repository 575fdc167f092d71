"""Keeping what a run proposed, and dropping what nobody can need any more."""

from datetime import timedelta

from django.db.models import Exists, OuterRef, Q, Subquery
from django.utils import timezone

from annotation.detection.models import Proposal, Run
from annotation.history.editing import lock_dataset
from annotation.jobs.models import Job
from annotation.review.models import Judgment, Presence, Sheet, proposal_field
from annotation.wordlists.models import Layer
from engine.cognates.result import Detection

KEEP_SUPERSEDED = timedelta(minutes=2)  # a page that shows one says so well within this
KEEP_ON_SCREEN = timedelta(days=7)


def pack_detection(run: Run, detection: Detection) -> list[Proposal]:
    sheets = Sheet.objects.filter(layer=run.layer_id)
    concepts = dict(sheets.values_list("concept__identifier", "concept_id"))
    return [Proposal.pack(run, concepts[name], one) for name, one in detection.concepts.items() if name in concepts]


def store_run(run: Run, revision: int, detection: Detection, proposals: list[Proposal]) -> None:
    """Inside the job's last transaction."""
    run.revision, run.threshold, run.report = revision, detection.settings.threshold, detection.report
    run.save()
    Proposal.objects.bulk_create(proposals, batch_size=50)
    if run.settings.use_judgments:
        pointer = proposal_field(run.settings.morphemes)
        newer = Proposal.objects.filter(pk=OuterRef(pointer), run__gt=run.pk)
        sheets = Sheet.objects.filter(~Exists(newer), layer=run.layer_id, concept__in=run.proposals.values("concept"))
        if run.automatic:  # what someone has begun while it ran keeps the proposal that they saw
            sheets = sheets.filter(Q(version__lte=revision) | Q(**{pointer: None}))
        own = Subquery(run.proposals.filter(concept=OuterRef("concept")).values("pk"))
        lock_dataset(run.layer.dataset)  # only now: edits wait from here on
        sheets.update(**{pointer: own})


def prune(layer: Layer) -> None:
    """Of the runs that follow each review, keep only the proposals that are current, accepted or on a screen."""
    lock_dataset(layer.dataset)  # so that no edit accepts a proposal while it goes
    now, this = timezone.now(), OuterRef("pk")
    ended = Run.objects.filter(layer=layer, automatic=True, job__ended__lt=now - KEEP_SUPERSEDED)
    successors = Proposal.objects.filter(run__in=ended, run__gt=OuterRef("run"), concept=OuterRef("concept"))
    Proposal.objects.filter(
        Exists(successors),
        ~Exists(Sheet.objects.filter(Q(proposal=this) | Q(morpheme_proposal=this))),
        ~Exists(Judgment.all_objects.filter(proposal=this)),
        ~Exists(Presence.objects.filter(proposal=this, seen__gt=now - KEEP_ON_SCREEN)),
        run__in=ended,
    ).only("pk").delete()
    Job.objects.filter(run__in=ended.filter(proposals=None)).delete()
