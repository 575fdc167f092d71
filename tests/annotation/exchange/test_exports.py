import pytest
from django.http import Http404

from annotation.errors import Conflict
from annotation.exchange.exports import EXPORT_FORMATS, export
from annotation.exchange.snapshots import take_snapshot
from annotation.wordlists.datasets import rename_dataset
from annotation.wordlists.words import add_form, correct_form, remove_form
from engine.cognates.settings import Settings
from engine.formats import read_bytes
from tests.annotation.exchange.files import imported
from tests.engine.formats.samples import assert_valid_cldf, cldf_files, zipped
from tests.site import propose


def test_proposals_are_exported_only_when_asked_for_and_stay_proposals(scope, tmp_path):
    propose(scope, Settings(method="turchin"))
    plain, filled = export(scope, "cldf"), export(scope, "cldf", proposals=True)
    assert (plain.name, filled.name) == ("small-judgments.zip", "small-with-proposals.zip")
    assert_valid_cldf(filled.content, tmp_path)
    assert read_bytes(plain.content, "x").wordlist.proposals == []
    for made in (filled, export(scope, "tsv", proposals=True)):
        again = read_bytes(made.content, "x").wordlist
        assert (len(again.proposals), again.judgments) == (30, [])


def test_a_snapshot_gives_the_same_files_after_any_change(user, tmp_path):
    scope = imported(user, zipped(cldf_files()))
    form = scope.dataset.forms.get(text="dala")
    add_form(scope, form.language_id, form.concept_id, "kupe")
    propose(scope, Settings(method="turchin"))
    choices = [(name, proposals) for name in EXPORT_FORMATS for proposals in (False, True) if name != "phylip"]
    before = [export(scope, name, proposals=proposals).content for name, proposals in choices]
    snapshot = take_snapshot(scope, "Submitted")
    remove_form(scope, form.pk, None)
    correct_form(scope, scope.dataset.forms.get(text="api").pk, None, text="apu")
    rename_dataset(scope, "Other")
    assert [
        export(scope, name, proposals=proposals, snapshot=snapshot).content for name, proposals in choices
    ] == before
    assert_valid_cldf(export(scope, "cldf").content, tmp_path)


def test_a_snapshot_has_a_name_of_its_own_and_belongs_to_its_layer(scope, judged):
    snapshot = take_snapshot(scope, "First")
    with pytest.raises(Conflict):
        take_snapshot(scope, " First ")
    with pytest.raises(Http404):
        export(judged, "tsv", snapshot=snapshot)


def test_a_datasets_name_stays_text_in_the_header(signed_in, judged):
    rename_dataset(judged, 'Võro "list"; x=../y')
    response = signed_in.get(judged.url("export", format="tsv"))
    assert response.headers["Content-Disposition"] == "attachment; filename*=utf-8''v%C3%B5ro-list-xy-judgments.tsv"
