from django.db.models import QuerySet

from annotation.access.scope import Scope
from annotation.history.models import Edit, Touch


def edits_of(scope: Scope) -> QuerySet[Edit]:
    """The layer's history, newest first."""
    edits = Edit.objects.filter(dataset=scope.dataset, layer=scope.layer)
    if scope.hidden:
        edits = edits.exclude(
            pk__in=Touch.objects.filter(subject=Touch.Subject.CONCEPT, subject_id__in=scope.hidden).values("edit")
        )
    return edits.select_related("author").defer("changes").order_by("-number")


def edits_touching(scope: Scope, subject: Touch.Subject, subject_id: int) -> QuerySet[Edit]:
    return edits_of(scope).filter(pk__in=Touch.objects.filter(subject=subject, subject_id=subject_id).values("edit"))
