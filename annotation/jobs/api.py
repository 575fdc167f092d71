from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from annotation.access.rules import SIGNED_IN
from annotation.api.fields import Id, Input, Output, Username
from annotation.api.routes import Call, Routes
from annotation.jobs import services
from annotation.jobs.models import Job, State

routes = Routes("Jobs", "jobs/")


class JobSerializer(Output):
    id = serializers.IntegerField()
    kind = serializers.CharField()
    title = serializers.CharField()
    dataset = serializers.IntegerField(source="dataset_id", allow_null=True, help_text="Null after a failed upload.")
    owner = Username()
    state = serializers.ChoiceField(State.values)
    progress = serializers.FloatField(help_text="From 0 to 1.")
    message = serializers.CharField(help_text="What it is doing now.")
    error = serializers.CharField(help_text="Why it failed; otherwise empty.")
    attempts = serializers.IntegerField(help_text="How often a worker has begun it. After the third it is given up.")
    result = serializers.DictField()
    created = serializers.DateTimeField()
    ended = serializers.DateTimeField(allow_null=True)


class JobFilter(Input):
    dataset = Id(required=False)
    state = serializers.ChoiceField(State.values, required=False)
    kind = serializers.CharField(required=False)


@routes.get("", SIGNED_IN, query=JobFilter, page=JobSerializer)
def list_jobs(call: Call) -> QuerySet[Job]:
    """Newest first."""
    return services.visible_jobs(call.user).filter(**call.query).select_related("owner").order_by("-pk")


@routes.get("<int:job_id>/", SIGNED_IN, returns=JobSerializer)
def get_job(call: Call, job_id: int) -> Job:
    return get_object_or_404(services.visible_jobs(call.user), pk=job_id)


@routes.post("<int:job_id>/cancel/", SIGNED_IN, returns=JobSerializer)
def cancel_job(call: Call, job_id: int) -> Job:
    """Your own or, as a curator, anyone's. A job that has ended stays as it is."""
    job = get_job(call, job_id)
    services.cancel_job(job, call.user)
    return job
