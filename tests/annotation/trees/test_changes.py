"""When a tree or a curve is out of date."""

from importlib import import_module

import pytest
from django.apps import apps

from annotation.history.undo import undo_last
from annotation.review import judging
from annotation.review.marks import toggle_loan
from annotation.trees.models import Analysis
from annotation.wordlists.models import Language
from engine.cognates.settings import Settings
from tests import site

# What the first release stored for `small_wordlist`, unjudged or with a method of sounds alone.
FIRST_FINGERPRINTS = {
    "tooth": "f5dc2717fc3913e6",
    "hand": "7b9e9267802cd250",
    "dog": "d5f79309c488e6c5",
    "water": "7296e9b8a63d06fc",
    "two": "36bff30a146f5006",
}


@pytest.fixture
def scope(user):
    scope = site.make_dataset(user, site.small_wordlist())
    site.propose(scope, Settings("turchin"))
    return scope


@pytest.fixture
def state(api):
    def of(found):
        found = api.get(f"{'curves' if 'points' in found else 'trees'}/{found['id']}/")
        return found["out_of_date"], found["changed_concepts"]

    return of


def act(action, scope, concept, language):
    board = site.board_of(scope, concept)
    action(scope, site.seen(board), [site.key_of(board, language)])


def test_a_loan_mark_counts_in_the_chosen_concepts_and_not_once_it_is_undone(build, scope, state):
    tree, of_others = build(resamples=0), build(resamples=0, concepts=["hand", "two"])
    act(toggle_loan, scope, "dog", "Dutch")
    assert (state(tree), state(of_others)) == ((True, 1), (False, 0))
    undo_last(scope)
    assert state(tree) == (False, 0)


def test_other_proposals_outdate_what_took_the_earlier_ones_and_the_same_again_do_not(build, scope, state, signed_in):
    tree, curve = build(resamples=2), build("curves", method="nj-pmi")
    others = [build(resamples=0, **settings) for settings in ({"sets": "judged"}, {"detector": "edit"})]
    site.propose(scope, Settings("turchin"))
    site.propose(scope, Settings("edit", use_judgments=False))
    assert state(tree) == state(curve) == (False, 0)
    site.propose(scope, Settings("edit", threshold=0))
    assert [state(one) for one in (tree, curve, *others)] == [(True, 5), (True, 5), (False, 0), (False, 0)]
    assert signed_in.get(scope.url("trees")).text.count("out of date") == 1
    for page in (scope.url("tree", tree["id"]), scope.url("tree-comparison", others[0]["id"], reference=tree["id"])):
        assert "the proposals of 5 concepts have changed" in signed_in.get(page).text


def test_judgments_outdate_the_sets_on_a_pmi_tree_and_the_ranking_of_its_curve(build, scope, state, signed_in):
    tree, curve = build(method="nj-pmi", resamples=0), build("curves", method="nj-pmi")
    ignoring = build(resamples=0, sets="proposed", detector="edit")
    act(judging.split, scope, "hand", "Dutch")
    assert [state(one) for one in (tree, curve, ignoring)] == [(True, 1), (True, 1), (False, 0)]
    page = signed_in.get(scope.url("tree", tree["id"])).text
    assert "the judgments of 1 concept have changed" in page
    assert "only on those listed for its branches" in page


def test_a_curve_rests_on_the_subgroups_that_it_was_measured_against(build, state):
    Language.objects.update(group="Germanic")
    Language.objects.filter(name__in=["Italian", "Spanish"]).update(group="Romance")
    curve = build("curves", reference="subgroups")
    Language.objects.filter(group="Romance").update(group="Italic")
    assert state(curve) == (False, 0)
    Language.objects.filter(name="English").update(group="Italic")
    assert state(curve) == (True, 0)
    Language.objects.update(group="")
    assert state(curve) == (True, 0)


def test_a_snapshot_is_cited_only_while_it_holds_the_proposals_that_were_read(api, build, scope):
    snapshot = api.post("snapshots/", name="Submitted")["id"]
    assert build(resamples=0)["snapshot"] == snapshot
    site.propose(scope, Settings("edit"))
    assert (build(resamples=0)["snapshot"], build(resamples=0, sets="judged")["snapshot"]) == (None, snapshot)


def test_a_tree_of_the_first_release_says_what_it_can_tell_and_no_more(build, scope, state, signed_in):
    tree, of_sounds = build(resamples=0), build(method="nj-pmi", resamples=0)
    Analysis.objects.update(fingerprints=FIRST_FINGERPRINTS, proposals={})
    act(toggle_loan, scope, "dog", "Dutch")
    assert state(tree) == (True, 1)
    undo_last(scope)
    assert state(tree) == state(of_sounds) == (False, 0)
    site.propose(scope, Settings("edit"))
    assert (state(tree), state(of_sounds)) == ((None, 0), (False, 0))
    act(judging.split, scope, "hand", "Dutch")
    assert (state(tree), state(of_sounds)) == ((True, 1), (None, 0))
    assert "May be out of date" in signed_in.get(scope.url("tree", of_sounds["id"])).text


def test_the_migration_tells_a_chosen_snapshot_from_a_cited_one(api, build, scope):
    snapshot = api.post("snapshots/", name="Submitted")["id"]
    build(resamples=0)
    act(toggle_loan, scope, "dog", "Dutch")
    chosen = build(resamples=0, snapshot=snapshot)
    Analysis.objects.update(from_snapshot=False)
    import_module("annotation.trees.migrations.0002_what_was_read").find_chosen_snapshots(apps, None)
    assert Analysis.objects.get(from_snapshot=True).pk == chosen["id"]
