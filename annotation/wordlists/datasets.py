"""A dataset as a whole."""

from django.utils import timezone

from annotation.access.models import Role
from annotation.access.scope import Scope
from annotation.jobs.models import State
from annotation.jobs.services import abandon
from annotation.wordlists.models import Dataset
from annotation.wordlists.words import typed
from engine.errors import InputError


def rename_dataset(scope: Scope, name: str) -> None:
    scope.require(Role.OWNER)
    if not 0 < len(name := typed(name)) <= 200:
        raise InputError("A dataset needs a name of up to 200 letters.")
    scope.dataset.name = name
    scope.dataset.save(update_fields=["name"])


def delete_dataset(scope: Scope) -> None:
    """Hide it from everyone. Its rows stay, so that it can be brought back."""
    scope.require(Role.OWNER)
    Dataset.objects.filter(pk=scope.dataset.pk).update(deleted=timezone.now())
    abandon(scope.dataset.jobs.all(), State.CANCELLED)
