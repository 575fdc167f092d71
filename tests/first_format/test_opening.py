"""Every release must open the first one's database and archive whole. Mend the code, never these files."""

import lzma
from pathlib import Path

import orjson
import pytest
from django.apps import apps

from annotation.access.scope import open_scope
from annotation.accounts.models import User
from annotation.archive.backup import restore
from annotation.archive.services import import_archive
from annotation.history.undo import undo_last
from annotation.wordlists.models import Dataset
from tests.project import portrait
from tests.site import board_of

FOLDER = Path(__file__).parent
EXPECTED = orjson.loads((FOLDER / "expected.json").read_bytes())


def as_far_as(expected, found):
    """What was found, without the fields that have been added since."""
    if isinstance(expected, dict):
        return {name: as_far_as(value, found[name]) for name, value in expected.items()}
    if isinstance(expected, list):
        return [as_far_as(*pair) for pair in zip(expected, found, strict=True)]
    return found


@pytest.mark.django_db(transaction=True)
def test_the_stored_database_opens_whole_and_work_goes_on(tmp_path, client):
    (tmp_path / "site").write_bytes(lzma.decompress((FOLDER / "site.sqlite3.xz").read_bytes()))
    restore(tmp_path / "site")
    assert {label: apps.get_model(label)._base_manager.count() for label in EXPECTED["rows"]} == EXPECTED["rows"]
    scope = open_scope(User.objects.get(username="owner"), Dataset.objects.get().pk)
    assert as_far_as(EXPECTED["portrait"], portrait(scope)) == EXPECTED["portrait"]
    client.force_login(scope.user)
    board = board_of(scope, "two")
    assert board.proposed is not None
    assert client.get(scope.url("concept", board.concept.pk)).status_code == 200
    assert undo_last(scope).reverts is not None


def test_the_stored_archive_opens_whole(user):
    scope = import_archive(user, (FOLDER / "archive.zip").read_bytes(), {})
    assert as_far_as(EXPECTED["portrait"], portrait(scope)) == EXPECTED["portrait"]
