from django.http import QueryDict


def number_in(query: QueryDict, name: str) -> int | None:
    """A parameter that should be an id or a count. Anything else counts as absent."""
    value = query.get(name) or ""
    return int(value) if value.isascii() and value.isdigit() and len(value) < 16 else None
