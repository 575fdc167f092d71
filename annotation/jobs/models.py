from django.db import models
from django.utils.timezone import now

from annotation.accounts.models import User
from annotation.wordlists.models import Dataset, Layer


class Queue(models.TextChoices):
    """Two, so that a tree never holds up a proposal."""

    QUICK = "quick"
    LONG = "long"


class State(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


ACTIVE = (State.QUEUED, State.RUNNING)


class Job(models.Model):
    """The truth about a piece of background work. A Celery message only tells a worker to look here."""

    kind = models.CharField(max_length=40)
    title = models.TextField()
    queue = models.CharField(max_length=8, choices=Queue)
    owner = models.ForeignKey(User, models.CASCADE, related_name="+")
    # A failed import takes its dataset with it, and the job stays to say why.
    dataset = models.ForeignKey(Dataset, models.SET_NULL, null=True, related_name="jobs")
    layer = models.ForeignKey(Layer, models.SET_NULL, null=True, related_name="+")
    parameters = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    progress = models.FloatField(default=0)
    message = models.TextField(blank=True)
    error = models.TextField(blank=True)
    result = models.JSONField(default=dict)
    attempts = models.PositiveSmallIntegerField(default=0)
    lease = models.DateTimeField()  # past it, a running job's worker is suspect, and a queued job needs no message
    created = models.DateTimeField(auto_now_add=True)
    ended = models.DateTimeField(null=True)

    @property
    def active(self) -> bool:
        return self.state in ACTIVE

    @property
    def doing(self) -> str:
        """What to tell someone who waits for it."""
        if self.state == State.QUEUED:
            return "Waiting for a worker"
        return "Its worker is silent. If it has stopped, another takes over" if self.lease < now() else self.message
