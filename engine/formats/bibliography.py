"""BibTeX, as far as its keys."""

import re

_ENTRY = re.compile(
    r"^[ \t]*@(?!comment|string|preamble)\w+\s*[{(]\s*([^,\s]{1,500})\s*,", re.MULTILINE | re.IGNORECASE
)


def entry_keys(bibliography: str) -> list[str]:
    return _ENTRY.findall(bibliography)


def merge_bibliographies(present: str, other: str) -> str:
    """The present one, followed by those entries of the other whose keys it lacks."""
    known = {key.lower() for key in entry_keys(present)}
    starts = list(_ENTRY.finditer(other))
    ends = [match.start() for match in starts[1:]] + [len(other)] * bool(starts)
    new = [other[match.start() : end] for match, end in zip(starts, ends, strict=True) if match[1].lower() not in known]
    return "\n".join([present, *new])
