from typing import Any, ClassVar

from django.db import models


class LiveManager(models.Manager[Any]):
    def get_queryset(self) -> models.QuerySet[Any]:
        return super().get_queryset().filter(removed=False)


class Tracked(models.Model):
    """A row that changes only through `annotation.history.editing`, and is hidden but never deleted."""

    id: int
    version = models.PositiveIntegerField(default=0)  # the number of the edit that last changed it
    created_in = models.PositiveIntegerField(default=0)  # the number of the edit that made it; 0 for the upload
    removed = models.BooleanField(default=False)

    objects: ClassVar[models.Manager[Any]] = LiveManager()
    all_objects: ClassVar[models.Manager[Any]] = models.Manager()

    class Meta:
        abstract = True
