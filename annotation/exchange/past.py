"""What people have corrected or removed in a dataset's words, from its history."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from annotation.history.models import Change
from annotation.wordlists.models import Concept, Dataset, Form, Language
from annotation.wordlists.tracked import Tracked
from engine import wordlist as plain
from engine.formats.differences import Past

# The kinds of edit that count, and the table that each is about.
CORRECTED_BY = {
    **dict.fromkeys(("correct language", "remove language"), "language"),
    **dict.fromkeys(("correct concept", "remove concept"), "concept"),
    **dict.fromkeys(("correct word", "remove word", "boundary", "profile", "import"), "form"),
}


def past_of(dataset: Dataset) -> Past:
    changes: dict[str, list[Change]] = defaultdict(list)
    for kind, log in dataset.edits.filter(kind__in=CORRECTED_BY).order_by("number").values_list("kind", "changes"):
        changes[CORRECTED_BY[kind]] += [
            change for change in log if change["table"] == CORRECTED_BY[kind] and not change["before"].get("removed")
        ]
    languages = _with_rows(Language, changes["language"], "identifier", "name")
    concepts = _with_rows(Concept, changes["concept"], "identifier", "name")
    forms = _with_rows(Form, changes["form"], "identifier", "language__identifier", "concept__identifier", "text")
    return Past(
        [plain.Language(identifier, before.get("name", name)) for before, (identifier, name) in languages],
        [plain.Concept(identifier, before.get("name", name)) for before, (identifier, name) in concepts],
        [
            plain.Form(
                identifier,
                language,
                concept,
                before.get("text", text),
                tuple(before.get("segments", "").split()),
                note=before.get("note", ""),
                sources=tuple(before.get("sources", ())),
            )
            for before, (identifier, language, concept, text) in forms
        ],
    )


def _with_rows(
    model: type[Tracked], changes: list[Change], *columns: str
) -> Iterator[tuple[dict[str, Any], list[str]]]:
    """The values before each change, and the row's columns now. A row that went with an undone import has no past."""
    found = model.all_objects.filter(pk__in={change["id"] for change in changes})
    removed_on_purpose = {change["id"] for change in changes if change["after"].get("removed")}
    rows = {
        pk: values
        for pk, removed, *values in found.values_list("pk", "removed", *columns)
        if not removed or pk in removed_on_purpose
    }
    return ((change["before"], rows[change["id"]]) for change in changes if change["id"] in rows)
