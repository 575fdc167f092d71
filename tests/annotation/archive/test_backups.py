import sqlite3
from contextlib import closing

import pytest
from django.apps import apps

from annotation.access.scope import open_scope
from annotation.accounts.models import User
from annotation.archive.backup import back_up, restore
from annotation.exchange.exports import export
from annotation.explore.search import Query, find_words
from annotation.explore.survey import survey_of
from annotation.review import judging
from annotation.wordlists.models import Dataset
from annotation.wordlists.words import correct_form
from engine.errors import InputError
from tests.project import make_project
from tests.site import board_of, make_dataset, make_user, seen, small_wordlist

pytestmark = pytest.mark.django_db(transaction=True)


def every_row():
    models = apps.get_models(include_auto_created=True)
    rows = {model._meta.label: list(model._base_manager.order_by("pk").values()) for model in models}
    for dataset in rows["wordlists.Dataset"]:
        del dataset["restored"]
    return rows


def test_restoring_gives_back_every_row_and_the_same_exports(user, tmp_path):
    project = make_project(user)
    rows, exported = every_row(), [export(project, name, proposals=True).content for name in ("cldf", "tsv")]
    back_up(tmp_path / "backup")
    judging.accept(project, seen(board_of(project, "two")))
    later = make_dataset(make_user("later"), small_wordlist())

    replaced = restore(tmp_path / "backup", replace=True)
    assert every_row() == rows
    project = open_scope(user, project.dataset.pk)
    assert [export(project, name, proposals=True).content for name in ("cldf", "tsv")] == exported
    assert make_dataset(user, small_wordlist()).dataset.pk > later.dataset.pk

    restore(replaced, replace=True)
    assert User.objects.filter(username="later").exists()


def test_a_running_site_forgets_what_a_restore_took_away(scope, tmp_path):
    back_up(tmp_path / "backup")
    for spelling in ("lost", "kept"):  # both become the dataset's first edit
        restore(tmp_path / "backup", replace=True)
        scope = open_scope(scope.user, scope.dataset.pk)
        form = correct_form(scope, scope.dataset.forms.earliest("pk").pk, None, text=spelling)
        assert find_words(scope, Query(spelling)) == [form.pk]
        assert survey_of(scope).wordlist.forms[0].text == spelling


def test_a_backup_is_private_and_overwrites_nothing(scope, tmp_path):
    back_up(tmp_path / "backup")
    assert [file.stat().st_mode & 0o077 for file in tmp_path.iterdir()] == [0]
    with pytest.raises(InputError, match="exists already"):
        back_up(tmp_path / "backup")
    with pytest.raises(InputError, match="--replace"):
        restore(tmp_path / "backup")


def test_a_backup_that_is_cut_short_foreign_or_too_new_changes_nothing(scope, tmp_path):
    path = tmp_path / "backup"
    back_up(path)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("INSERT INTO django_migrations (app, name, applied) VALUES ('review', '9999', '2099-01-01')")
    whole = path.read_bytes()
    for content, reason in [(whole, "newer"), (whole[: len(whole) // 2], "damaged"), (b"", "not a"), (b"a,b", "not a")]:
        path.write_bytes(content)
        with pytest.raises(InputError, match=reason):
            restore(path, replace=True)
    assert list(Dataset.objects.all()) == [scope.dataset]
