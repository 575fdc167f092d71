from django.db.models import QuerySet

from annotation.access.scope import Scope
from annotation.history.models import Edit, Touch


def visible_edits(scope: Scope) -> QuerySet[Edit]:
    """Of every layer that the user sees, newest first, without other people's work on what she is judging blind."""
    edits = Edit.objects.filter(dataset=scope.dataset, layer__in=scope.layers)
    return _without_hidden(scope, edits)


def edits_of(scope: Scope) -> QuerySet[Edit]:
    """The layer's history, newest first."""
    return _without_hidden(scope, Edit.objects.filter(dataset=scope.dataset, layer=scope.layer))


def edits_touching(scope: Scope, subject: Touch.Subject, subject_id: int) -> QuerySet[Edit]:
    return edits_of(scope).filter(pk__in=Touch.objects.filter(subject=subject, subject_id=subject_id).values("edit"))


def _without_hidden(scope: Scope, edits: QuerySet[Edit]) -> QuerySet[Edit]:
    if scope.hidden:
        touches = Touch.objects.filter(subject=Touch.Subject.CONCEPT, subject_id__in=scope.hidden)
        edits = edits.exclude(pk__in=touches.values("edit"), layer__sealed=False)
    return edits.select_related("author").defer("changes").order_by("-number")
