import pytest
from django.http import Http404
from django.urls import reverse

from annotation.exchange.snapshots import take_snapshot
from annotation.teams.publishing import publish, unpublish
from annotation.wordlists.datasets import delete_dataset
from annotation.wordlists.words import correct_form
from tests.site import finish_jobs
from tests.team import blind_round


@pytest.fixture
def snapshot(judged):
    return take_snapshot(judged, "For the paper")


def statuses(client, snapshot):
    urls = [reverse("publication", args=[snapshot.pk]), reverse("published-file", args=[snapshot.pk, "cldf"])]
    return {client.get(url).status_code for url in urls}


def test_anyone_reads_a_published_snapshot_as_it_was(judged, snapshot, client):
    assert statuses(client, snapshot) == {404}
    correct_form(judged, judged.dataset.forms.get(text="tuːθ").pk, None, text="later")
    publish(judged, snapshot.pk)
    finish_jobs()
    assert statuses(client, snapshot) == {200}
    listed = client.get(reverse("published-file", args=[snapshot.pk, "html"])).getvalue().decode()
    assert "tuːθ" in listed
    assert "later" not in listed
    delete_dataset(judged)
    assert statuses(client, snapshot) == {404}


@pytest.mark.parametrize("in_time", [False, True])
def test_a_snapshot_is_made_private_again_even_before_its_job_has_run(judged, snapshot, client, in_time):
    publish(judged, snapshot.pk)
    if not in_time:
        finish_jobs()
    unpublish(judged, snapshot.pk)
    finish_jobs()
    assert statuses(client, snapshot) == {404}


def test_blind_work_cannot_be_published(scope, ann):
    _, own, _ = blind_round(scope, [scope, ann], "dog")
    with pytest.raises(Http404):
        publish(own, take_snapshot(own, "Mine").pk)
