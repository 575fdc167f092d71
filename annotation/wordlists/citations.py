import re
from collections.abc import Collection

from annotation.wordlists.models import Dataset, Origin
from engine.errors import InputError
from engine.formats.bibliography import entry_keys

CITATION = re.compile(r"([^\[\];\s]+)\s*(\[[^\[\];]*\])?")


def citation_keys(dataset: Dataset) -> list[str]:
    bibliography = Origin.objects.filter(dataset=dataset).values_list("bibliography", flat=True).first()
    return sorted(entry_keys(bibliography or ""), key=str.casefold)


def split_citations(text: str) -> list[str]:
    """As typed in one line. A semicolon inside brackets belongs to the pages."""
    return [part.strip() for part in re.findall(r"(?:\[[^\]]*\]|[^;])+", text) if part.strip()]


def checked_citations(dataset: Dataset, citations: Collection[str], present: Collection[str] = ()) -> list[str]:
    """Each as `Key` or `Key[pages]`, with a key of the bibliography. Those already `present` pass as they are."""
    keys = set(citation_keys(dataset)) if set(citations) - set(present) else set()
    checked = []
    for citation in citations:
        if citation not in present:
            match = CITATION.fullmatch(citation.strip())
            if not match:
                raise InputError(f"Write “{citation}” as a key with optional pages, such as Key[12-14].")
            if match[1] not in keys:
                raise InputError(f"The dataset’s bibliography has no entry {match[1]}.")
            citation = match[1] + (match[2] or "")
        checked.append(citation)
    return checked
