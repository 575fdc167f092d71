"""What keeps a round blind, and its pages true."""

import pytest

from annotation.access.models import Role
from annotation.history.restore import restore
from annotation.history.subjects import find_subject
from annotation.history.undo import undo_last
from annotation.review import judging, marks
from annotation.teams import adjudication, discussion, rounds, workflow
from annotation.teams.dashboard import progress_by_person
from annotation.trees.analyses import start_tree
from engine.trees.settings import TreeSettings
from tests.api import Api
from tests.site import add_member, board_of, key_of, propose, seen
from tests.team import GERMANIC, ROMANCE, blind_round, concept_ids, judge


@pytest.fixture
def student(judged):
    return add_member(judged, "student", Role.ANNOTATOR)


def test_a_round_shows_no_proposals_unless_they_are_asked_for(judged, student, signed_in):
    opened = Api(judged).post("rounds/", name="R", concepts=concept_ids(judged, "dog"), people=["owner", "student"])
    assert not opened["with_proposals"]
    assert 'name="with_proposals">' in signed_in.get(judged.url("round-new")).text


def test_a_blind_judge_is_led_to_her_layer_and_sees_the_rounds_concepts_in_no_other(judged, student, client):
    board = board_of(judged, "dog")
    dog = board.concept.pk
    marks.toggle_doubt(judged, seen(board), [key_of(board, "German")])
    discussion.add_comment(judged, dog, "hʊnt is old, @student")
    tree = start_tree(judged, TreeSettings(method="nj-pmi", resamples=0))
    run = propose(judged)
    _, _, hers = blind_round(judged, [judged, student], "dog")
    client.force_login(student.user)
    for address in (judged.url("review"), judged.url("concept", dog)):
        assert client.get(address, follow=True).context["board"].scope.layer == hers.layer
    assert "dog" not in [entry.name for entry in client.get(judged.url("review-queue")).context["entries"]]
    shared_set = board.group_of[board.row(key_of(board, "German"))].cognate_set.pk
    for page in ("dataset", "words", "sets", "team", "discussion", "history", "correspondences"):
        assert "hʊnt" not in client.get(judged.url(page)).text, page
    for page, subject in (("set", shared_set), ("history-set", shared_set), ("history-edit", 1)):
        assert "hʊnt" not in client.get(judged.url(page, subject)).text, page
    assert client.get(judged.url("set", shared_set)).status_code == 403
    assert client.get(judged.url("sets", only="empty")).context["rows"] == []
    on_branches = {
        one["concept"]
        for number in (1, 2)
        for one in Api(student).get(f"trees/{tree.pk}/branches/{number}/")["innovations"]
    }
    assert on_branches and dog not in on_branches
    assert "hʊnt" not in client.get("/inbox/").text
    assert "hʊnt" not in client.get(judged.url("run-preview", run.pk, concept=dog)).text
    assert client.get(judged.url("history-restore", "dataset", judged.dataset.pk, 0, seen=99)).status_code == 403
    Api(judged).post("sheets/approve/", 403, sheets=[{"concept": dog, "version": board_of(hers, "dog").sheet.version}])
    assert client.get(judged.url("history-concept", dog)).status_code == 403
    api = Api(student)
    api.post(f"sheets/{dog}/accept/", 403, version=board.sheet.version, proposal=None)
    api.post("judgments/", 403, form=board.forms[0].pk, set=shared_set, also=True)


def test_a_mistaken_round_is_deleted_and_takes_nobodys_work_with_it(judged, student, signed_in):
    round_, _, hers = blind_round(judged, [judged, student], "dog", with_proposals=True)
    judge(hers, "dog", GERMANIC, ROMANCE)
    Api(student).delete(f"rounds/{round_.pk}/", 403)
    assert signed_in.post(judged.url("round-delete", round_.pk)).url == judged.url("rounds")
    assert not judged.dataset.rounds.exists()
    assert not student.user.notices.exists()
    assert [(layer.name, layer.judgments.count()) for layer in judged.layers.order_by("pk")] == [
        ("Team", 30),
        ("Pilot: student", 6),
    ]
    assert signed_in.get(judged.url("concept", *concept_ids(judged, "dog"))).status_code == 200


