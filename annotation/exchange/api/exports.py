from django.db.models import QuerySet
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from annotation.access.models import Role
from annotation.api.fields import Id, Input, Output, Username
from annotation.api.routes import Call, Routes
from annotation.exchange import exports, snapshots
from annotation.exchange.models import Snapshot

routes = Routes("Import and export")


class ExportChoices(Input):
    proposals = serializers.BooleanField(default=False, help_text="Fill in the unjudged words from the proposals.")
    snapshot = Id(required=False, help_text="By default, the present state.")


class SnapshotSerializer(Output):
    id = serializers.IntegerField()
    name = serializers.CharField()
    revision = serializers.IntegerField()
    author = Username()
    created = serializers.DateTimeField()
    words = serializers.IntegerField()
    judged_words = serializers.IntegerField()
    has_proposals = serializers.BooleanField()


class NewSnapshot(Input):
    name = serializers.CharField(max_length=snapshots.LONGEST_NAME)


@routes.get(
    "export/<str:format_name>/",
    Role.VIEWER,
    choices={"format_name": list(exports.EXPORT_FORMATS)},
    query=ExportChoices,
    download=True,
)
def export_dataset(call: Call, format_name: str) -> FileResponse:
    snapshot = get_snapshot(call, call.query["snapshot"]) if "snapshot" in call.query else None
    return exports.export(call.scope, format_name, proposals=call.query["proposals"], snapshot=snapshot).response()


@routes.get("snapshots/", Role.VIEWER, page=SnapshotSerializer)
def list_snapshots(call: Call) -> QuerySet[Snapshot]:
    return snapshots.snapshots_of(call.scope)


@routes.post("snapshots/", Role.ANNOTATOR, body=NewSnapshot, returns=SnapshotSerializer, status=201)
def take_snapshot(call: Call) -> Snapshot:
    """A named state, from which any export can be made again unchanged."""
    return snapshots.take_snapshot(call.scope, call.body["name"])


@routes.get("snapshots/<int:snapshot_id>/", Role.VIEWER, returns=SnapshotSerializer)
def get_snapshot(call: Call, snapshot_id: int) -> Snapshot:
    return get_object_or_404(snapshots.snapshots_of(call.scope), pk=snapshot_id)
