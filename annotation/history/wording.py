"""An edit's changes as a linguist reads them: which words, what changed, from what to what."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from django.db.models import OuterRef, Subquery
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from annotation.access.scope import Scope
from annotation.accounts.models import User
from annotation.history.draft import TABLES
from annotation.history.models import Change
from annotation.review.models import CognateSet, Judgment, read_span
from annotation.wordlists.models import Concept, Form

# The fields worth telling of, table by table in the order of telling.
FIELDS = {
    "language": {
        "name": "Name",
        "glottocode": "Glottocode",
        "group": "Group",
        "rank": "Place in the order",
        "profile": "Orthography profile",
    },
    "concept": {"name": "Name", "concepticon_id": "Concepticon ID"},
    "form": {"text": "Form", "segments": "Segments", "note": "Note on the word", "sources": "Citations"},
    "sheet": {"status": "Status", "assignee_id": "Assigned to", "returned_because": "Sent back because"},
    "cognateset": {
        "proto_form": "Proto-form",
        "note": "Note on the set",
        "sources": "Citations",
        "ignored_columns": "Columns left out",
    },
    "loan": {"source": "Source of the loan"},
    "judgment": {
        "doubt": "Doubtful",
        "note": "Note",
        "sources": "Citations",
        "span": "Morpheme’s segments",
        "alignment": "Alignment",
    },
}
CAME_AND_WENT = {
    "language": ("Language added", "Language removed"),
    "concept": ("Concept added", "Concept removed"),
    "form": ("Word added", "Word removed"),
    "loan": ("Marked as a loan", "No longer a loan"),
}
IN_IPA = {"text", "segments", "proto_form", "alignment"}


@dataclass(frozen=True, slots=True)
class Name:
    """Something that a line speaks of: a plain part, a part in IPA, and a gloss."""

    text: str = ""
    ipa: str = ""
    gloss: str = ""
    url: str = ""

    @property
    def html(self) -> SafeString:
        gloss = f"‘{self.gloss}’" if self.gloss else ""
        parts = (escape(self.text), self.ipa and format_html('<span class="ipa">{}</span>', self.ipa), escape(gloss))
        label = mark_safe(" ".join(filter(None, parts)))
        return format_html('<a href="{}">{}</a>', self.url, label) if self.url else label


@dataclass(frozen=True, slots=True)
class Line:
    what: str
    before: Name | None = None
    after: Name | None = None
    subjects: list[Name] = field(default_factory=list, compare=False)

    @property
    def about(self) -> SafeString:
        """Of words of one concept in a row, only the last has the gloss."""
        following = [*self.subjects[1:], Name()]
        names = (
            replace(name, gloss="") if name.ipa and name.gloss == then.gloss else name
            for name, then in zip(self.subjects, following, strict=True)
        )
        return mark_safe(", ".join(name.html for name in names))


def in_telling_order(changes: Iterable[Change]) -> list[Change]:
    """Without those that only make a set, which its members' lines tell of."""
    places = {table: place for place, table in enumerate(FIELDS)}
    told = (change for change in changes if change["table"] in places and not _makes_bare_set(change))
    return sorted(told, key=lambda change: places[change["table"]])


