from dataclasses import replace

import pytest
from django.core.exceptions import PermissionDenied
from hypothesis import given
from hypothesis import strategies as st

from annotation.access.models import Role
from annotation.errors import Conflict
from annotation.history.undo import redo_last, undo_last
from annotation.review import judging, marks
from annotation.teams import rounds
from annotation.teams.adjudication import compare_concept, open_disagreements, settle, take_over_agreement
from annotation.teams.agreement import agreement_of
from annotation.teams.comparison import Opinion, Vote, compare
from engine.errors import InputError
from tests.site import add_member, board_of, finish_jobs, key_of, make_dataset, seen, small_wordlist
from tests.team import GERMANIC, ROMANCE, blind_round, concept_ids, judge, sets_of

HOUND = "German Dutch Swedish"


@pytest.fixture
def pilot(scope, ann, bo):
    """Ann and Bo agree on "hand", and differ on whether the Italian dog is a hound."""
    round_, ann, bo = blind_round(scope, [ann, bo], "hand", "dog", "two")
    for person in (ann, bo):
        judge(person, "hand", GERMANIC, ROMANCE)
    judge(ann, "dog", "English", f"{HOUND} Italian", "Spanish")
    judge(bo, "dog", "English", HOUND, "Italian", "Spanish")
    return round_, ann, bo


def side_with(scope, round_, concept, person, **options):
    (concept_id,) = concept_ids(scope, concept)
    view = compare_concept(scope, round_, concept_id).letters_in(person)
    choices = {block.letter: letter for block, letter in view.items()}
    return settle(scope, round_.pk, concept_id, board_of(scope, concept).sheet.version, choices, "Grimm", **options)


def disagreements(scope):
    return [case.concept.name for case in open_disagreements(scope)]


def test_a_round_needs_two_people_who_may_judge(scope, ann):
    viewer = add_member(scope, "viewer", Role.VIEWER)
    for people in ([ann], [ann, ann], [ann, viewer]):
        with pytest.raises(InputError):
            blind_round(scope, people, "dog")


def test_nothing_is_compared_while_the_round_is_open(scope, pilot):
    round_, ann, _ = pilot
    for refused in (
        lambda: agreement_of(round_),
        lambda: compare_concept(scope, round_, *concept_ids(scope, "dog")),
        lambda: take_over_agreement(scope, round_.pk),
    ):
        with pytest.raises(Conflict):
            refused()
    assert [(one.layer_id, one.done) for one in rounds.participants(scope, round_)] == [(None, 2), (None, 2)]
    assert [(one.layer_id, one.done) for one in rounds.participants(ann, round_)] == [(ann.layer.pk, 2), (None, None)]


def test_closing_freezes_the_layers_and_takes_the_agreement_over(scope, pilot):
    round_, ann, _ = pilot
    rounds.close_round(scope, round_.pk)
    assert sets_of(scope, "hand") == {GERMANIC, ROMANCE}
    assert sets_of(scope, "dog") == {"English", "Spanish"}
    assert [board_of(scope, name).sheet.status for name in ("hand", "dog")] == ["reviewed", "open"]
    assert disagreements(scope) == ["dog"]
    with pytest.raises(PermissionDenied):
        judge(ann, "two", GERMANIC)
    with pytest.raises(Conflict):
        rounds.close_round(scope, round_.pk)


def test_the_page_closes_a_round_by_a_job_that_leads_back_to_it(scope, pilot, signed_in):
    job_page = signed_in.post(scope.url("round-close", pilot[0].pk), {"take_over": "on"}).url
    finish_jobs()
    assert signed_in.get(job_page).url == scope.url("round", pilot[0].pk)
    assert (sets_of(scope, "hand"), disagreements(scope)) == ({GERMANIC, ROMANCE}, ["dog"])


def test_agreement_is_measured_for_the_round_each_pair_and_each_concept(scope, ann, bo):
    round_, *people = blind_round(scope, [ann, bo, scope], "hand", "dog")
    for person in people:
        judge(person, "hand", GERMANIC, ROMANCE)
    judge(people[0], "dog", "English", f"{HOUND} Italian", "Spanish")
    judge(people[1], "dog", "English", HOUND, "Italian", "Spanish")
    measured = agreement_of(rounds.close_round(scope, round_.pk))
    # Of the 15 pairs of dogs, both join 3, and Ann 3 more. Of the hands, both join 7.
    assert measured.get(concept__name="dog", first=ann.user).kappa == pytest.approx(6 / 11)
    pair = measured.get(concept=None, first=ann.user, second=bo.user)
    assert (pair.words, pair.kappa) == (12, pytest.approx(34 / 43))
    assert pair.b_cubed == pytest.approx(2 * (10.5 / 12) / (1 + 10.5 / 12))
    assert measured.get(concept=None, first=None).kappa == pytest.approx((34 / 43 + 1 + 1) / 3)


def test_a_decision_is_logged_with_its_reason_and_follows_undo_and_redo(scope, pilot):
    round_ = rounds.close_round(scope, pilot[0].pk)
    case = side_with(scope, round_, "dog", 0)
    assert sets_of(scope, "dog") == {"English", f"{HOUND} Italian", "Spanish"}
    assert case.edit.summary == "Adjudicated “dog”: Grimm"
    assert (board_of(scope, "dog").sheet.status, disagreements(scope)) == ("reviewed", [])
    undo_last(scope)
    assert (sets_of(scope, "dog"), disagreements(scope)) == ({"English", "Spanish"}, ["dog"])
    redo_last(scope)
    assert disagreements(scope) == []


