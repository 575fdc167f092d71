"""BibTeX, as far as its keys."""

import re

_ENTRY = re.compile(
    r"^[ \t]*@(?!comment|string|preamble)\w+\s*[{(]\s*([^,\s]{1,500})\s*,", re.MULTILINE | re.IGNORECASE
)


def entry_keys(bibliography: str) -> list[str]:
    return _ENTRY.findall(bibliography)


def split_entries(bibliography: str) -> list[tuple[str, str]]:
    """The key and text of each."""
    starts = list(_ENTRY.finditer(bibliography))
    ends = [match.start() for match in starts[1:]] + [len(bibliography)] * bool(starts)
    return [(match[1], bibliography[match.start() : end]) for match, end in zip(starts, ends, strict=True)]


def merge_bibliographies(present: str, other: str) -> str:
    """The present one, followed by those entries of the other whose keys it lacks."""
    known = {key.lower() for key in entry_keys(present)}
    return "\n".join([present, *(text for key, text in split_entries(other) if key.lower() not in known)])