@pytest.fixture
def disputed(scope):
    student = add_member(scope, "student", Role.ANNOTATOR)
    round_, mine, hers = blind_round(scope, [scope, student], "dog")
    judge(mine, "dog", GERMANIC, ROMANCE)
    judge(hers, "dog", f"{GERMANIC} {ROMANCE}")
    discussion.add_comment(hers, *concept_ids(scope, "dog"), "All one root, I think")
    return rounds.close_round(scope, round_.pk)


@pytest.mark.parametrize("kind", ["dataset", "concept", "word"])
def test_a_case_is_open_again_once_a_restore_takes_its_decision_away(scope, disputed, kind):
    (dog,), before = concept_ids(scope, "dog"), scope.dataset.revision
    adjudication.settle(scope, disputed.pk, dog, None, {"A": "A", "B": "B"}, "Two roots")
    board = board_of(scope, "dog")
    judging.split(scope, seen(board), [key_of(board, "English")])
    undo_last(scope)
    assert disputed.cases.get().settled
    restore(scope, find_subject(scope, kind, board.forms[0].pk if kind == "word" else dog), before, None)
    assert not disputed.cases.get().settled
    undo_last(scope)
    assert disputed.cases.get().settled


def test_the_adjudicator_reads_the_rounds_comments_and_keeps_her_reason_through_a_conflict(scope, disputed, signed_in):
    (dog,) = concept_ids(scope, "dog")
    assert "All one root, I think" in signed_in.get(scope.url("compare", disputed.pk, dog)).text
    judge(scope, "dog", ROMANCE, accept=False)
    refused = signed_in.post(
        scope.url("settle", disputed.pk, dog), {"version": 0, "set-A": "A", "set-B": "B", "reason": "Two roots"}
    )
    assert (refused.status_code, refused.context["reason"]) == (409, "Two roots")
    assert refused.context["version"] == board_of(scope, "dog").sheet.version


def test_a_comment_of_a_closed_round_can_be_answered(scope, disputed, signed_in):
    hers = scope.in_layer(disputed.layers.get(owner__username="student").pk)
    (dog,) = concept_ids(scope, "dog")
    panel = signed_in.get(hers.url("concept-evidence", dog, row=board_of(hers, "dog").forms[0].pk)).text
    assert "Reply to student" in panel
    answer = {"about": hers.layer.comments.get().pk, "text": "No"}
    assert signed_in.post(hers.url("comment-add", dog), answer).status_code == 201
    assert hers.layer.owner.notices.filter(detail="No").exists()


def test_an_imported_concept_is_not_done_by_being_assigned(judged, student):
    def done():
        return next(person.assigned_done for person in progress_by_person(judged) if person.user == student.user)

    edit = workflow.assign(judged, concept_ids(judged, "dog", "hand"), [student.user.pk])
    assert (done(), edit.summary) == (
        0,
        "Assigned 2 concepts to student; opened 2 concepts, which nobody here has reviewed yet",
    )
    judging.accept(student, seen(board_of(student, "dog")))
    assert done() == 1
    restore(judged, find_subject(judged, "dataset"), 0, None)
    assert done() == 0


def test_a_mention_on_a_set_leads_to_that_set_and_any_answer_reaches_its_author(judged, student, client):
    board = board_of(judged, "hand")
    italian = board.row(key_of(board, "Italian"))
    asked = discussion.add_comment(judged, board.concept.pk, "@student?", set_id=italian.judgment.cognate_set_id)
    client.force_login(student.user)
    opened = client.get(f"/inbox/{student.user.notices.get().pk}/", follow=True)
    assert opened.context["word"] == italian.key
    assert opened.text.count(">@</span>") == 1
    discussion.add_comment(student, board.concept.pk, "On another word", form_id=board.forms[0].pk)
    reply = Api(student).post("comments/", concept=board.concept.pk, text="Yes", reply_to=asked.pk)
    assert (reply["set"], reply["reply_to"]) == (asked.cognate_set_id, asked.pk)
    assert [notice.detail for notice in judged.user.notices.order_by("pk")] == ["On another word", "Yes"]
    thread = discussion.in_threads(discussion.comments_on(judged, board.concept.pk))
    assert [comment.text for comment in thread] == ["@student?", "Yes", "On another word"]
