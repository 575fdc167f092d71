from typing import Any, TypedDict

from django.db import models

from annotation.accounts.models import User
from annotation.wordlists.models import Dataset, Layer

UNDO, REDO, RESTORE = "undo", "redo", "restore"  # kinds of edit


class Change(TypedDict):
    """The fields of one row that an edit changed. A new row was `{"removed": True}` before."""

    table: str
    id: int
    before: dict[str, Any]
    after: dict[str, Any]


class Edit(models.Model):
    """One step of a dataset's history. Append-only: an undo is a new edit."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="edits")
    number = models.PositiveIntegerField()
    layer = models.ForeignKey(Layer, models.CASCADE, related_name="edits")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    kind = models.CharField(max_length=30)
    summary = models.TextField()
    changes = models.JSONField()  # a list of Change
    reverts = models.OneToOneField("self", models.RESTRICT, null=True, related_name="reverted_by")
    key = models.CharField(max_length=64, null=True)  # the client's, so that a repeated request acts once

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["dataset", "number"], name="edit_number"),
            models.UniqueConstraint(fields=["dataset", "author", "key"], name="edit_key"),
        ]


class Touch(models.Model):
    """Finds the edits of a concept or a set without reading every change."""

    class Subject(models.TextChoices):
        CONCEPT = "concept"
        SET = "set"

    edit = models.ForeignKey(Edit, models.CASCADE, related_name="touches")
    subject = models.CharField(max_length=7, choices=Subject)
    subject_id = models.BigIntegerField()

    class Meta:
        indexes = [models.Index(fields=["subject", "subject_id"])]