def test_a_decision_needs_every_choice_a_reason_and_the_version_seen(scope, pilot):
    round_ = rounds.close_round(scope, pilot[0].pk)
    sheet = board_of(scope, "dog").sheet
    with pytest.raises(InputError, match="row B"):
        settle(scope, round_.pk, sheet.concept_id, sheet.version, {"A": "A"}, "Grimm")
    with pytest.raises(InputError, match="reason"):
        settle(scope, round_.pk, sheet.concept_id, sheet.version, {"A": "A", "B": "A"}, "")
    judge(scope, "dog", "Italian", accept=False)
    with pytest.raises(Conflict):
        settle(scope, round_.pk, sheet.concept_id, sheet.version, {"A": "A", "B": "A"}, "Grimm")


def test_agreement_never_overwrites_the_team_but_a_decision_does(scope, pilot):
    judge(scope, "hand", "English", "German Dutch Swedish", ROMANCE)
    marks.describe_set(scope, seen(board_of(scope, "hand")), "A", proto_form="*handuz", note="", sources=[])
    larger = board_of(scope, "hand").group("B").cognate_set
    round_ = rounds.close_round(scope, pilot[0].pk)
    assert "English" in sets_of(scope, "hand")
    assert disagreements(scope) == ["hand", "dog"]
    side_with(scope, round_, "hand", 0)
    assert sets_of(scope, "hand") == {GERMANIC, ROMANCE}
    larger.refresh_from_db()
    assert (larger.judgments.count(), larger.proto_form) == (4, "")
    assert not scope.layer.sets.get(proto_form="*handuz").judgments.exists()


def test_one_persons_word_is_not_agreement(scope, pilot):
    round_, ann, _ = pilot
    judge(ann, "two", f"{GERMANIC} {ROMANCE}")
    rounds.close_round(scope, round_.pk)
    assert sets_of(scope, "two") == set()
    assert "two" in disagreements(scope)


def test_doubts_notes_second_sets_and_loans_come_along(scope, pilot):
    round_, ann, bo = pilot
    english, italian, spanish = (key_of(board_of(ann, "hand"), name) for name in ("English", "Italian", "Spanish"))
    marks.toggle_doubt(ann, seen(board_of(ann, "hand")), [english])
    marks.describe_set(ann, seen(board_of(ann, "hand")), "B", proto_form="manus", note="", sources=[])
    marks.annotate_word(bo, seen(board_of(bo, "hand")), italian, note="Odd", sources=[], loan=True, loan_source="Latin")
    for person in (ann, bo):
        marks.toggle_loan(person, seen(board_of(person, "hand")), [spanish])
        judging.also_put(person, seen(board_of(person, "hand")), [english], "B")
    round_ = rounds.close_round(scope, round_.pk)
    judgments = scope.layer.judgments
    assert sets_of(scope, "hand") == {GERMANIC, f"English {ROMANCE}"}
    assert judgments.get(doubt=True).form_id == int(english)
    assert judgments.get(note="Odd").cognate_set.proto_form == "manus"
    assert list(board_of(scope, "hand").loans) == [int(spanish)]
    assert "hand" in disagreements(scope)
    side_with(scope, round_, "hand", 1, loans=[int(italian)])
    assert board_of(scope, "hand").loans[int(italian)].source == "Latin"


def test_morphemes_are_compared_and_settled_as_words_are(user):
    wordlist = small_wordlist()
    wordlist.forms = [replace(form, segments=(*form.segments, "+", "a")) for form in wordlist.forms[:2]]
    scope = make_dataset(user, wordlist)
    round_, *people = blind_round(scope, [add_member(scope, "ann", Role.ANNOTATOR), scope], "tooth")
    for person, singly in zip(people, (False, True), strict=True):
        first_root, first_suffix, second_root, second_suffix = board_of(person, "tooth", True).rows
        judging.split(person, seen(board_of(person, "tooth", True)), [first_root, second_root])
        judging.split(person, seen(board_of(person, "tooth", True)), [first_suffix, second_suffix], singly=singly)
    round_ = rounds.close_round(scope, round_.pk)
    assert agreement_of(round_).get(concept=None, first=None).words == 4
    side_with(scope, round_, "tooth", 0)
    groups = board_of(scope, "tooth", True).groups
    assert [[row.spelling for row in group.rows] for group in groups] == [["tuːθ", "tsaːn"], ["a", "a"]]


@given(st.lists(st.tuples(*[st.integers(0, 4)] * 3), min_size=1, max_size=12))
def test_siding_with_one_person_throughout_gives_that_persons_sets(labels):
    def partition(groups):
        return {frozenset(item for item in groups if groups[item] == name) for name in groups.values()}

    people = [
        Opinion({(form, ""): Vote(0, label, False, "", []) for form, label in enumerate(column)})
        for column in zip(*labels, strict=True)
    ]
    comparison = compare(people, Opinion())
    for column, opinion in enumerate(people):
        view = comparison.letters_in(column)
        outcome = {item: view.get(block, block.letter) for block in comparison.blocks for item in block.items}
        assert partition(outcome) == partition({item: vote.set_id for item, vote in opinion.votes.items()})
    assert all(len(dispute) > 1 for dispute in comparison.disputes)
