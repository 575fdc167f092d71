from datetime import timedelta

from django.apps import apps
from django.db.models import F

from annotation.access.models import Role
from annotation.archive.packing import pack_dataset
from annotation.archive.services import import_archive
from annotation.jobs.signals import tidying
from annotation.wordlists.datasets import delete_dataset
from annotation.wordlists.models import Dataset
from tests.api import Api
from tests.project import make_project, portrait
from tests.site import add_member, finish_jobs


def pass_days(days):
    Dataset.objects.update(deleted=F("deleted") - timedelta(days=days))
    tidying.send(None)


def rows_on_the_site():
    return {model: model._base_manager.count() for model in apps.get_models(include_auto_created=True)}


def test_only_an_owner_brings_a_deleted_dataset_back_and_only_within_30_days(judged, signed_in):
    before, curator = portrait(judged), Api(add_member(judged, "curator", Role.CURATOR))
    address = f"/deleted/{judged.dataset.pk}/bring-back/"
    delete_dataset(judged)
    pass_days(29)
    assert curator.rows("/deleted/") == []
    curator.post(address, status=404)
    assert address in signed_in.get("/archives/").text
    assert signed_in.post(address, follow=True).status_code == 200
    assert portrait(judged) == before
    delete_dataset(judged)
    pass_days(31)
    assert signed_in.post(address).status_code == 404


def test_after_30_days_nothing_of_it_is_left_and_nothing_else_has_gone(user):
    project = make_project(user)
    before = rows_on_the_site()
    moved = import_archive(user, pack_dataset(project.dataset), {})
    finish_jobs()
    delete_dataset(moved)
    pass_days(31)
    assert rows_on_the_site() == before
    delete_dataset(project)
    pass_days(31)
    assert not Dataset.objects.exists()
