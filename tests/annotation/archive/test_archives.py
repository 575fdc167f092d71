import zlib
from base64 import b64encode

import orjson
import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotation.access.models import Role
from annotation.access.scope import open_scope, visible_datasets
from annotation.accounts.models import User
from annotation.archive.packing import pack_dataset
from annotation.archive.services import import_archive
from annotation.archive.tables import LEFT_BEHIND, MANIFEST, TABLES
from annotation.exchange.exports import export
from annotation.exchange.models import Upload
from annotation.history.selectors import edits_of
from annotation.history.undo import undo_edit
from annotation.jobs.models import Job, State
from annotation.review.models import Judgment
from annotation.teams.rounds import open_round
from annotation.wordlists.models import Dataset, Form
from annotation.wordlists.store import load_wordlist
from engine.errors import InputError
from engine.formats.archive import Archive, pack
from tests.api import Api
from tests.project import make_project, portrait
from tests.site import add_member, board_of, finish_jobs, make_user, small_wordlist


@pytest.fixture
def project(user):
    return make_project(user)


def upload(client, content, own_name=""):
    response = client.post("/archives/", {"file": SimpleUploadedFile("moved.zip", content), "own_name": own_name})
    finish_jobs()
    return response


def altered(content, table, column, value):
    """With one cell of a table's last row changed."""
    files = Archive(content).all_files()
    stored = orjson.loads(files[f"tables/{table}.json"])
    stored["rows"][-1][stored["columns"].index(column)] = value
    return pack(files | {f"tables/{table}.json": orjson.dumps(stored)})


def judged_sets(scope, concept):
    return {group.letter: len(group.rows) - len(group.unjudged) for group in board_of(scope, concept).groups}


def test_every_table_that_depends_on_a_dataset_is_archived_or_knowingly_left_behind():
    reached, models = {Dataset}, apps.get_models(include_auto_created=True)
    while more := {m for m in models if any(f.related_model in reached for f in m._meta.concrete_fields)} - reached:
        reached |= more
    decided = LEFT_BEHIND | {table.model._meta.label for table in TABLES}
    assert {model._meta.label for model in reached - {Dataset}} == decided


def test_a_project_arrives_whole_through_the_page(project, signed_in):
    content = signed_in.get(project.url("archive-download")).getvalue()
    upload(signed_in, content, "owner")
    moved = open_scope(project.user, visible_datasets(project.user).latest("pk").pk)
    assert moved.dataset != project.dataset
    assert portrait(moved) == portrait(project)
    assert export(moved, "cldf").content == export(project, "cldf").content
    assert judged_sets(moved, "dog") == judged_sets(project, "dog")
    assert board_of(moved, "two").proposal is not None
    assert not Upload.objects.exists()


def test_a_mistyped_name_is_refused_and_no_stand_in_can_be_enabled(project, signed_in):
    content = pack_dataset(project.dataset)
    upload(signed_in, content, "onwer")
    assert Job.objects.latest("pk").error == "The archive has no “onwer”. Its people are: owner, owner-colleague."
    upload(signed_in, content, "owner")
    User.objects.filter(username="owner").update(is_superuser=True)
    stand_in = User.objects.get(username__contains="archive")
    assert signed_in.post(reverse("account-active", args=[stand_in.pk]), {"active": "yes"}).status_code == 404


def test_the_whole_history_can_be_undone_after_the_move_and_only_in_the_new_dataset(project):
    before = portrait(project)
    moved = import_archive(make_user("heir"), pack_dataset(project.dataset), {})
    for edit in list(edits_of(moved).filter(reverts=None, reverted_by=None)):
        undo_edit(moved, edit)
    wordlist = load_wordlist(moved.layer)
    assert not wordlist.judgments
    assert [form.text for form in wordlist.forms] == [form.text for form in small_wordlist().forms]
    assert portrait(project) == before


def test_a_name_in_an_archive_reaches_no_account_of_the_site(project, client):
    stranger = make_user("stranger")
    client.force_login(stranger)
    upload(client, pack_dataset(project.dataset))
    dataset = visible_datasets(stranger).get()
    authors = User.objects.filter(pk__in=dataset.edits.values("author"))
    assert {one.username for one in authors} == {f"owner{x} (archive {dataset.pk})" for x in ("", "-colleague")}
    assert not any(one.is_active or one.has_usable_password() for one in authors)
    assert [one.user for one in dataset.memberships.all()] == [stranger]


