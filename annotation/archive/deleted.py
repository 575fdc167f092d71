"""A deleted dataset is only hidden, until its time is up."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from annotation.access.models import Role
from annotation.accounts.models import User
from annotation.archive.people import stand_ins
from annotation.jobs.models import Job
from annotation.teams.models import Publication
from annotation.wordlists.models import Dataset

KEPT_FOR = timedelta(days=30)


def deleted_datasets(user: User) -> QuerySet[Dataset]:
    """Those that the user owns, and can still bring back."""
    owned = Dataset.objects.filter(memberships__user=user, memberships__role=Role.OWNER)
    return owned.filter(deleted__gt=timezone.now() - KEPT_FOR, ready=True).order_by("-deleted")


@transaction.atomic
def bring_back(user: User, dataset_id: int) -> Dataset:
    """For its members only: it may have been deleted to shut others out."""
    dataset = get_object_or_404(deleted_datasets(user).select_for_update(of=["self"]), pk=dataset_id)
    Publication.objects.filter(snapshot__layer__dataset=dataset).delete()
    dataset.invitations.all().delete()
    dataset.deleted = None
    dataset.save(update_fields=["deleted"])
    return dataset


def purge_deleted() -> None:
    overdue = Dataset.objects.filter(deleted__lte=timezone.now() - KEPT_FOR)
    for pk in overdue.values_list("pk", flat=True):
        with transaction.atomic():
            if dataset := overdue.select_for_update().filter(pk=pk).first():  # unless another worker was quicker
                jobs, people = list(dataset.jobs.values_list("pk", flat=True)), stand_ins(dataset)
                dataset.delete()
                Job.objects.filter(pk__in=jobs).delete()
                people.delete()
