from django.db import models

from annotation.accounts.models import User


class Receipt(models.Model):
    """The answer to a form, or to a write that came with an idempotency key."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    key = models.CharField(max_length=200)
    fingerprint = models.CharField(max_length=64)  # of the request
    answer = models.BinaryField(null=True)  # JSON
    created = models.DateTimeField(auto_now_add=True, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "key"], name="receipt_key")]
