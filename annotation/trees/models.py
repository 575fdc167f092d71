"""Trees name languages and concepts by identifier, so that they follow a change of name."""

from django.db import models

from annotation.accounts.models import User
from annotation.exchange.models import Snapshot
from annotation.jobs.models import Job, State
from annotation.wordlists.models import Layer
from engine.trees.settings import MATRIX_METHODS, METHODS, TreeSettings


class Analysis(models.Model):
    class Kind(models.TextChoices):
        TREE = "tree"
        REFERENCE = "reference"  # a tree that was uploaded
        CURVE = "curve"  # how the tree changes with the number of concepts

    layer = models.ForeignKey(Layer, models.CASCADE, related_name="analyses")
    kind = models.CharField(max_length=9, choices=Kind)
    name = models.CharField(max_length=200)
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    job = models.OneToOneField(Job, models.CASCADE, null=True, related_name="analysis")
    parameters = models.JSONField(default=dict)  # the TreeSettings that were asked for
    snapshot = models.ForeignKey(Snapshot, models.SET_NULL, null=True, related_name="+")
    from_snapshot = models.BooleanField(default=False)  # otherwise the snapshot only names the state that was read
    revision = models.PositiveIntegerField(null=True)  # the dataset's, in what was read
    fingerprints = models.JSONField(default=dict)  # of each concept, to tell later whether it has changed
    proposals = models.JSONField(default=dict)  # by concept, the id of the review's proposal, if it took those
    report = models.JSONField(default=dict)
    newick = models.TextField(blank=True)  # for a curve, its reference
    outgroup = models.JSONField(default=list)

    @property
    def settings(self) -> TreeSettings:
        """As it ran, once that is known."""
        return TreeSettings.from_json(self.report.get("settings", self.parameters))

    @property
    def detected(self) -> bool:
        """Whether it proposed sets of its own."""
        return bool(self.report.get("detector")) and not self.proposals

    @property
    def state(self) -> str:
        return self.job.state if self.job else State.DONE

    @property
    def is_done(self) -> bool:
        return self.state == State.DONE


class Material(models.Model):
    """What an analysis was made of. Large, and seldom read."""

    analysis = models.OneToOneField(Analysis, models.CASCADE, primary_key=True)
    cognates = models.BinaryField()  # a packed Matrix
    characters = models.BinaryField(null=True)  # another, where they are not the cognates
    members = models.JSONField()  # by concept, set and language, a form that is in the set
    morphemes = models.JSONField(default=dict)  # by set and form, the segments and span of a part of a word
    distances = models.BinaryField(null=True)  # float64, square
    log = models.TextField(blank=True)


class Part(models.Model):
    """One run of RAxML or MrBayes, for any worker to take. Parts last only as long as their analysis's job."""

    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="parts")
    concepts = models.PositiveIntegerField()  # for a curve, the number that this run's tree is built from
    sample = models.PositiveIntegerField()
    seed = models.PositiveIntegerField()
    matrix = models.BinaryField()
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")  # the one that took it
    attempt = models.PositiveSmallIntegerField(default=0)
    progress = models.FloatField(default=0)
    log = models.TextField(blank=True)
    output = models.JSONField(null=True)


def default_name(settings: TreeSettings) -> str:
    method = METHODS[settings.method]
    return f"{method} on {settings.characters}" if settings.method in MATRIX_METHODS else method
