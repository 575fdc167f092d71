from django.db.models import QuerySet
from django.urls import reverse
from rest_framework import serializers

from annotation.access.models import Role
from annotation.accounts.services import full_link
from annotation.api.fields import Id, Input, JobStarted, Output
from annotation.api.routes import Call, Routes
from annotation.jobs.models import Job
from annotation.teams import publishing
from annotation.teams.models import Publication

routes = Routes("Team")


class PublicationSerializer(Output):
    snapshot = serializers.IntegerField(source="snapshot_id")
    created = serializers.DateTimeField()
    link = serializers.SerializerMethodField()

    def get_link(self, publication: Publication) -> str:
        """Of the page that anyone may read."""
        return full_link(self.context["request"], reverse("publication", args=[publication.pk]))


class NewPublication(Input):
    snapshot = Id()


@routes.get("publications/", Role.VIEWER, page=PublicationSerializer)
def list_publications(call: Call) -> QuerySet[Publication]:
    return publishing.publications_of(call.scope)


@routes.post("publications/", Role.OWNER, body=NewPublication, returns=JobStarted, status=201, starts_job=True)
def publish_snapshot(call: Call) -> Job:
    """Once the job is done, anyone may read the snapshot, without an account."""
    return publishing.publish(call.scope, call.body["snapshot"])


@routes.delete("publications/<int:snapshot_id>/", Role.OWNER)
def unpublish_snapshot(call: Call, snapshot_id: int) -> None:
    publishing.unpublish(call.scope, snapshot_id)
