from datetime import timedelta

from django.db.models import F

from annotation.detection.models import Proposal, Run
from annotation.detection.runs import current_detection
from annotation.detection.storing import prune
from annotation.history.undo import undo_last
from annotation.jobs.models import Job
from annotation.review import judging
from annotation.review.models import Judgment
from annotation.review.presence import announce
from annotation.wordlists.store import load_wordlist
from annotation.wordlists.words import add_form
from engine.cognates.proposals import with_proposals
from engine.cognates.settings import Settings
from tests.site import board_of, finish_jobs, key_of, propose, seen, sets_on


def accept(scope, concept):
    judging.accept(scope, seen(board_of(scope, concept)))


def test_accepting_proposes_again_for_the_concepts_that_nobody_has_begun(scope):
    propose(scope)
    board = board_of(scope, "dog")
    judging.split(scope, seen(board), [key_of(board, "Dutch")])
    accept(scope, "hand")
    accept(scope, "two")
    judgments = load_wordlist(scope.layer).judgments
    finish_jobs()
    run = Run.objects.get(automatic=True)
    assert {proposal.concept.name for proposal in run.proposals.all()} == {"tooth", "water"}
    assert board_of(scope, "water").proposal.run == run
    assert load_wordlist(scope.layer).judgments == judgments


def test_a_method_that_does_not_learn_runs_again_only_for_new_words(scope):
    propose(scope, Settings(method="sca"))
    accept(scope, "hand")
    assert not Run.objects.filter(automatic=True).exists()
    board = board_of(scope, "hand")
    add_form(scope, board.forms[0].language_id, board.concept.pk, "hand")
    finish_jobs()
    (proposed,) = board_of(scope, "hand").group("A").unjudged
    assert proposed.form.text == "hand"


def test_a_run_for_comparison_leaves_the_review_its_proposals(scope):
    first = propose(scope)
    propose(scope, Settings(method="turchin", use_judgments=False))
    assert board_of(scope, "hand").proposal.run == first


def test_an_export_with_proposals_holds_the_sets_that_the_page_shows(scope):
    propose(scope)
    board = board_of(scope, "hand")
    judging.move(scope, seen(board), [key_of(board, "English")], "B")
    wordlist = with_proposals(load_wordlist(scope.layer), current_detection(scope.layer))
    forms = {form.id: form.language for form in wordlist.forms if form.concept == "hand"}
    exported = {}
    for one in wordlist.judgments + wordlist.proposals:
        if one.form in forms:
            exported.setdefault(one.cognate_set, set()).add(forms[one.form])
    assert set(map(frozenset, exported.values())) == set(map(frozenset, sets_on(board_of(scope, "hand")).values()))


def test_pruning_spares_proposals_that_are_current_accepted_or_on_a_screen(scope):
    first = propose(scope)
    accept(scope, "hand")
    finish_jobs()
    watched, accepted, forgotten = (board_of(scope, name) for name in ("dog", "two", "water"))
    announce(scope.user, watched.sheet, watched.proposal.pk)
    accept(scope, "two")
    finish_jobs()
    Job.objects.update(ended=F("ended") - timedelta(hours=1))
    prune(scope.layer)
    left = set(Proposal.objects.all())
    assert {watched.proposal, accepted.proposal, board_of(scope, "water").proposal, *first.proposals.all()} <= left
    assert forgotten.proposal not in left


def test_a_move_can_be_undone_after_the_proposal_that_it_left_was_pruned(scope):
    propose(scope)
    accept(scope, "hand")
    board = board_of(scope, "hand")
    judging.move(scope, seen(board), [key_of(board, "English")], "B")
    Judgment.objects.update(proposal=None)
    Run.objects.all().delete()
    undo_last(scope)
    assert "English" in sets_on(board_of(scope, "hand"))["A"]
    undo_last(scope)
    assert not Judgment.objects.exists()
