from django.db.models import QuerySet

from annotation.access.scope import Scope
from annotation.history.models import Edit, Touch


def visible_edits(scope: Scope) -> QuerySet[Edit]:
    """Of every layer that the user may see."""
    return scope.dataset.edits.filter(layer__in=scope.layers).select_related("author")


def edits_of(scope: Scope) -> QuerySet[Edit]:
    """The layer's history, newest first."""
    edits = without_hidden(scope, Edit.objects.filter(dataset=scope.dataset, layer=scope.layer))
    return edits.select_related("author").defer("changes").order_by("-number")


def edits_touching(scope: Scope, subject: Touch.Subject, subject_id: int) -> QuerySet[Edit]:
    return edits_of(scope).filter(pk__in=Touch.objects.filter(subject=subject, subject_id=subject_id).values("edit"))


def without_hidden(scope: Scope, edits: QuerySet[Edit]) -> QuerySet[Edit]:
    """Without the work in other layers on what the user is judging blind."""
    if not scope.hidden:
        return edits
    touches = Touch.objects.filter(subject=Touch.Subject.CONCEPT, subject_id__in=scope.hidden)
    return edits.exclude(pk__in=touches.values("edit"), layer__sealed=False)
