from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from annotation.access.rules import SIGNED_IN
from annotation.accounts.models import Token, User
from annotation.api.fields import Output
from annotation.api.routes import Call, Routes

routes = Routes("Account", "me/")


class Account(Output):
    username = serializers.CharField()
    email = serializers.CharField()
    admin = serializers.BooleanField(source="is_superuser")


class TokenSerializer(Output):
    id = serializers.IntegerField()
    name = serializers.CharField()
    read_only = serializers.BooleanField()  # type: ignore[assignment]
    created = serializers.DateTimeField()
    last_used = serializers.DateTimeField(allow_null=True, help_text="To within five minutes.")


@routes.get("", SIGNED_IN, returns=Account)
def get_account(call: Call) -> User:
    """Whose token this is."""
    return call.user


@routes.get("tokens/", SIGNED_IN, page=TokenSerializer)
def list_tokens(call: Call) -> QuerySet[Token]:
    """A token cannot make another, or one that leaked would outlive its revocation. Make them on the account page."""
    return call.user.tokens.all()


@routes.delete("tokens/<int:token_id>/", SIGNED_IN)
def revoke_token(call: Call, token_id: int) -> None:
    get_object_or_404(call.user.tokens, pk=token_id).delete()
