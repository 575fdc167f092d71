"""What people decide. The machine writes nothing here but a sheet's pointers to its proposals."""

from typing import ClassVar

from django.db import models
from django.db.models import Case, OuterRef, When

from annotation.accounts.models import User
from annotation.detection.models import Proposal
from annotation.wordlists.models import Concept, Form, Layer
from annotation.wordlists.tracked import Tracked
from engine.wordlist import Span


class Status(models.TextChoices):
    OPEN = "open"
    REVIEWED = "reviewed"
    APPROVED = "approved"


class Sheet(Tracked):
    """One concept in one layer. Its version rises with any edit to what its page shows."""

    layer = models.ForeignKey(Layer, models.CASCADE, related_name="sheets")
    concept = models.ForeignKey(Concept, models.CASCADE, related_name="sheets")
    status = models.CharField(max_length=8, choices=Status, default=Status.OPEN)
    reviewer = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    assignee = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    returned_because = models.TextField(blank=True)
    # The rest is no decision, and stays out of the history.
    proposal = models.ForeignKey(Proposal, models.SET_NULL, null=True, related_name="+")
    morpheme_proposal = models.ForeignKey(Proposal, models.SET_NULL, null=True, related_name="+")
    letters = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["layer", "concept"], name="one_sheet")]


class CognateSet(Tracked):
    layer = models.ForeignKey(Layer, models.CASCADE, related_name="sets")
    identifier = models.TextField()
    proto_form = models.TextField(blank=True)
    note = models.TextField(blank=True)
    sources = models.JSONField(default=list)
    ignored_columns = models.JSONField(default=list)
    merged_into = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    extra = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["layer", "identifier"], name="set_identifier")]


class JudgmentManager(models.Manager["Judgment"]):
    def get_queryset(self) -> models.QuerySet["Judgment"]:
        """A removed form keeps its judgments, which come back with it."""
        return super().get_queryset().filter(removed=False, form__removed=False)


class Judgment(Tracked):
    """A form, or a stretch of its segments, in a set. A form without one is unjudged."""

    layer = models.ForeignKey(Layer, models.CASCADE, related_name="judgments")
    form = models.ForeignKey(Form, models.CASCADE, related_name="judgments")
    cognate_set = models.ForeignKey(CognateSet, models.CASCADE, related_name="judgments")
    identifier = models.TextField(blank=True)
    span = models.TextField(blank=True)  # positions of segments, parted by spaces; empty for the whole word
    alignment = models.TextField(blank=True)  # parted by spaces; only a person's is stored
    stale = models.BooleanField(default=False)  # the segments have changed since the span or alignment was made
    doubt = models.BooleanField(default=False)
    note = models.TextField(blank=True)
    sources = models.JSONField(default=list)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")  # null: it came with a file
    proposal = models.ForeignKey(Proposal, models.RESTRICT, null=True, related_name="+")  # the one it accepted
    in_bulk = models.BooleanField(default=False)
    extra = models.JSONField(default=dict)

    objects: ClassVar[JudgmentManager] = JudgmentManager()

    class Meta:
        # Without it SQLite may look a word's judgment up by walking the whole layer.
        indexes = [models.Index(fields=["form", "layer"], name="judgment_of_form")]


class Loan(Tracked):
    layer = models.ForeignKey(Layer, models.CASCADE, related_name="loans")
    form = models.ForeignKey(Form, models.CASCADE, related_name="loans")
    source = models.TextField(blank=True)


class Presence(models.Model):
    """The sheet that someone has open, and the proposal on their screen, which must not be pruned."""

    sheet = models.ForeignKey(Sheet, models.CASCADE, related_name="presences")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    proposal = models.ForeignKey(Proposal, models.SET_NULL, null=True, related_name="+")
    seen = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sheet", "user"], name="one_presence")]


def in_layer(layer_id: int | OuterRef) -> Case:
    """For a query that starts from a few words or sets.

    A planner takes a layer that is newer than its statistics for tiny, and walks all of it. It cannot see into a CASE.
    """
    return Case(When(layer=layer_id, then=True), default=False)


def read_span(text: str) -> Span:
    return tuple(map(int, text.split()))


def write_span(span: Span) -> str:
    return " ".join(map(str, span))


def proposal_field(morphemes: bool) -> str:
    """The sheet's pointer to its proposal at this level."""
    return "morpheme_proposal" if morphemes else "proposal"
