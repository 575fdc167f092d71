import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.detection.models import Run
from annotation.exchange.exports import export
from annotation.exchange.imports import start_import
from annotation.exchange.models import Upload
from annotation.jobs.attempt import run_job
from annotation.jobs.services import cancel_job
from annotation.wordlists.models import Dataset, Form, Layer
from annotation.wordlists.store import load_wordlist
from engine.formats import limits, read_bytes, to_bytes
from tests.annotation.exchange.files import finished, imported, uploaded
from tests.engine.formats.samples import cldf_files, essence, partition, random_wordlist, tables_in, zipped
from tests.needs import shared
from tests.site import make_user


def test_every_cell_of_a_cldf_dataset_comes_back_from_the_database(user):
    data = zipped(cldf_files())
    scope = imported(user, data)
    assert tables_in(export(scope, "cldf").content) == tables_in(data)
    assert not Upload.objects.exists()


def test_every_cell_of_a_published_dataset_comes_back_from_the_database(user):
    data = shared("cldf/liusinitic.zip").read_bytes()
    assert tables_in(export(imported(user, data), "cldf").content) == tables_in(data)


@pytest.mark.parametrize("format_name", ["cldf", "tsv", "xlsx"])
def test_an_export_imports_again_to_the_same_dataset(user, format_name):
    wordlist = random_wordlist(5)
    wordlist.proposals = []
    scope = imported(user, to_bytes(wordlist, "tsv"))
    assert essence(read_bytes(export(scope, format_name).content, "x").wordlist) == essence(wordlist)


def test_a_bad_file_fails_with_its_cause_and_leaves_nothing(user):
    _, job = start_import(uploaded(user, "Language,Concept,Form\nUp,,api\n"))
    assert (finished(job).state, job.error) == ("failed", "list.csv: Row 2 has the word “api”, but no concept.")
    assert not Dataset.objects.exists()
    assert not Upload.objects.exists()


def test_a_cancelled_import_leaves_nothing(user):
    _, job = start_import(uploaded(user, zipped(cldf_files())))
    cancel_job(job, user)
    assert (finished(job).state, Dataset.objects.count(), Upload.objects.count()) == ("cancelled", 0, 0)


def test_judgments_kept_aside_leave_the_team_unjudged(user):
    scope = imported(user, zipped(cldf_files()), aside=True)
    assert load_wordlist(scope.layer).judgments == []
    assert len(partition(load_wordlist(scope.layers.get(kind=Layer.Kind.IMPORTED)))) == 2
    assert read_bytes(export(scope, "cldf").content, "x").wordlist.judgments == []


def test_a_browser_upload_is_previewed_then_imported_and_detection_starts(signed_in):
    preview = signed_in.post("/uploads/", {"file": SimpleUploadedFile("a.csv", b"Concept,Up\nfire,<api>\n")}).url
    assert "&lt;api&gt;" in signed_in.get(preview).text
    assert not Dataset.objects.exists()
    signed_in.post(preview, {"import": "", "name": "Mine"})
    assert signed_in.post(preview, {"import": ""}).url == signed_in.get(preview).url == "/"
    run_job(Dataset.objects.get(name="Mine").jobs.get().pk)
    assert (Form.objects.count(), Run.objects.count()) == (1, 1)


def test_an_upload_is_private(client, user):
    client.force_login(make_user("stranger"))
    assert client.get(f"/uploads/{uploaded(user, 'Concept,Up').pk}/").status_code == 404


@pytest.mark.parametrize(("content", "cause"), [(b"%PDF-1.4", "This is a PDF"), (b"x" * 2000, "too large")])
def test_a_hopeless_upload_is_turned_back_at_once(signed_in, monkeypatch, content, cause):
    monkeypatch.setattr(limits, "FILE_BYTES", 1000)
    page = signed_in.post("/uploads/", {"file": SimpleUploadedFile("a.pdf", content)}, follow=True)
    assert cause in page.text
    assert not Upload.objects.exists()
