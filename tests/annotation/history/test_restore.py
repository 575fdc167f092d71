"""Restoring gives back exactly an earlier state, as a new edit."""

import random
from dataclasses import replace

import pytest
from django.core.exceptions import PermissionDenied

from annotation.access.models import Role
from annotation.detection.models import Proposal
from annotation.errors import Conflict
from annotation.history.editing import editing
from annotation.history.restore import restore
from annotation.history.subjects import find_subject
from annotation.history.undo import undo_last
from annotation.review import alignments, judging, marks
from annotation.review.models import CognateSet, Judgment, Sheet, Status
from annotation.wordlists import concepts, languages, words
from annotation.wordlists.models import Layer
from annotation.wordlists.ordering import language_order
from engine.errors import InputError
from tests import site
from tests.annotation.history.test_undo_property import random_edit, state

EDITS = 30


def change_the_lists(scope, chance):
    language = chance.choice(list(scope.dataset.languages.all()))
    order = chance.sample(sorted(language_order(scope.dataset)), scope.dataset.languages.count())
    spare = chance.choice([*scope.dataset.concepts.exclude(name__in=["hand", "dog", "two"]), None])
    name = f"name {chance.randrange(99)}"
    chance.choice(
        [
            lambda: languages.add_language(scope, name),
            lambda: languages.correct_language(scope, language.pk, None, name=name, group=name),
            lambda: languages.remove_language(scope, language.pk, None),
            lambda: languages.arrange_languages(scope, order),
            lambda: concepts.add_concept(scope, name),
            lambda: spare and concepts.correct_concept(scope, spare.pk, None, name=name),
            lambda: spare and concepts.remove_concept(scope, spare.pk, None),
        ]
    )()


def whole_state(scope):
    statuses = Sheet.objects.filter(concept__removed=False).order_by("pk").values_list("status", "reviewer")
    authors = Judgment.objects.order_by("pk").values_list("author", "proposal", "stale")
    return state(scope)[0], list(statuses), list(authors), list(language_order(scope.dataset))


def make_history(scope, chance, look, lists=True):
    """What `look` saw after each edit, by the edit's number."""
    states = {0: look()}
    for _ in range(EDITS):
        try:
            (change_the_lists if lists and chance.random() < 0.2 else random_edit)(scope, chance)
        except InputError:
            continue
        states[scope.dataset.revision] = look()
    assert len(states) > EDITS / 3
    return states


def proposed_dataset(user, seed):
    scope = site.make_dataset(user, site.small_wordlist(judged=seed % 2 > 0))
    site.propose(scope)
    return scope


def go_back(scope, subject, number):
    """Whether there was anything to restore."""
    try:
        restore(scope, subject, number, scope.dataset.revision)
    except InputError as error:
        assert "Nothing to restore" in str(error)
        return False
    return True


@pytest.mark.parametrize("seed", range(4))
def test_restoring_the_dataset_gives_back_any_earlier_state_and_undo_the_later_one(user, seed):
    scope, chance = proposed_dataset(user, seed), random.Random(seed)
    states = make_history(scope, chance, lambda: whole_state(scope))
    for number in [*chance.sample(sorted(states), 7), 0]:
        before = whole_state(scope)
        changed = go_back(scope, find_subject(scope, "dataset"), number)
        assert whole_state(scope) == states[number]
        if changed and chance.random() < 0.4:
            undo_last(scope)
            assert whole_state(scope) == before


def words_and_judgments(scope, keep):
    wordlist = state(scope)[0]
    forms = {form.id: form for form in wordlist.forms if keep(form)}
    return forms, [judgment for judgment in wordlist.judgments if judgment.form in forms]


@pytest.mark.parametrize(("seed", "kind"), [(4, "concept"), (5, "concept"), (6, "word"), (7, "word")])
def test_restoring_a_concept_or_a_word_gives_it_back_and_leaves_the_rest(user, seed, kind):
    scope, chance = proposed_dataset(user, seed), random.Random(seed)
    form = scope.dataset.forms.get(concept__name="dog", language__name="German")
    subject = find_subject(scope, kind, form.pk if kind == "word" else form.concept_id)

    def inside(one):
        return one.id == form.identifier if kind == "word" else one.concept == "dog"

    states = make_history(scope, chance, lambda: words_and_judgments(scope, inside), lists=False)
    rest = words_and_judgments(scope, lambda one: not inside(one))
    restored = 0
    for number in [0, *chance.sample(sorted(states), 6)]:
        restored += go_back(scope, subject, number)
        assert words_and_judgments(scope, inside) == states[number]
        assert words_and_judgments(scope, lambda one: not inside(one)) == rest
    assert restored


