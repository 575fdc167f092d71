from django.db import models

from annotation.accounts.models import User
from annotation.wordlists.models import Dataset, Layer


class Upload(models.Model):
    """A file on its way in. It is deleted once it has been imported or refused."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="+")
    dataset = models.ForeignKey(Dataset, models.CASCADE, null=True, related_name="+")  # the one that it adds to
    name = models.TextField()
    content = models.BinaryField()
    taken = models.BooleanField(default=False)  # by a job
    created = models.DateTimeField(auto_now_add=True)


class Snapshot(models.Model):
    """A layer at a named point of its history, with the proposals that it had then. It never changes."""

    layer = models.ForeignKey(Layer, models.CASCADE, related_name="snapshots")
    name = models.CharField(max_length=100)
    revision = models.PositiveIntegerField()
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    words = models.PositiveIntegerField()
    judged_words = models.PositiveIntegerField()
    has_proposals = models.BooleanField()
    content = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["layer", "name"], name="snapshot_name")]
