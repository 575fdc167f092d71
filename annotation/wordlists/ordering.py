from typing import Any, NamedTuple

from django.db.models import QuerySet

from annotation.prepared import prepared_values
from annotation.wordlists.models import Dataset, Language


class _Language(NamedTuple):
    pk: int
    identifier: str
    name: str
    group: str
    rank: int | None


def language_order(dataset: Dataset) -> dict[int, tuple[str, str]]:
    """The name and group of each language by its id, in the order of branches.

    That is a person's order, or else by the dataset's subgroups, or else by similarity.
    """
    rows = list(map(_Language._make, _languages(dataset.pk)))
    similar = {identifier: place for place, identifier in enumerate(dataset.branch_order)}
    rows.sort(key=lambda row: similar.get(row.identifier, len(similar)))
    groups = {group: place for place, group in enumerate(dict.fromkeys(row.group for row in rows))}
    rows.sort(key=lambda row: (row.rank is None, row.rank or 0, groups[row.group]))
    return {row.pk: (row.name, row.group) for row in rows}


@prepared_values
def _languages(dataset: int) -> QuerySet[Language, Any]:
    return Language.objects.filter(dataset=dataset).values_list(*_Language._fields)
