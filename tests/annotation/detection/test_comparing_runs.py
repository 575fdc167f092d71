import pytest
from django.core.exceptions import PermissionDenied

from annotation.access.models import Role
from annotation.access.scope import open_scope
from annotation.detection import evaluations, regrouping
from annotation.detection.models import Run
from annotation.review.judging import accept
from annotation.review.models import Judgment
from engine.cognates.registry import METHODS
from engine.cognates.settings import Settings
from tests import site

BLIND = Settings("sca", use_judgments=False)


def reopened(scope):
    return open_scope(scope.user, scope.dataset.pk)


def finished(run):
    site.finish_jobs()
    return Run.objects.get(pk=run.pk)


def test_the_form_starts_a_run_that_is_scored_and_listed(signed_in, judged):
    form = {"method": "edit", "partition": "mcl", "threshold": "0.5", "purpose": "comparison"}
    assert signed_in.post(judged.url("new-run"), form).status_code == 302
    run = finished(Run.objects.get())
    assert run.settings == Settings("edit", "mcl", 0.5, use_judgments=False)
    assert run.evaluation.comparison["words"] == 30
    page = signed_in.get(judged.url("runs")).text
    assert f"{run.evaluation.comparison['scores']['f']:.3f}" in page
    assert "F against the threshold" in page


def test_a_bad_threshold_is_explained_and_starts_nothing(signed_in, judged):
    answer = signed_in.post(judged.url("new-run"), {"method": "sca", "threshold": "55", "purpose": "review"})
    assert "less than or equal to 1" in answer.text
    assert not Run.objects.exists()
    assert signed_in.get(judged.url("run-preview", site.propose(judged, BLIND).pk, threshold="x")).status_code == 400


def test_comparing_all_methods_scores_each_and_leaves_the_review_alone(signed_in, judged):
    signed_in.post(judged.url("compare-methods"))
    site.finish_jobs()
    runs = list(evaluations.listed_runs(judged.layer))
    assert [run.parameters["method"] for run in runs] == list(METHODS)
    assert all(run.evaluation.comparison["concepts"] == 5 for run in runs)
    assert all(signed_in.get(judged.url("run", run.pk)).status_code == 200 for run in runs)
    assert site.board_of(judged, "dog").proposal is None


def test_a_run_for_the_review_is_scored_only_on_concepts_judged_after_it(scope):
    before = site.propose(scope, Settings("sca"))
    accept(scope, site.seen(site.board_of(scope, "hand")))
    between = site.propose(reopened(scope), Settings("sca"))
    accept(scope, site.seen(site.board_of(scope, "dog")))
    after = finished(regrouping.start_regrouping(reopened(scope), between, 0.3, for_review=True))
    accept(scope, site.seen(site.board_of(scope, "two")))
    evaluations.start_evaluation(scope)
    assert [finished(run).evaluation.comparison["concepts"] for run in (before, between, after)] == [3, 2, 1]
    assert not evaluations.outdated_runs(reopened(scope).layer).exists()


def test_a_preview_regroups_without_storing_and_marks_misplaced_words(signed_in, judged):
    run = site.propose(judged, BLIND)
    assert regrouping.preview(judged, run).scores.f == run.evaluation.comparison["scores"]["f"]
    assert regrouping.preview(judged, run, 1.0).sets == 5 < regrouping.preview(judged, run, 0.1).sets
    hand = judged.dataset.concepts.get(name="hand")
    assert signed_in.get(judged.url("run-preview", run.pk, threshold=1, concept=hand.pk)).text.count("misplaced") == 2
    assert Run.objects.count() == 1


def test_a_kept_threshold_reaches_the_review_and_changes_no_judgment(signed_in, scope):
    run = site.propose(scope, Settings("sca", threshold=0.01))
    accept(scope, site.seen(site.board_of(scope, "hand")))
    judgments, hand = list(Judgment.objects.values()), site.sets_on(site.board_of(scope, "hand"))
    signed_in.post(scope.url("regroup-run", run.pk), {"threshold": "1", "review": ""})
    site.finish_jobs()
    assert len(site.board_of(scope, "dog").groups) == 1
    assert site.sets_on(site.board_of(scope, "hand")) == hand
    assert list(Judgment.objects.values()) == judgments


def test_only_runs_for_comparison_are_removed_and_only_by_their_owner_or_a_curator(judged):
    blind, proposing = site.propose(judged, BLIND), site.propose(judged, Settings("sca"))
    for scope, run in ((judged, proposing), (site.add_member(judged, "other", Role.ANNOTATOR), blind)):
        with pytest.raises(PermissionDenied):
            regrouping.remove_run(scope, run)
    regrouping.remove_run(judged, blind)
    assert list(Run.objects.all()) == [proposing]
