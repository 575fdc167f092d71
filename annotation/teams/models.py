from django.db import models

from annotation.access.models import Role
from annotation.accounts.models import User
from annotation.exchange.models import Snapshot
from annotation.history.models import Edit
from annotation.review.models import CognateSet
from annotation.wordlists.models import Concept, Dataset, Form, Layer


class Invitation(models.Model):
    """A link that makes one person a member. It is deleted when it is used or withdrawn."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="invitations")
    role = models.PositiveSmallIntegerField(choices=Role)
    note = models.CharField(max_length=200, blank=True)  # whom it is meant for
    digest = models.CharField(max_length=64, unique=True)  # the key itself is never stored
    author = models.ForeignKey(User, models.CASCADE, related_name="+")
    expires = models.DateTimeField()


class Round(models.Model):
    """Several people judge the same concepts, each in a layer that is sealed until the round closes."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="rounds")
    name = models.CharField(max_length=100)
    with_proposals = models.BooleanField()
    layers = models.ManyToManyField(Layer, related_name="rounds")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    closed = models.DateTimeField(null=True)


class Case(models.Model):
    """One concept of a round, and what became of it."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="cases")
    concept = models.ForeignKey(Concept, models.CASCADE, related_name="+")
    differences = models.PositiveIntegerField(null=True)  # when the round closed; null before, or if nobody judged it
    settled = models.BooleanField(default=False)
    adjudicator = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    reason = models.TextField(blank=True)
    edit = models.ForeignKey(Edit, models.SET_NULL, null=True, related_name="+")  # that settled it

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "concept"], name="one_case")]


class Agreement(models.Model):
    """Measured when a round closes. Without a concept it is over all of them; without people, the mean of all pairs."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="agreements")
    concept = models.ForeignKey(Concept, models.CASCADE, null=True, related_name="+")
    first = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    second = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    words = models.PositiveIntegerField()  # that two people judged
    b_cubed = models.FloatField()
    adjusted_rand = models.FloatField()
    kappa = models.FloatField()


class Comment(models.Model):
    """On a concept, or on one of its words or sets. It is as private as its layer."""

    layer = models.ForeignKey(Layer, models.CASCADE, related_name="comments")
    concept = models.ForeignKey(Concept, models.CASCADE, related_name="+")
    form = models.ForeignKey(Form, models.CASCADE, null=True, related_name="+")
    cognate_set = models.ForeignKey(CognateSet, models.CASCADE, null=True, related_name="+")
    reply_to = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")  # the first of its thread
    about = models.TextField(blank=True)  # the word or set as it was then, since either may change
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    text = models.TextField()
    created = models.DateTimeField(auto_now_add=True)


class Notice(models.Model):
    """A line in someone's inbox. It is as private as its layer."""

    recipient = models.ForeignKey(User, models.CASCADE, related_name="notices")
    layer = models.ForeignKey(Layer, models.CASCADE, related_name="+")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    summary = models.TextField()  # follows the author's name
    detail = models.TextField(blank=True)
    url = models.TextField()
    comment = models.ForeignKey(Comment, models.CASCADE, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    read = models.BooleanField(default=False)


class Publication(models.Model):
    """A snapshot that anyone may read, without an account."""

    snapshot = models.OneToOneField(Snapshot, models.CASCADE, primary_key=True, related_name="publication")
    created = models.DateTimeField(auto_now_add=True)


class PublishedFile(models.Model):
    """Written once, so that no stranger's request makes the server work."""

    publication = models.ForeignKey(Publication, models.CASCADE, related_name="files")
    format = models.CharField(max_length=20)
    name = models.TextField()
    media_type = models.TextField()
    content = models.BinaryField()
