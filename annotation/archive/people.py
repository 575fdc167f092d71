"""Who an archive's work is credited to. A name in it never reaches an account of this site by itself."""

from collections.abc import Mapping

from django.contrib.auth.hashers import make_password
from django.db.models import QuerySet

from annotation.accounts.models import User
from annotation.archive.values import require
from annotation.wordlists.models import Dataset
from engine.errors import InputError
from engine.formats import limits

MOST_PEOPLE = 1000
LONGEST_NAME = 120


def accounts_for(dataset: Dataset, names: Mapping[int, str], known: Mapping[str, User]) -> dict[int, int]:
    """From the archive's numbers to accounts. A stand-in cannot log in, and is a member of nothing."""
    limits.check(len(names), MOST_PEOPLE, "people in the archive")
    for name, account in known.items():
        # The default is one's own name, which a colleague's archive need not have.
        if name not in ("", account.username, *names.values()):
            raise InputError(f"The archive has no “{name}”. Its people are: {', '.join(sorted(names.values())[:20])}.")
    accounts = {}
    for number, name in names.items():
        require(name.isprintable(), "a wrong name for a person")
        account = known.get(name) or User.objects.create(
            username=name[:LONGEST_NAME] + _mark(dataset), password=make_password(None), is_active=False
        )
        accounts[number] = account.pk
    return accounts


def stand_ins(dataset: Dataset) -> QuerySet[User]:
    return User.objects.filter(username__endswith=_mark(dataset), is_active=False)


def _mark(dataset: Dataset) -> str:
    return f" (archive {dataset.pk})"  # no real account's name can hold a space
