"""What a dataset's archive holds. A test holds every model that depends on a dataset to one of these two lists."""

from dataclasses import dataclass
from typing import Any

from django.db import models

from annotation.detection.models import Proposal, Run
from annotation.exchange.models import Snapshot
from annotation.history.models import Edit, Touch
from annotation.jobs.models import Job
from annotation.review.models import CognateSet, Judgment, Loan, Sheet
from annotation.teams.models import Agreement, Case, Comment, Round
from annotation.wordlists.models import Concept, Dataset, Form, Language, Layer, Origin

FORMAT = 2
MANIFEST = "cognateweb-archive.json"
DATASET_FIELDS = ("name", "transcription", "revision", "words_revision", "next_identifier", "branch_order")


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    model: type[models.Model]
    to_dataset: str  # the lookup that leads from a row to its dataset
    named_by: str = ""  # if given, only the rows that this lookup reaches from a judgment are packed
    since: int = 1  # the first format that has it

    @property
    def path(self) -> str:
        return f"tables/{self.name}.json"

    @property
    def fields(self) -> dict[str, "models.Field[Any, Any]"]:
        return {field.attname: field for field in self.model._meta.concrete_fields}

    def rows(self, dataset: Dataset) -> models.QuerySet[Any]:
        """Removed ones too, which an undo brings back."""
        return self.model._base_manager.filter(**{self.to_dataset: dataset}).order_by("pk")

    def packed_rows(self, dataset: Dataset) -> models.QuerySet[Any]:
        if not self.named_by:
            return self.rows(dataset)
        return self.rows(dataset).filter(
            pk__in=Judgment.all_objects.filter(layer__dataset=dataset).values(self.named_by)
        )


# Each refers only to itself and to those before it.
TABLES = (
    Table("origin", Origin, "dataset"),
    Table("layers", Layer, "dataset"),
    Table("languages", Language, "dataset"),
    Table("concepts", Concept, "dataset"),
    Table("forms", Form, "dataset"),
    # Of the machine's work, only the proposals that people accepted.
    Table("jobs", Job, "dataset", "proposal__run__job", since=2),
    Table("runs", Run, "layer__dataset", "proposal__run", since=2),
    Table("proposals", Proposal, "run__layer__dataset", "proposal", since=2),
    Table("sets", CognateSet, "layer__dataset"),
    Table("judgments", Judgment, "layer__dataset"),
    Table("loans", Loan, "layer__dataset"),
    Table("sheets", Sheet, "layer__dataset"),
    Table("edits", Edit, "dataset"),
    Table("touches", Touch, "edit__dataset"),
    Table("snapshots", Snapshot, "layer__dataset"),
    Table("comments", Comment, "layer__dataset"),
    Table("rounds", Round, "dataset"),
    Table("round-layers", Round.layers.through, "round__dataset"),
    Table("cases", Case, "round__dataset"),
    Table("agreements", Agreement, "round__dataset"),
)

LEFT_BEHIND = {
    # Who may see or do what is for the new site's owner to say.
    "access.Membership",
    "teams.Invitation",
    "teams.Notice",
    "teams.Publication",
    "teams.PublishedFile",
    # The machine's work can be done again.
    "detection.Evaluation",
    "trees.Analysis",
    "trees.Material",
    "trees.Part",
    # These last for moments.
    "exchange.Upload",
    "review.Presence",
}
