import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from annotation.access.models import Role
from annotation.exchange.snapshots import take_snapshot
from annotation.teams.invitations import invite
from annotation.teams.publishing import publish
from annotation.wordlists.models import Dataset
from tests.api import Api
from tests.site import finish_jobs, make_dataset, small_wordlist


def open_to_strangers(scope):
    """A snapshot, and the addresses that need no account."""
    snapshot = take_snapshot(scope, "For the paper")
    publish(scope, snapshot.pk)
    finish_jobs()
    public = [reverse("publication", args=[snapshot.pk]), reverse("published-file", args=[snapshot.pk, "cldf"])]
    return snapshot, [*public, invite(scope, Role.VIEWER)[1]]


@pytest.mark.parametrize("by_api", [False, True])
def test_a_dataset_comes_back_private_and_can_be_published_again(judged, signed_in, by_api):
    def statuses(addresses):
        return [Client().get(address).status_code for address in addresses]

    snapshot, addresses = open_to_strangers(judged)
    _, of_another = open_to_strangers(make_dataset(judged.user, small_wordlist(judged=True)))
    Dataset.objects.filter(pk=judged.dataset.pk).update(deleted=timezone.now())  # all that any release has done
    address = f"/deleted/{judged.dataset.pk}/bring-back/"
    if by_api:
        Api(judged).post(address)
    else:
        assert "Small is back, and private" in signed_in.post(address, follow=True).text
    assert statuses(addresses) == [404, 404, 410]
    assert statuses(of_another) == [200, 200, 200]
    publish(judged, snapshot.pk)
    finish_jobs()
    assert statuses(addresses) == [200, 200, 410]
