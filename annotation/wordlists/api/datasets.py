from typing import Any

from django.db.models import F, QuerySet
from rest_framework import serializers

from annotation.access.models import Role
from annotation.access.rules import SIGNED_IN
from annotation.access.scope import visible_datasets
from annotation.accounts.models import User
from annotation.api.fields import Input, Output, RoleName, TextList, Username
from annotation.api.routes import DATASET, Call, Routes
from annotation.review.queue import progress_of
from annotation.wordlists import datasets
from annotation.wordlists.models import Dataset, Layer, Origin

routes = Routes("Datasets", "")


class DatasetSummary(Output):
    id = serializers.IntegerField()
    name = serializers.CharField()
    transcription = serializers.ChoiceField(["ipa", "asjp"])
    ready = serializers.BooleanField(help_text="Its upload has been imported.")
    revision = serializers.IntegerField(help_text="The number of its last edit.")
    created = serializers.DateTimeField()
    role = RoleName(help_text="Yours.")


class DatasetSerializer(DatasetSummary):
    languages = serializers.IntegerField(source="languages.count")
    concepts = serializers.IntegerField(source="concepts.count")
    forms = serializers.IntegerField(source="forms.count")
    reviewed = serializers.IntegerField(source="progress.done", help_text="Concepts, those approved included.")
    approved = serializers.IntegerField(source="progress.approved")
    warnings = TextList(help_text="What the import noticed.")


class DatasetFilter(Input):
    name = serializers.CharField(required=False)


class DatasetChange(Input):
    name = serializers.CharField(max_length=200)


class LayerSerializer(Output):
    id = serializers.IntegerField()
    kind = serializers.ChoiceField(Layer.Kind.values)
    name = serializers.CharField()
    owner = Username(allow_null=True)
    sealed = serializers.BooleanField(help_text="Only its owner sees it.")
    with_proposals = serializers.BooleanField()


def _datasets_of(user: User) -> QuerySet[Any]:
    return visible_datasets(user).annotate(role=F("memberships__role"))


@routes.get("datasets/", SIGNED_IN, query=DatasetFilter, page=DatasetSummary)
def list_datasets(call: Call) -> QuerySet[Dataset]:
    """Those of which you are a member."""
    return _datasets_of(call.user).filter(**call.query)


@routes.get(DATASET, Role.VIEWER, returns=DatasetSerializer)
def get_dataset(call: Call) -> Dataset:
    dataset = _datasets_of(call.user).get(pk=call.scope.dataset.pk)
    dataset.progress = progress_of(call.scope.layer)
    dataset.warnings = Origin.objects.filter(dataset=dataset).values_list("warnings", flat=True).first() or []
    return dataset


@routes.patch(DATASET, Role.OWNER, body=DatasetChange, returns=DatasetSerializer)
def rename_dataset(call: Call) -> Dataset:
    datasets.rename_dataset(call.scope, call.body["name"])
    return get_dataset(call)


@routes.delete(DATASET, Role.OWNER)
def delete_dataset(call: Call) -> None:
    datasets.delete_dataset(call.scope)


@routes.get(f"{DATASET}layers/", Role.VIEWER, page=LayerSerializer)
def list_layers(call: Call) -> QuerySet[Layer]:
    """The bodies of judgments that you may see: the team's, imported ones, and those of blind rounds."""
    return call.scope.layers.select_related("owner")
