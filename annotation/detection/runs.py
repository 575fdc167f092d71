"""Starting runs, and finding what they proposed."""

from dataclasses import asdict

from django.core.exceptions import PermissionDenied
from django.db import transaction

from annotation.access.scope import Scope
from annotation.detection.models import Proposal, Run
from annotation.errors import Conflict
from annotation.jobs.services import start_job
from annotation.review.models import proposal_field
from annotation.review.queue import sheets_of
from annotation.wordlists.models import Layer
from engine.cognates.registry import resolve_names
from engine.cognates.result import Detection
from engine.cognates.settings import Settings


@transaction.atomic
def start_run(scope: Scope, settings: Settings | None = None, *, automatic: bool = False, then: str = "") -> Run:
    """With `use_judgments`, its proposals become those of the review; without, it serves only for comparison.

    `then` is the page that its job leads on to.
    """
    require_proposing(scope)
    if not scope.dataset.ready:
        raise Conflict("The dataset is still being imported.")
    parameters = asdict(resolve_names(settings or Settings()))
    title = "Learning from the review" if automatic else "Proposing cognate sets"
    job = start_job(scope, "detect", title, then=then)
    return Run.objects.create(layer=scope.layer, job=job, parameters=parameters, automatic=automatic)


def may_propose(scope: Scope) -> bool:
    return scope.can_edit and scope.layer.with_proposals


def require_proposing(scope: Scope) -> None:
    if not may_propose(scope):
        raise PermissionDenied("You may not ask for proposals in this layer.")


def latest_run(layer: Layer, *, morphemes: bool | None = None, automatic: bool | None = None) -> Run | None:
    """The newest finished run whose proposals go to the review."""
    runs = Run.objects.filter(layer=layer, revision__isnull=False, parameters__use_judgments=True)
    if morphemes is not None:
        runs = runs.filter(parameters__morphemes=morphemes)
    if automatic is not None:
        runs = runs.filter(automatic=automatic)
    return runs.order_by("-pk").first()


def detection_of(run: Run) -> Detection:
    proposals = run.proposals.filter(concept__removed=False).select_related("concept").order_by("concept__position")
    return Detection(run.settings, {one.concept.identifier: one.unpack() for one in proposals}, run.report)


def current_detection(layer: Layer, *, morphemes: bool = False) -> Detection | None:
    """What the concept pages show now. It may stem from several runs, and be older than some judgments."""
    run = latest_run(layer, morphemes=morphemes)
    if run is None:
        return None
    shown = sheets_of(layer).values(proposal_field(morphemes))
    proposals = Proposal.objects.filter(pk__in=shown).select_related("concept").order_by("concept__position")
    return Detection(run.settings, {one.concept.identifier: one.unpack() for one in proposals}, run.report)
