from typing import Any, get_args

from django.db.models import F, QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from annotation.access.models import Role
from annotation.access.scope import Scope
from annotation.api.fields import MAX_ID, Id, Input, Output, Username, Version
from annotation.api.routes import Call, Routes
from annotation.history import restore, undo
from annotation.history.draft import TABLES
from annotation.history.models import Change, Edit
from annotation.history.selectors import edits_of, visible_edits
from annotation.history.subjects import Kind, Subject, find_subject
from annotation.history.timeline import steps_of

routes = Routes("History")


class EditMade(Output):
    edit = serializers.IntegerField(allow_null=True, help_text="Its number. Null if nothing changed.")

    def to_representation(self, instance: Edit | None) -> dict[str, int | None]:
        return {"edit": instance.number if instance else None}


class EditSerializer(Output):
    number = serializers.IntegerField()
    layer = serializers.IntegerField(source="layer_id")
    author = Username()
    created = serializers.DateTimeField()
    kind = serializers.CharField()
    summary = serializers.CharField()
    undoes = serializers.IntegerField(allow_null=True)
    undone_by = serializers.IntegerField(allow_null=True)


class ChangeSerializer(Output):
    table = serializers.ChoiceField(list(TABLES))
    id = serializers.IntegerField()
    before = serializers.DictField(help_text="The stored fields that changed. A new row was `removed` before.")
    after = serializers.DictField()


class About(Input):
    subject = serializers.ChoiceField(get_args(Kind), default="dataset")
    id = Id(required=False, help_text="Of the concept, word or set.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        """An id alone must not pass for the whole dataset."""
        if (attrs["subject"] == "dataset") == ("id" in attrs):
            raise serializers.ValidationError("Give subject and id together, or neither for the whole dataset.")
        return attrs


class EditFilter(About):
    author = serializers.CharField(required=False, source="author__username")
    kind = serializers.CharField(required=False)
    after = Version(required=False, source="number__gt", help_text="Only edits with a higher number.")


class PointInHistory(About):
    edit = serializers.IntegerField(min_value=0, max_value=MAX_ID, help_text="As it was after this. 0: as uploaded.")


class Restoration(PointInHistory):
    revision = Version(help_text="The dataset's, when you read the history. A later change to the subject gives 409.")


@routes.get("edits/", Role.VIEWER, query=EditFilter, page=EditSerializer)
def list_edits(call: Call) -> QuerySet[Edit]:
    """The layer's history, newest first."""
    subject, edits = _subject(call.scope, call.query), edits_of(call.scope)
    if subject.kind != "dataset":
        edits = visible_edits(call.scope).filter(pk__in=[edit.pk for edit, _ in steps_of(call.scope, subject)])
    return _with_undos(edits).filter(**call.query).order_by("-number")


@routes.get("edits/<int:number>/", Role.VIEWER, returns=EditSerializer)
def get_edit(call: Call, number: int) -> Edit:
    return get_object_or_404(_with_undos(visible_edits(call.scope)), number=number)


@routes.get("edits/<int:number>/changes/", Role.VIEWER, page=ChangeSerializer)
def list_changes(call: Call, number: int) -> list[Change]:
    """Each row that the edit changed."""
    changes = get_edit(call, number).changes
    # A change to a word reaches the slices and sheets of other people's blind layers too.
    sealed = call.scope.dataset.layers.exclude(pk__in=call.scope.layers)
    hidden = {
        (table, pk)
        for table, model in TABLES.items()
        if hasattr(model, "layer")
        for pk in model.all_objects.filter(layer__in=sealed).values_list("pk", flat=True)
    }
    return [change for change in changes if (change["table"], change["id"]) not in hidden]


@routes.post("edits/<int:number>/undo/", Role.ANNOTATOR, returns=EditMade)
def undo_edit(call: Call, number: int) -> Edit:
    """Someone else's takes a curator. If what it changed has been changed again, the answer is 409."""
    return undo.undo_edit(call.scope, get_edit(call, number))


@routes.post("undo/", Role.ANNOTATOR, returns=EditMade)
def undo_last_edit(call: Call) -> Edit:
    """Your own last edit in the layer, whether you made it on a page or through the API."""
    return undo.undo_last(call.scope)


@routes.post("redo/", Role.ANNOTATOR, returns=EditMade)
def redo_last_edit(call: Call) -> Edit:
    return undo.redo_last(call.scope)


@routes.get("restore/", Role.ANNOTATOR, query=PointInHistory, page=ChangeSerializer)
def preview_restore(call: Call) -> list[Change]:
    """What restoring would change."""
    return restore.plan_restore(call.scope, _subject(call.scope, call.query), call.query["edit"]).changes


@routes.post("restore/", Role.ANNOTATOR, body=Restoration, returns=EditMade)
def restore_earlier_state(call: Call) -> Edit:
    """Of a word, a set, a concept or the dataset. It is a new edit, and can be undone."""
    return restore.restore(call.scope, _subject(call.scope, call.body), call.body["edit"], call.body["revision"])


def _subject(scope: Scope, fields: dict[str, Any]) -> Subject:
    return find_subject(scope, fields.pop("subject"), fields.pop("id", None))


def _with_undos(edits: QuerySet[Edit]) -> QuerySet[Edit]:
    return edits.defer("changes").annotate(undoes=F("reverts__number"), undone_by=F("reverted_by__number"))
