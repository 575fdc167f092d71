from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    """`is_superuser` marks an admin, who manages accounts but sees no one else's datasets."""

    reset_mailed = models.DateTimeField(null=True, blank=True)
    access_salt = models.CharField(max_length=32, blank=True)  # a new one ends all sessions and reset links

    def get_session_auth_hash(self) -> str:
        return super().get_session_auth_hash() + self.access_salt


class Token(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)  # the key itself is never stored
    read_only = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)
    last_used = models.DateTimeField(null=True)
