"""The words. An `identifier` is the source file's own ID, which never changes and is exported again."""

from collections.abc import Hashable

from django.db import models
from django.urls import reverse

from annotation.accounts.models import User
from annotation.wordlists.tracked import Tracked
from engine.sounds.profiles import Profile, Rule
from engine.sounds.segmentation import segment
from engine.wordlist import Transcription


class Dataset(models.Model):
    name = models.CharField(max_length=200)
    transcription = models.CharField(max_length=4, choices=[("ipa", "IPA"), ("asjp", "ASJP")], default="ipa")
    ready = models.BooleanField(default=False)  # its upload has been imported
    revision = models.PositiveIntegerField(default=0)  # the number of its last edit
    words_revision = models.PositiveIntegerField(default=0)  # of the last one to its languages, concepts or forms
    next_identifier = models.PositiveBigIntegerField(default=1)  # above every numeric identifier in it
    branch_order = models.JSONField(default=list)  # language identifiers, with the most similar side by side
    created = models.DateTimeField(auto_now_add=True)
    deleted = models.DateTimeField(null=True)
    restored = models.DateTimeField(null=True)  # from a backup, after which its revisions count up a second time

    @property
    def words_key(self) -> Hashable:
        """For caches: it differs whenever the words do."""
        return self.history_key, self.words_revision, self.transcription

    @property
    def history_key(self) -> Hashable:
        """For caches: while it stays the same, a revision's number names one state of one dataset."""
        return self.pk, self.created, self.restored, self.ready

    @property
    def alphabet(self) -> Transcription:
        """`transcription`, as the engine's type."""
        return "asjp" if self.transcription == "asjp" else "ipa"

    def get_absolute_url(self) -> str:
        return reverse("dataset", args=[self.pk])


class Origin(models.Model):
    """What the upload held besides words and judgments. Large, and seldom read."""

    dataset = models.OneToOneField(Dataset, models.CASCADE, primary_key=True)
    bibliography = models.TextField(blank=True)
    carried = models.JSONField(default=dict)
    warnings = models.JSONField(default=list)


class Layer(Tracked):
    """One body of judgments."""

    class Kind(models.TextChoices):
        TEAM = "team"
        BLIND = "blind"  # one person's, in a round
        IMPORTED = "imported"

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="layers")
    kind = models.CharField(max_length=8, choices=Kind, default=Kind.TEAM)
    name = models.CharField(max_length=300, default="Team")
    owner = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    sealed = models.BooleanField(default=False)  # only its owner sees it
    with_proposals = models.BooleanField(default=True)


class Language(Tracked):
    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="languages")
    identifier = models.TextField()
    name = models.TextField()
    glottocode = models.TextField(blank=True)
    group = models.TextField(blank=True)
    position = models.IntegerField(default=0)  # in the source, and so in exports
    rank = models.IntegerField(null=True)  # on pages, where a person has ordered the languages
    profile = models.JSONField(default=list)  # pairs of a grapheme and its sounds, which are parted by spaces
    extra = models.JSONField(default=dict)

    class Meta:
        ordering = ["position", "id"]
        constraints = [models.UniqueConstraint(fields=["dataset", "identifier"], name="language_identifier")]

    @property
    def orthography(self) -> Profile:
        return Profile(Rule(grapheme, tuple(sounds.split())) for grapheme, sounds in self.profile)

    def segment(self, text: str) -> tuple[str, ...]:
        return self.orthography.segment(text) if self.profile else segment(text, self.dataset.alphabet)


class Concept(Tracked):
    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="concepts")
    identifier = models.TextField()
    name = models.TextField()
    concepticon_id = models.TextField(blank=True)
    position = models.IntegerField(default=0)
    extra = models.JSONField(default=dict)

    class Meta:
        ordering = ["position", "id"]
        constraints = [models.UniqueConstraint(fields=["dataset", "identifier"], name="concept_identifier")]


class Form(Tracked):
    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="forms")
    identifier = models.TextField()
    language = models.ForeignKey(Language, models.CASCADE, related_name="forms")
    concept = models.ForeignKey(Concept, models.CASCADE, related_name="forms")
    text = models.TextField()
    segments = models.TextField(blank=True)  # parted by spaces
    guessed = models.BooleanField(default=False)  # the segments were cut from a spelling that may not be phonetic
    stale = models.BooleanField(default=False)  # the spelling has changed, and the segments could not follow
    note = models.TextField(blank=True)
    sources = models.JSONField(default=list)
    extra = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dataset", "identifier"], name="form_identifier")]