@pytest.mark.parametrize("seed", [9, 11])
def test_restoring_a_set_gives_back_its_members_and_description(user, seed):
    scope, chance = proposed_dataset(user, seed), random.Random(seed)
    hound = CognateSet.objects.get(identifier="5")

    def look():
        members = Judgment.all_objects.filter(cognate_set=hound, removed=False).order_by("pk")
        described = CognateSet.all_objects.filter(pk=hound.pk).values_list("removed", "proto_form", "note")
        return list(members.values_list("pk", "doubt", "note")), list(described)

    states = make_history(scope, chance, look, lists=False)
    assert len({str(one) for one in states.values()}) > 2
    for number in [0, *chance.sample(sorted(states), 6)]:
        go_back(scope, find_subject(scope, "set", hound.pk), number)
        assert look() == states[number]
        state(scope)


def doubt(scope, concept, language="German"):
    board = site.board_of(scope, concept)
    marks.toggle_doubt(scope, site.seen(board), [site.key_of(board, language)])
    return find_subject(scope, "concept", board.concept.pk)


def test_a_restore_is_refused_only_if_its_own_subject_has_changed_since_the_page_was_drawn(judged):
    dog = doubt(judged, "dog")
    drawn = judged.dataset.revision
    doubt(judged, "hand")
    with pytest.raises(Conflict, match="has been changed since"):
        restore(judged, find_subject(judged, "dataset"), 0, drawn)
    assert restore(judged, dog, 0, drawn).summary == "Restored “dog” as it was uploaded"

    drawn = judged.dataset.revision
    doubt(judged, "dog", "Dutch")
    with pytest.raises(Conflict, match="has been changed since"):
        restore(judged, dog, 1, drawn)
    assert Judgment.objects.filter(doubt=True).count() == 2


def test_an_annotator_restores_their_own_work_but_not_that_of_others(judged):
    annotator = site.add_member(judged, "annotator", Role.ANNOTATOR)
    theirs, own = doubt(judged, "dog"), doubt(annotator, "hand")
    restore(annotator, own, 0, None)
    with pytest.raises(PermissionDenied):
        restore(annotator, theirs, 0, None)


@pytest.mark.parametrize(("role", "status"), [(Role.ANNOTATOR, Status.REVIEWED), (Role.CURATOR, Status.APPROVED)])
def test_only_a_curator_brings_an_approval_back(judged, role, status):
    Sheet.objects.update(status=Status.APPROVED)
    member = site.add_member(judged, "member", role)
    dog = doubt(member, "dog")
    restore(member, dog, 0, None)
    assert Sheet.objects.get(concept=dog.pk).status == status


def test_a_restore_leaves_other_layers_alone_but_for_slices_that_follow_their_sounds(judged):
    form = judged.dataset.forms.get(text="hʊnt")
    words.correct_form(judged, form.pk, None, segments=["ə", "+", "h", "ʊ", "n", "t"])
    other = replace(judged, layer=Layer.objects.create(dataset=judged.dataset, kind=Layer.Kind.IMPORTED))
    with editing(other, "import") as draft:
        (root,) = draft.create([CognateSet(layer=other.layer)])
        (sliced,) = draft.create([Judgment(layer=other.layer, form=form, cognate_set=root, span="2 3 4 5")])

    restore(judged, find_subject(judged, "dataset"), 0, None)
    sliced.refresh_from_db()
    assert (sliced.removed, sliced.span, sliced.stale) == (False, "0 1 2 3", False)


def test_a_sets_alignment_comes_back_stale_if_its_word_has_been_corrected_since(judged):
    board = site.board_of(judged, "dog")
    german = board.row(site.key_of(board, "German"))
    alignments.keep_alignment(judged, site.seen(board), [german.key])
    alignments.realign(judged, site.seen(site.board_of(judged, "dog")), board.group_of[german].letter)
    words.correct_form(judged, german.form.pk, None, text="hunde")

    restore(judged, find_subject(judged, "set", german.judgment.cognate_set_id), 1, None)
    judgment = Judgment.objects.get(form=german.form)
    assert (judgment.form.text, judgment.alignment[:7], judgment.stale) == ("hunde", "h ʊ n t", True)


def test_a_judgment_comes_back_though_the_proposal_that_it_accepted_is_gone(scope):
    site.propose(scope)
    judging.accept(scope, site.seen(site.board_of(scope, "hand")))
    accepted, board = scope.dataset.revision, site.board_of(scope, "hand")
    judging.split(scope, site.seen(board), list(board.rows), singly=True)
    Proposal.objects.filter(concept=board.concept).delete()

    restore(scope, find_subject(scope, "concept", board.concept.pk), accepted, None)
    assert sorted(site.sets_on(site.board_of(scope, "hand")).values()) == sorted(site.sets_on(board).values())
