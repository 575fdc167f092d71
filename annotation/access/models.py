from django.db import models

from annotation.accounts.models import User
from annotation.wordlists.models import Dataset


class Role(models.IntegerChoices):
    """Each may do all that those below it may."""

    VIEWER = 1
    ANNOTATOR = 2
    CURATOR = 3
    OWNER = 4


class Membership(models.Model):
    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dataset", "user"], name="one_role")]
