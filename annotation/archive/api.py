from django.db.models import QuerySet
from django.http import HttpResponseBase
from rest_framework import serializers

from annotation.access.models import Role
from annotation.access.rules import SIGNED_IN
from annotation.api.fields import Input, Output, Started
from annotation.api.routes import DATASET, Call, Routes
from annotation.archive import deleted, services
from annotation.wordlists.models import Dataset

routes = Routes("Archives", "")


class ArchiveUpload(Input):
    file = serializers.FileField()
    own_name = serializers.CharField(
        required=False, max_length=150, help_text="The person in the archive whose work becomes yours."
    )


class DeletedDataset(Output):
    id = serializers.IntegerField()
    name = serializers.CharField()
    deleted = serializers.DateTimeField()


@routes.get(f"{DATASET}archive/", Role.OWNER, download=True)
def download_archive(call: Call) -> HttpResponseBase:
    """Words, layers, history, rounds, comments and snapshots, for another site. A conflict while a round is open."""
    return services.export_archive(call.scope).response()


@routes.post("archives/", SIGNED_IN, body=ArchiveUpload, returns=Started, status=201, starts_job=True)
def upload_archive(call: Call) -> dict[str, int]:
    """Makes a new dataset, with you as its only member."""
    scope, job = services.start_archive_import(call.user, **call.body)
    return {"id": scope.dataset.pk, "job_id": job.pk}


@routes.get("deleted/", SIGNED_IN, page=DeletedDataset)
def list_deleted_datasets(call: Call) -> QuerySet[Dataset]:
    """Those that you own, for 30 days after their deletion."""
    return deleted.deleted_datasets(call.user)


@routes.post("deleted/<int:deleted_id>/bring-back/", SIGNED_IN)
def bring_back_dataset(call: Call, deleted_id: int) -> None:
    deleted.bring_back(call.user, deleted_id)