def test_an_administrator_may_credit_work_to_accounts(project):
    heir, second = make_user("heir"), make_user("second")
    moved = import_archive(heir, pack_dataset(project.dataset), {"owner": heir, "owner-colleague": second})
    assert {edit.author for edit in moved.dataset.edits.all()} == {heir, second}


def test_an_altered_archive_is_refused_and_leaves_nothing(project, judged):
    content = pack_dataset(project.dataset)
    form, judgment = Form.objects.filter(dataset=judged.dataset).first(), judged.layer.judgments.first()
    own = Judgment.objects.filter(layer=project.layer).first()

    def change(table, pk, **before):
        return [{"table": table, "id": pk, "before": before, "after": {}}]

    alterations = [
        ("judgments", "form_id", form.pk),
        ("judgments", "layer_id", judged.layer.pk),
        ("comments", "author_id", make_user("bystander").pk),
        ("edits", "changes", change("judgment", judgment.pk, removed=True)),
        ("edits", "changes", change("judgment", own.pk, cognate_set_id=judgment.cognate_set_id)),
        ("edits", "changes", change("judgment", own.pk, id=judgment.pk)),
        ("edits", "changes", change("user", project.user.pk, is_superuser=True)),
        ("edits", "number", 999),
        ("layers", "sealed", True),
        ("layers", "kind", "team"),
        ("forms", "text", "a" * 100_000),
        ("forms", "text", "a\0"),
        ("forms", "sources", "no list"),
        ("forms", "identifier", "1"),
        ("judgments", "span", "one"),
        ("sheets", "status", "unheard of"),
        ("comments", "created", "yesterday"),
        ("snapshots", "content", b64encode(zlib.compress(b"[]")).decode()),
    ]
    counts = Dataset.objects.count(), User.objects.count()
    for alteration in alterations:
        with pytest.raises(InputError, match=r"damaged|too long"):
            import_archive(project.user, altered(content, *alteration), {})
    assert (Dataset.objects.count(), User.objects.count()) == counts


def test_a_job_that_refuses_an_archive_says_why_and_removes_its_dataset(scope, signed_in):
    upload(signed_in, pack(Archive(pack_dataset(scope.dataset)).all_files() | {MANIFEST: b'{"format": 99}'}))
    job = Job.objects.get()
    assert (job.state, "newer cognateweb" in job.error) == (State.FAILED, True)
    assert list(Dataset.objects.all()) == [scope.dataset]


def test_another_kind_of_file_is_refused_at_once(signed_in):
    response = upload(signed_in, b"ID\tDOCULECT\n")
    assert "not a dataset archive" in response.text
    assert not (Dataset.objects.exists() or Upload.objects.exists())


def test_there_is_no_archive_while_a_round_is_open_nor_for_an_annotator(scope):
    colleague = add_member(scope, "colleague", Role.ANNOTATOR)
    Api(colleague).get("archive/", status=403)
    started = Api(colleague).post("/archives/", file=SimpleUploadedFile("a.zip", Api(scope).get("archive/")))
    assert visible_datasets(colleague.user).filter(pk=started["id"]).exists()
    people = [scope.user.pk, colleague.user.pk]
    open_round(scope, "Blind", [board_of(scope, "dog").concept.pk], people, with_proposals=False)
    assert "Close the blind round" in Api(scope).get("archive/", status=409)["detail"]


def test_an_archive_keeps_which_judgments_accepted_which_proposal(project):
    def accepted(scope):
        judgments = Judgment.all_objects.filter(layer__dataset=scope.dataset).order_by("pk")
        return [
            one.proposal and (one.proposal.run.settings, one.proposal.items, bytes(one.proposal.probabilities))
            for one in judgments
        ]

    moved = import_archive(project.user, pack_dataset(project.dataset), {})
    assert any(accepted(project))
    assert accepted(moved) == accepted(project)
