import pytest
from django.core.exceptions import PermissionDenied

from annotation.access.models import Role
from annotation.errors import Conflict
from annotation.review.queue import Filter, queue_of
from annotation.teams import workflow
from annotation.teams.dashboard import progress_by_person
from annotation.teams.notices import notices_for
from engine.errors import InputError
from tests.site import WORDS, add_member, board_of
from tests.team import GERMANIC, ROMANCE, concept_ids, judge


def own_queue(scope):
    return [entry.name for entry in queue_of(scope, only=Filter.MINE)]


def approve(scope, concept):
    sheet = board_of(scope, concept).sheet
    workflow.approve(scope, {sheet.concept_id: sheet.version})


def test_concepts_are_dealt_into_personal_queues(scope, ann, bo):
    workflow.assign(scope, concept_ids(scope, *WORDS), [ann.user.pk, bo.user.pk])
    assert (own_queue(ann), own_queue(bo)) == (["tooth", "dog", "two"], ["hand", "water"])
    assert [notice.summary for notice in notices_for(bo.user)] == ["assigned 2 concepts to you"]
    workflow.assign(scope, concept_ids(scope, "hand"), [])
    assert own_queue(bo) == ["water"]


def test_only_a_curator_assigns_and_only_to_those_who_may_judge(scope, ann):
    viewer = add_member(scope, "viewer", Role.VIEWER)
    with pytest.raises(PermissionDenied):
        workflow.assign(ann, concept_ids(scope, "dog"), [ann.user.pk])
    with pytest.raises(InputError):
        workflow.assign(scope, concept_ids(scope, "dog"), [viewer.user.pk])


def test_an_edit_reopens_an_approved_concept_and_an_assignment_does_not(scope, ann):
    judge(ann, "hand", GERMANIC, ROMANCE)
    approve(scope, "hand")
    workflow.assign(scope, concept_ids(scope, "hand"), [ann.user.pk])
    assert board_of(scope, "hand").sheet.status == "approved"
    judge(ann, "hand", "English", accept=False)
    assert board_of(scope, "hand").sheet.status == "open"


def test_nothing_is_approved_unreviewed_or_unseen(scope, ann):
    with pytest.raises(Conflict, match="still open"):
        approve(scope, "hand")
    judge(ann, "hand", GERMANIC, ROMANCE)
    judge(ann, "water", GERMANIC, ROMANCE)
    versions = {sheet.concept_id: sheet.version for sheet in workflow.team_sheets(scope).filter(status="reviewed")}
    judge(ann, "water", "English", accept=False)
    with pytest.raises(Conflict, match="changed by ann"):
        workflow.approve(scope, versions)
    assert not workflow.team_sheets(scope).filter(status="approved")


def test_a_concept_goes_back_to_its_reviewer_with_the_reason(scope, ann):
    judge(ann, "hand", GERMANIC, ROMANCE)
    sheet = board_of(scope, "hand").sheet
    with pytest.raises(InputError, match="reason"):
        workflow.send_back(scope, sheet.concept_id, sheet.version, " ")
    workflow.send_back(scope, sheet.concept_id, sheet.version, "Cite a source")
    assert own_queue(ann) == ["hand"]
    assert [notice.detail for notice in notices_for(ann.user)] == ["Cite a source"]
    assert board_of(scope, "hand").sheet.status == "open"


def test_a_concept_is_not_sent_back_to_an_assignee_who_cannot_work_on_it(scope, ann, bo):
    workflow.assign(scope, concept_ids(scope, "hand"), [bo.user.pk])
    judge(ann, "hand", GERMANIC, ROMANCE)
    bo.user.is_active = False
    bo.user.save()
    workflow.send_back(scope, *concept_ids(scope, "hand"), None, "Look again")
    assert own_queue(ann) == ["hand"]


def test_progress_is_counted_by_person(scope, ann):
    workflow.assign(scope, concept_ids(scope, "hand", "water", "dog"), [ann.user.pk])
    judge(ann, "hand", GERMANIC, ROMANCE)
    judge(ann, "water", GERMANIC, ROMANCE)
    approve(scope, "hand")
    workflow.send_back(scope, *concept_ids(scope, "water"), None, "Look again")
    _, hers = progress_by_person(scope)
    assert (hers.assigned, hers.still_open, hers.sent_back) == (3, 2, 1)
    assert (hers.reviewed, hers.approved, hers.edits) == (1, 1, 6)