class Teller:
    """Looks up all that some changes name, in a few queries. Rows of other layers it never finds, and never tells."""

    def __init__(self, scope: Scope, changes: list[Change]) -> None:
        self.scope = scope
        self.rows = {table: self._find_rows(table, changes) for table in FIELDS}
        judged = [*self.rows["judgment"].values(), *self.rows["loan"].values()]
        forms = Form.all_objects.filter(pk__in={*self.rows["form"], *(row["form_id"] for row in judged)})
        columns = ("pk", "language__name", "text", "segments", "concept__name")
        self.forms = {row.pk: row for row in forms.values_list(*columns, named=True)}
        concepts = Concept.all_objects.filter(pk__in={row["concept_id"] for row in self.rows["sheet"].values()})
        self.concepts = dict(concepts.values_list("pk", "name"))
        self.users = dict(User.objects.filter(pk__in=_values(changes, "assignee_id")).values_list("pk", "username"))
        self.sets = self._name_sets(changes)

    def lines(self, changes: Iterable[Change]) -> list[Line]:
        """Rows to which the same thing happened share a line. Alignments, which are many, come last."""
        lines: dict[Line, Line] = {}
        for change in changes:
            if row := self.rows[change["table"]].get(change["id"]):
                for line in self._lines_of(change, row):
                    lines.setdefault(line, line).subjects.append(self._name(change["table"], row))
        return sorted(lines, key=lambda line: line.what == FIELDS["judgment"]["alignment"])

    def _lines_of(self, change: Change, row: dict[str, Any]) -> Iterator[Line]:
        table, before, after = change["table"], change["before"], change["after"]
        removed = after.get("removed") if after.get("removed") != before.get("removed") else None
        if table == "judgment":
            yield from self._placement(change, row, removed)
        elif table == "cognateset" and removed is not None:
            heir = self.sets.get(after.get("merged_into_id") or 0)
            yield Line("Merged into", after=heir) if heir else Line("Set removed" if removed else "Set brought back")
        elif table in CAME_AND_WENT and removed is not None:
            yield Line(CAME_AND_WENT[table][removed])
        if "stale" in before and before["stale"] != after["stale"]:
            what = "Segments" if table == "form" else "Alignment or slice"
            yield Line(f"{what} marked stale" if after["stale"] else "No longer stale")
        for name, label in FIELDS[table].items():
            if name in before and before[name] != after[name]:
                yield Line(label, self._value(name, before[name]), self._value(name, after[name]))
            elif name not in before and after.get(name) and name not in ("name", "text", "span"):
                yield Line(label, after=self._value(name, after[name]))

    def _placement(self, change: Change, row: dict[str, Any], removed: bool | None) -> Iterator[Line]:
        before, after = change["before"], change["after"]
        target = self.sets.get(after.get("cognate_set_id", row["cognate_set_id"]))
        if removed:
            yield Line("Judgment withdrawn")
        elif removed is False:
            how = "Accepted in bulk in" if after.get("in_bulk") else "Accepted in" if after.get("proposal_id") else ""
            yield Line(how or "Put in", after=target)
        elif "cognate_set_id" in before:
            yield Line("Moved", self.sets.get(before["cognate_set_id"]), target)

    def _value(self, name: str, value: Any) -> Name:
        if isinstance(value, bool):
            return Name("yes" if value else "no")
        if name == "rank":
            return Name("automatic" if value is None else str(value + 1))
        if not value:
            return Name("the machine’s" if name == "alignment" else "none")
        if name == "profile":
            return Name(f"{len(value)} rule{'s' * (len(value) != 1)}")
        if name == "assignee_id":
            return Name(self.users.get(value, "someone"))
        if name in ("span", "ignored_columns"):
            return Name(", ".join(str(place + 1) for place in (read_span(value) if name == "span" else value)))
        if name in IN_IPA:
            return Name(ipa=value)
        return Name("; ".join(value) if isinstance(value, list) else value)

    def _name(self, table: str, row: dict[str, Any]) -> Name:
        if table == "language":
            return Name(row["name"])
        if table == "concept":
            return Name(gloss=row["name"], url=self.scope.url("history-concept", row["id"]))
        if table == "sheet":
            return Name(
                gloss=self.concepts[row["concept_id"]], url=self.scope.url("history-concept", row["concept_id"])
            )
        if table == "cognateset":
            return self.sets[row["id"]]
        form = self.forms[row["id"] if table == "form" else row["form_id"]]
        segments, span = form.segments.split(), read_span(row.get("span", ""))
        part = "".join(segments[place] for place in span if place < len(segments))
        spelling = f"{part} in {form.text}" if 0 < len(span) < len(segments) else form.text
        return Name(form.language__name, spelling, form.concept__name, self.scope.url("history-word", form.pk))

    def _find_rows(self, table: str, changes: list[Change]) -> dict[int, dict[str, Any]]:
        columns = {
            "language": ["name"],
            "concept": ["name"],
            "sheet": ["layer_id", "concept_id"],
            "cognateset": ["layer_id"],
            "loan": ["layer_id", "form_id"],
            "judgment": ["layer_id", "form_id", "cognate_set_id", "span"],
        }.get(table, [])
        rows = TABLES[table].all_objects.filter(pk__in={change["id"] for change in changes if change["table"] == table})
        layer = self.scope.layer.pk
        return {row["id"]: row for row in rows.values("id", *columns) if row.get("layer_id", layer) == layer}

    def _name_sets(self, changes: list[Change]) -> dict[int, Name]:
        """A number says little, so each has its proto-form or one of its words beside it."""
        wanted = _values(changes, "cognate_set_id") | _values(changes, "merged_into_id") | set(self.rows["cognateset"])
        wanted |= {row["cognate_set_id"] for row in self.rows["judgment"].values()}
        example = Judgment.objects.filter(cognate_set=OuterRef("pk")).order_by("pk").values("form__text")[:1]
        sets = CognateSet.all_objects.filter(pk__in=wanted, layer=self.scope.layer).annotate(word=Subquery(example))
        return {
            pk: Name(f"set {identifier}", proto_form or word or "", url=self.scope.url("set", pk))
            for pk, identifier, proto_form, word in sets.values_list("pk", "identifier", "proto_form", "word")
        }


def _values(changes: list[Change], name: str) -> set[int]:
    return {value for change in changes for side in (change["before"], change["after"]) if (value := side.get(name))}


def _makes_bare_set(change: Change) -> bool:
    after = change["after"]
    is_new_set = change["table"] == "cognateset" and "identifier" in after
    return is_new_set and not any(after[name] for name in FIELDS["cognateset"])
