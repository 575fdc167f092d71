import pytest
from django.core.exceptions import PermissionDenied

from annotation.access.models import Role
from annotation.review import judging
from annotation.teams import members, rounds
from annotation.teams.discussion import add_comment, comments_on, remove_comment
from annotation.teams.notices import notices_for
from engine.errors import InputError
from tests.site import add_member, board_of, make_user, seen
from tests.team import GERMANIC, ROMANCE, blind_round, concept_ids, judge


def inbox(scope):
    return [notice.summary for notice in notices_for(scope.user)]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("@ann, look", True),
        ("Ask @Ann.", True),
        ("(@ann)", True),
        ("@annika knows", False),
        ("mail bo@ann", False),
        ("ann knows", False),
    ],
)
def test_a_mention_reaches_the_inbox(scope, ann, text, told):
    add_comment(scope, *concept_ids(scope, "dog"), text)
    assert inbox(ann) == ["mentioned you on “dog”"] * told


def test_a_stranger_is_told_nothing_and_neither_is_a_former_member(scope, ann):
    stranger = make_user("stranger")
    add_comment(scope, *concept_ids(scope, "dog"), "@stranger @ann")
    members.remove_member(scope, ann.user.pk)
    assert not notices_for(stranger)
    assert not inbox(ann)


def test_a_reply_reaches_those_who_commented_on_the_same_word(scope, ann, bo):
    board = board_of(scope, "dog")
    first, second = board.forms[:2]
    add_comment(ann, board.concept.pk, "Odd", form_id=first.pk)
    add_comment(bo, board.concept.pk, "Fine", form_id=second.pk)
    add_comment(scope, board.concept.pk, "Why?", form_id=first.pk)
    assert (inbox(ann), inbox(bo)) == (["replied on English dɒɡ in “dog”"], [])


def test_a_comment_on_a_set_shows_under_each_of_its_concepts(scope):
    judge(scope, "hand", GERMANIC, ROMANCE)
    judge(scope, "dog", "English", accept=False)
    shared = board_of(scope, "hand").group("A").cognate_set
    comment = add_comment(scope, *concept_ids(scope, "hand"), "One root?", set_id=shared.pk)
    with pytest.raises(InputError, match="no such set"):
        add_comment(scope, *concept_ids(scope, "dog"), "Not here", set_id=shared.pk)
    judging.join_set(scope, seen(board_of(scope, "dog")), "A", shared.pk)
    assert list(comments_on(scope, *concept_ids(scope, "dog"))) == [comment]


def test_a_mention_in_a_blind_round_waits_until_it_closes(scope, ann, bo):
    round_, blind_ann, _ = blind_round(scope, [ann, bo], "dog")
    add_comment(blind_ann, *concept_ids(scope, "dog"), "@bo see this later")
    assert "mentioned you on “dog”" not in inbox(bo)
    rounds.close_round(scope, round_.pk)
    assert "mentioned you on “dog”" in inbox(bo)


def test_its_author_or_a_curator_deletes_a_comment_with_its_notices(scope, ann, bo):
    comment = add_comment(ann, *concept_ids(scope, "dog"), "@bo oops")
    with pytest.raises(PermissionDenied):
        remove_comment(bo, comment.pk)
    remove_comment(add_member(scope, "curator", Role.CURATOR), comment.pk)
    assert not inbox(bo)


def test_a_comment_stays_text_and_opening_its_notice_marks_it_read(scope, ann, signed_in):
    add_comment(ann, *concept_ids(scope, "dog"), "@owner <script>alert(1)</script>")
    for url in ("/inbox/", scope.url("discussion"), scope.url("concept-thread", *concept_ids(scope, "dog"))):
        assert "&lt;script&gt;alert" in signed_in.get(url).text
    notice = notices_for(scope.user).get()
    assert signed_in.get(f"/inbox/{notice.pk}/").url == scope.url(
        "concept", *concept_ids(scope, "dog"), comment=notice.comment_id
    )
    assert notices_for(scope.user).get().read
