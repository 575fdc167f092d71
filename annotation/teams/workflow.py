"""A concept's way through the team: assigned, reviewed, and then approved or sent back."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import cycle

from django.db.models import QuerySet

from annotation.access.models import Role
from annotation.access.scope import Scope
from annotation.accounts.models import User
from annotation.errors import Conflict
from annotation.history.draft import Draft
from annotation.history.editing import editing
from annotation.history.models import Edit
from annotation.review.models import Sheet, Status
from annotation.review.queue import Filter, sheets_of
from annotation.teams.checks import annotators, checked_text, chosen_annotators, chosen_concepts, in_team_layer
from annotation.teams.notices import notify
from annotation.wordlists.models import Layer
from engine.errors import InputError


def assign(scope: Scope, concept_ids: Collection[int], user_ids: Collection[int]) -> Edit | None:
    """Deal the concepts out to these people in turn. With nobody, take them back.

    One that counts as reviewed only because a file had judged it is opened, or its assignee would have nothing to do.
    """
    _require_curator(scope)
    with editing(scope, "assign") as draft:
        people, sheets = chosen_annotators(scope, user_ids), _sheets(scope, concept_ids)
        received = defaultdict(list)
        for sheet, person in zip(sheets, cycle([user.pk for user in people] or [None])):
            if person and sheet.assignee_id != person:
                received[person].append(sheet)
            draft.update(sheet, assignee_id=person)
        imported = [
            sheet for sheet in sheets if people and sheet.status == Status.REVIEWED and sheet.reviewer_id is None
        ]
        for sheet in imported:
            draft.update(sheet, status=Status.OPEN.value)
        if imported:
            draft.remarks.append(f"opened {_named(imported)}, which nobody here has reviewed yet")
        names = ", ".join(user.username for user in people)
        draft.summary = f"Assigned {_named(sheets)} to {names or 'nobody'}"
        for person, own in received.items():
            notify(scope, [person], f"assigned {_named(own)} to you", scope.url("review", only=Filter.MINE))
    return draft.saved


def release_assignments(scope: Scope, user: User) -> None:
    """For a member who may judge no longer."""
    team = in_team_layer(scope)
    with editing(team, "assign", f"Took back the concepts of {user}") as draft:
        for sheet in Sheet.objects.filter(layer=team.layer, assignee=user):
            draft.update(sheet, assignee_id=None)


def approve(scope: Scope, versions: Mapping[int, int | None]) -> Edit | None:
    """Approve reviewed concepts, each by its id and the version of its sheet that was seen: all of them or none."""
    _require_curator(scope)
    with editing(scope, "approve") as draft:
        sheets = _sheets(scope, versions)
        for sheet in sheets:
            _expect_reviewed(draft, sheet, versions[sheet.concept_id])
            draft.update(sheet, status=Status.APPROVED.value)
        draft.summary = f"Approved {_named(sheets)}"
    return draft.saved


def send_back(scope: Scope, concept_id: int, version: int | None, reason: str) -> Edit | None:
    """Reopen a concept in the queue of its assignee or, if it has none, of whoever reviewed it."""
    _require_curator(scope)
    reason = checked_text(reason, "reason", 500)
    with editing(scope, "send back") as draft:
        (sheet,) = _sheets(scope, [concept_id])
        _expect_reviewed(draft, sheet, version)
        able = set(annotators(scope).values_list("pk", flat=True))  # not a disabled account, or an archive's stand-in
        told = [person for person in (sheet.assignee_id, sheet.reviewer_id) if person in able]
        draft.update(sheet, status=Status.OPEN.value, returned_because=reason, assignee_id=next(iter(told), None))
        draft.summary = f"Sent back {_named([sheet])}: {reason}"
        notify(scope, told, f"sent back {_named([sheet])}", scope.url("concept", concept_id), reason)
    return draft.saved


def team_sheets(scope: Scope) -> QuerySet[Sheet]:
    """In list order, with all that a list of work shows."""
    sheets = sheets_of(scope.layer).select_related("concept").defer("letters", "concept__extra")
    return sheets.order_by("concept__position", "concept_id")


def _require_curator(scope: Scope) -> None:
    scope.require(Role.CURATOR)
    if scope.layer.kind != Layer.Kind.TEAM:
        raise InputError("Concepts are assigned, approved and sent back in the team’s layer only.")


def _sheets(scope: Scope, concept_ids: Collection[int]) -> list[Sheet]:
    return list(team_sheets(scope).filter(concept__in=chosen_concepts(scope, concept_ids)))


def _expect_reviewed(draft: Draft, sheet: Sheet, version: int | None) -> None:
    draft.scope.require_sight_of(sheet.concept_id)
    draft.expect(sheet, version, _named([sheet]))
    if sheet.status == Status.OPEN:
        raise Conflict(f"{_named([sheet])} is still open: nobody has accepted it yet.")


def _named(sheets: Sequence[Sheet]) -> str:
    return f"“{sheets[0].concept.name}”" if len(sheets) == 1 else f"{len(sheets)} concepts"
