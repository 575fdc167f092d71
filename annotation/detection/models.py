"""What the machine writes. Neither a run nor a proposal changes once it is stored."""

from dataclasses import replace

import numpy as np
from django.db import models

from annotation.jobs.models import Job
from annotation.wordlists.models import Concept, Layer
from engine.cognates.registry import METHODS, PARTITIONS, has_threshold
from engine.cognates.result import ConceptProposal
from engine.cognates.settings import Settings


class Run(models.Model):
    layer = models.ForeignKey(Layer, models.CASCADE, related_name="runs")  # the judgments that it could see
    job = models.OneToOneField(Job, models.CASCADE, related_name="run")
    parameters = models.JSONField()  # the Settings that were asked for
    threshold = models.FloatField(null=True)  # the one that it used
    automatic = models.BooleanField(default=False)  # started by a review, to learn from it
    revision = models.PositiveIntegerField(null=True)  # the dataset's, when it was read; null until the run is done
    report = models.JSONField(default=dict)
    created = models.DateTimeField(auto_now_add=True)

    @property
    def settings(self) -> Settings:
        """As it ran."""
        return replace(Settings(**self.parameters), threshold=self.threshold)

    @property
    def has_threshold(self) -> bool:
        return has_threshold(self.settings)

    @property
    def label(self) -> str:
        used = self.settings
        return f"{METHODS[str(used.method)].label} · {PARTITIONS[str(used.partition)].label}"


class Proposal(models.Model):
    """A stored `ConceptProposal`. It names forms and sets by their identifiers."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="proposals")
    concept = models.ForeignKey(Concept, models.CASCADE, related_name="+")
    expected_corrections = models.FloatField()
    lowest_certainty = models.FloatField()
    items = models.JSONField()
    probabilities = models.BinaryField()  # float16
    distances = models.BinaryField(null=True)  # float32
    samples = models.BinaryField(null=True)  # int16

    @classmethod
    def pack(cls, run: Run, concept_id: int, proposed: ConceptProposal) -> "Proposal":
        return cls(
            run=run,
            concept_id=concept_id,
            expected_corrections=float(proposed.expected_corrections),
            lowest_certainty=float(proposed.certainty.min(initial=1)),
            items={
                "forms": proposed.forms,
                "spans": proposed.spans,
                "groups": proposed.groups.tolist(),
                "anchors": [[int(group), name] for group, name in proposed.anchors.items()],
                "certainty": proposed.certainty.astype(float).round(4).tolist(),
            },
            probabilities=proposed.probabilities.astype("<f2").tobytes(),
            distances=None if proposed.distances is None else proposed.distances.astype("<f4").tobytes(),
            samples=None if proposed.samples is None else proposed.samples.astype("<i2").tobytes(),
        )

    def unpack(self) -> ConceptProposal:
        forms = self.items["forms"]
        return ConceptProposal(
            forms=forms,
            spans=[tuple(span) for span in self.items["spans"]],
            groups=np.array(self.items["groups"], np.int32),
            anchors=dict(self.items["anchors"]),
            probabilities=np.frombuffer(self.probabilities, "<f2").astype(np.float32),
            certainty=np.array(self.items["certainty"], np.float32),
            expected_corrections=self.expected_corrections,
            distances=None if self.distances is None else np.frombuffer(self.distances, "<f4").copy(),
            samples=None if self.samples is None else np.frombuffer(self.samples, "<i2").reshape(-1, len(forms)),
        )


class Evaluation(models.Model):
    """A run beside the judgments of one moment. It is made again when they have changed."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True)
    revision = models.PositiveIntegerField()  # the dataset's, when the judgments were read
    comparison = models.JSONField(null=True)  # a `Comparison`; null where the run had seen every judgment
    curve = models.JSONField(default=list)  # for each threshold, itself and the `PartitionScores`
