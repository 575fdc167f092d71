"""Comments, and the inbox."""

from django.db.models import QuerySet
from rest_framework import serializers

from annotation.access.models import Role
from annotation.access.rules import SIGNED_IN
from annotation.api.fields import Id, Ids, Input, Output, Username
from annotation.api.routes import DATASET, Call, Routes
from annotation.teams import discussion, notices
from annotation.teams.models import Comment, Notice

routes = Routes("Discussion", "")


class CommentSerializer(Output):
    id = serializers.IntegerField()
    concept = serializers.IntegerField(source="concept_id")
    form = serializers.IntegerField(source="form_id", allow_null=True)
    set = serializers.IntegerField(source="cognate_set_id", allow_null=True)
    reply_to = serializers.IntegerField(source="reply_to_id", allow_null=True, help_text="The first of its thread.")
    about = serializers.CharField(help_text="The word or set as it was then.")
    author = Username()
    text = serializers.CharField()
    created = serializers.DateTimeField()


class CommentFilter(Input):
    concept = Id(required=False)
    form = Id(required=False)
    set = Id(required=False, source="cognate_set")
    author = serializers.CharField(required=False, source="author__username")


class NewComment(Input):
    concept = Id(source="concept_id")
    text = serializers.CharField(help_text="Members who are mentioned as @name are told.")
    form = Id(required=False, source="form_id")
    set = Id(required=False, source="set_id")
    reply_to = Id(required=False, help_text="The comment that it answers, whose word or set it takes.")


class NoticeSerializer(Output):
    id = serializers.IntegerField()
    dataset = serializers.IntegerField(source="layer.dataset_id")
    author = Username()
    summary = serializers.CharField()
    detail = serializers.CharField()
    url = serializers.CharField(help_text="The path of the page that it is about.")
    created = serializers.DateTimeField()
    read = serializers.BooleanField()


class NoticeFilter(Input):
    read = serializers.BooleanField(required=False)


class NoticesRead(Input):
    notices = Ids(required=False, help_text="By default, all.")


@routes.get(f"{DATASET}comments/", Role.VIEWER, query=CommentFilter, page=CommentSerializer)
def list_comments(call: Call) -> QuerySet[Comment]:
    return discussion.comments_of(call.scope).filter(**call.query)


@routes.post(f"{DATASET}comments/", Role.ANNOTATOR, body=NewComment, returns=CommentSerializer, status=201)
def add_comment(call: Call) -> Comment:
    """On a concept, or on one of its words or sets."""
    return discussion.add_comment(call.scope, **call.body)


@routes.delete(f"{DATASET}comments/<int:comment_id>/", Role.ANNOTATOR)
def remove_comment(call: Call, comment_id: int) -> None:
    """Someone else's takes a curator."""
    discussion.remove_comment(call.scope, comment_id)


@routes.get("me/notices/", SIGNED_IN, query=NoticeFilter, page=NoticeSerializer)
def list_notices(call: Call) -> QuerySet[Notice]:
    """Your inbox, newest first."""
    return notices.notices_for(call.user).filter(**call.query)


@routes.post("me/notices/read/", SIGNED_IN, body=NoticesRead)
def mark_notices_read(call: Call) -> None:
    notices.mark_read(call.user, call.body.get("notices"))
