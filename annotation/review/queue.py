"""The concepts of a layer, in the order of work."""

from dataclasses import dataclass

from django.db import models
from django.db.models import Count, F, Q, QuerySet
from django.db.models.functions import Coalesce

from annotation.access.scope import Scope
from annotation.review import queries
from annotation.review.models import Judgment, Loan, Sheet, Status, proposal_field
from annotation.wordlists.models import Layer


class Order(models.TextChoices):
    EXPECTED = "expected", "Most corrections first"
    EASY = "easy", "Fewest corrections first"
    LIST = "list", "List order"


class Filter(models.TextChoices):
    ALL = "all", "All concepts"
    OPEN = "open", "Open"
    REVIEWED = "reviewed", "Reviewed"
    APPROVED = "approved", "Approved"
    MINE = "mine", "Assigned to me"
    DOUBT = "doubt", "With doubt"
    LOANS = "loans", "With loans"
    BULK = "bulk", "Accepted in bulk"


@dataclass(frozen=True, slots=True)
class Entry:
    concept_id: int
    name: str
    status: str
    version: int
    assignee: str | None
    proposal_id: int | None
    expected_corrections: float | None
    lowest_certainty: float | None

    @property
    def mark(self) -> str:
        if self.status != Status.OPEN:
            return "✓✓" if self.status == Status.APPROVED else "✓"
        return "" if self.expected_corrections is None else f"{self.expected_corrections:.1f}"


@dataclass(frozen=True, slots=True)
class Progress:
    concepts: int
    done: int
    approved: int


def sheets_of(layer: Layer) -> QuerySet[Sheet]:
    return Sheet.objects.filter(layer=layer, concept__removed=False)


def visible_sheets(scope: Scope) -> QuerySet[Sheet]:
    return sheets_of(scope.layer).exclude(concept__in=scope.hidden)


def progress_of(layer: Layer) -> Progress:
    return Progress(
        **sheets_of(layer).aggregate(
            concepts=Count("pk"),
            done=Count("pk", filter=~Q(status=Status.OPEN)),
            approved=Count("pk", filter=Q(status=Status.APPROVED)),
        )
    )


def queue_of(
    scope: Scope, order: str = Order.EXPECTED, only: str = Filter.ALL, morphemes: bool | None = None
) -> list[Entry]:
    """With the proposals for words or for `morphemes`; by default, for whichever were asked for last."""
    morphemes = proposes_morphemes(scope.layer) if morphemes is None else morphemes
    pointer = proposal_field(morphemes)
    rows = (
        visible_sheets(scope)
        .filter(_condition(scope, only))
        .order_by("concept__position", "concept_id")
        .values_list(
            "concept_id",
            "concept__name",
            "status",
            "version",
            "assignee__username",
            pointer,
            Coalesce(f"{pointer}__expected_corrections", f"{proposal_field(not morphemes)}__expected_corrections"),
            F(f"{pointer}__lowest_certainty"),
        )
    )
    entries = [Entry(*row) for row in rows]
    if order != Order.LIST:
        sign = 1 if order == Order.EASY else -1
        open_entries = [entry for entry in entries if entry.status == Status.OPEN]
        open_entries.sort(key=lambda entry: sign * (entry.expected_corrections or 0))
        return open_entries + [entry for entry in entries if entry.status != Status.OPEN]
    return entries


def certain_concepts(scope: Scope, certainty: float, morphemes: bool) -> list[Entry]:
    """The open concepts whose every word is at least this likely to be in the right set.

    One that someone has begun at the other level, of words or of morphemes, is theirs to finish.
    """
    entries = queue_of(scope, Order.EASY, Filter.OPEN, morphemes)
    judgments = Judgment.objects.filter(layer=scope.layer)
    other = judgments.filter(span="") if morphemes else judgments.exclude(span="")
    begun = set(other.values_list("form__concept", flat=True))
    return [
        entry
        for entry in entries
        if entry.lowest_certainty is not None and entry.lowest_certainty >= certainty and entry.concept_id not in begun
    ]


def _condition(scope: Scope, only: str) -> Q:
    judgments = Judgment.objects.filter(layer=scope.layer)
    marked = {
        Filter.DOUBT.value: judgments.filter(doubt=True),
        Filter.BULK.value: judgments.filter(in_bulk=True),
        Filter.LOANS.value: Loan.objects.filter(layer=scope.layer, form__removed=False),
    }
    if only in marked:
        return Q(concept__in=marked[only].values("form__concept"))
    if only in Status.values:
        return Q(status=only)
    return Q(assignee=scope.user) if only == Filter.MINE else Q()


def proposes_morphemes(layer: Layer) -> bool:
    """The level of the last run that a person asked for. The runs that follow a review keep both levels up."""
    return any(parameters["morphemes"] for (parameters,) in queries.last_asked_for(layer.pk))
