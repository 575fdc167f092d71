"""How far the team is. Only the team's layer counts, so nothing here tells of a blind round."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Max

from annotation.access.models import Role
from annotation.access.scope import Scope
from annotation.accounts.models import User
from annotation.history.models import Edit
from annotation.review.models import Status
from annotation.review.queue import sheets_of
from annotation.teams.checks import in_team_layer
from annotation.teams.members import members_of


@dataclass(slots=True)
class PersonProgress:
    user: User
    role: Role
    assigned: int = 0
    still_open: int = 0  # of those assigned
    sent_back: int = 0  # of those still open
    reviewed: int = 0  # by this person, assigned or not, and approved since or not
    approved: int = 0  # of those reviewed
    edits: int = 0
    last_edit: datetime | None = None

    @property
    def assigned_done(self) -> int:
        return self.assigned - self.still_open


def progress_by_person(scope: Scope) -> list[PersonProgress]:
    layer = in_team_layer(scope).layer
    people = {member.user_id: PersonProgress(member.user, Role(member.role)) for member in members_of(scope)}
    sheets = sheets_of(layer).values_list("assignee", "reviewer", "status", "returned_because")
    for assignee_id, reviewer_id, status, returned_because in sheets:
        if assignee := people.get(assignee_id):
            assignee.assigned += 1
            assignee.still_open += status == Status.OPEN
            assignee.sent_back += status == Status.OPEN and bool(returned_because)
        if status != Status.OPEN and (reviewer := people.get(reviewer_id)):
            reviewer.reviewed += 1
            reviewer.approved += status == Status.APPROVED
    activity = Edit.objects.filter(layer=layer).values_list("author").annotate(Count("pk"), Max("created"))
    for author_id, edits, last_edit in activity:
        if author := people.get(author_id):
            author.edits, author.last_edit = edits, last_edit
    return [person for person in people.values() if person.role >= Role.ANNOTATOR or person.edits]
