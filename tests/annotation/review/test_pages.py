from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.review import judging
from annotation.review.correspondences import explain_pair
from annotation.review.models import Judgment
from engine.wordlist import Language
from tests import site


def widened(times):
    wordlist = site.small_wordlist()
    wordlist.languages = [
        Language(f"{one.id}{n}", f"{one.name}{n}") for n in range(times) for one in wordlist.languages
    ]
    wordlist.forms = [
        replace(form, id=f"{form.id}-{n}", language=f"{form.language}{n}")
        for n in range(times)
        for form in wordlist.forms
    ]
    return wordlist


def posted(board, action, **fields):
    state = {"version": board.sheet.version, "proposal": board.proposal.pk, "view": "words", "key": action}
    return state | {"action": action, "rows": next(iter(board.rows))} | fields


def test_the_queries_of_a_page_and_of_an_edit_do_not_grow_with_the_words(signed_in, user):
    def count_queries(times):
        scope = site.make_dataset(user, widened(times))
        site.propose(scope)
        board = site.board_of(scope, "hand")
        with CaptureQueriesContext(connection) as queries:
            answers = [
                signed_in.get(scope.url("concept", board.concept.pk)),
                signed_in.post(scope.url("concept-act", board.concept.pk), posted(board, "accept")),
                signed_in.get(scope.url("concept-evidence", board.concept.pk, row=next(iter(board.rows)))),
                signed_in.get(scope.url("dataset")),
            ]
        assert [answer.status_code for answer in answers] == [200] * 4
        return len(queries)

    assert count_queries(8) == count_queries(2)


@pytest.mark.parametrize(
    "fields", [{"action": "dance"}, {"version": "new"}, {"rows": "0"}, {"target": "Q"}, {"source": "\0"}, {"view": "x"}]
)
def test_a_malformed_action_gets_a_reason_and_changes_nothing(signed_in, scope, fields):
    site.propose(scope)
    board = site.board_of(scope, "hand")
    data = posted(board, "move", target="A") | fields
    answer = signed_in.post(scope.url("concept-act", board.concept.pk), data, headers={"HX-Request": "true"})
    assert (answer.status_code, answer["Content-Type"]) == (400, "text/plain; charset=utf-8")
    assert not Judgment.objects.exists()


def test_the_certain_concepts_are_accepted_as_listed(signed_in, scope):
    site.propose(scope)
    entries = signed_in.get(scope.url("accept-certain", certainty=1)).context["entries"]
    assert len(entries) == 5
    assert not signed_in.get(scope.url("accept-certain", certainty=100)).context["entries"]
    ticked = [f"{entry.concept_id}:{entry.version}:{entry.proposal_id}:0" for entry in entries[:2]]
    signed_in.post(scope.url("accept-certain"), {"concept": ticked})
    assert Judgment.objects.filter(in_bulk=True).count() == 12
    assert signed_in.post(scope.url("accept-certain"), {"concept": ticked}).status_code == 409


def test_the_evidence_counts_judged_and_proposed_concepts(scope):
    site.propose(scope)
    judging.accept(scope, site.seen(site.board_of(scope, "two")))
    board = site.board_of(scope, "tooth")
    dutch, swedish = (board.row(site.key_of(board, name)) for name in ("Dutch", "Swedish"))
    first = explain_pair(board, dutch, swedish)[0]
    assert (first.left, first.right) == ("t", "t")
    assert [(one.left.concept, one.is_judged) for one in first.examples] == [("two", True), ("water", False)]


def test_an_asjp_word_without_segments_is_cut_as_the_detector_cuts_it(user):
    wordlist = replace(site.small_wordlist(), transcription="asjp")
    wordlist.forms[0] = replace(wordlist.forms[0], text="tw~u8", segments=())
    board = site.board_of(site.make_dataset(user, wordlist), "tooth")
    assert board.row(site.key_of(board, "English")).segments == ("tw~", "u", "8")
