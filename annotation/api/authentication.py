from datetime import timedelta

from django.utils import timezone
from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.throttling import UserRateThrottle

from annotation.accounts.models import Token, User
from annotation.accounts.services import token_digest

LAST_USED_PRECISION = timedelta(minutes=5)  # so that reading seldom has to write


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        token = Token.objects.select_related("user").filter(digest=token_digest(key), user__is_active=True).first()
        if token is None:
            raise AuthenticationFailed("This token is unknown, or has been revoked.")
        now = timezone.now()
        if token.last_used is None or now - token.last_used > LAST_USED_PRECISION:
            Token.objects.filter(pk=token.pk).update(last_used=now)
        return token.user, token


class RequestLimit(UserRateThrottle):
    scope = "requests"


class JobLimit(UserRateThrottle):
    scope = "jobs"
