"""Biblatex's types, fields and names, in BibTeX's terms. What has no counterpart stays as it is."""

import re

from engine.formats.bibliography.blocks import BRACED

Fields = dict[str, str]

TYPES = {
    **dict.fromkeys(["mvbook", "collection", "mvcollection", "reference", "mvreference"], "book"),
    **dict.fromkeys(["inreference", "suppcollection"], "incollection"),
    **dict.fromkeys(["bookinbook", "suppbook"], "inbook"),
    **dict.fromkeys(["review", "suppperiodical"], "article"),
    "mvproceedings": "proceedings",
    "conference": "inproceedings",
    "report": "techreport",
}
FIELDS = {"journaltitle": "journal", "location": "address"}
THESES = {"phdthesis": "phdthesis", "mathesis": "mastersthesis"}  # by the keyword in `type`
PARTS = ("inbook", "incollection", "inproceedings")
INHERITED = (
    *("author", "editor", "year", "booktitle", "booksubtitle", "maintitle", "journal", "series", "volume", "number"),
    *("edition", "publisher", "organization", "address"),
)

_YEAR = re.compile(r"(?<!\w)-?\d\d[\dX]{2}(?!\d)")
_NAME_PART = re.compile(rf"(?<![\w-])([\w-]++)\s*+=((?:[^,{{}}]++|{BRACED})*+)")
_SORTING_HINT = re.compile(r"\{\\noopsort\{[^{}]*+\}\}")  # Better BibTeX defines it in a @preamble


def in_bibtex_terms(kind: str, fields: Fields) -> tuple[str, Fields]:
    fields, names = dict(fields), dict(FIELDS)
    if kind == "thesis":
        degree = fields.setdefault("type", "Thesis")
        if degree in THESES:
            kind = THESES[fields.pop("type")]
        else:
            kind = "mastersthesis" if re.search(r"(?i)\b(master|m\.?\s?(a|sc|phil)\b)", degree) else "phdthesis"
    if kind in THESES.values():
        names["institution"] = "school"
    if date := fields.get("date"):
        years = "–".join(dict.fromkeys(_YEAR.findall(date))) or date
        if years == date:
            names["date"] = "year"
        else:
            fields.setdefault("year", years)
    for role in {"author", "editor"} & fields.keys():
        fields[role] = _plain_names(fields[role])
    renamed = {old: new for old, new in names.items() if new not in fields}
    return TYPES.get(kind, kind), {renamed.get(name, name): _SORTING_HINT.sub("", fields[name]) for name in fields}


def inherited(kind: str, parent: Fields) -> Fields:
    """What an entry of this type takes from the one that its `crossref` names."""
    fields = {name: parent[name] for name in INHERITED if name in parent}
    whole = "booktitle" if kind in PARTS else "journal" if kind == "article" else "maintitle"
    if "title" in parent and whole not in fields:
        fields[whole] = parent["title"]
        if whole == "booktitle" and "subtitle" in parent:
            fields["booksubtitle"] = parent["subtitle"]
    return fields


def _plain_names(names: str) -> str:
    """`family=Driem, given=George, prefix=van` becomes `van Driem, George`."""
    from simplepybtex.bibtex.utils import split_name_list

    def plain(name: str) -> str:
        parts = {part: value.strip() for part, value in _NAME_PART.findall(name)}
        if "family" not in parts:
            return name
        last = f"{parts.get('prefix', '')} {parts['family']}".strip()
        return ", ".join(filter(None, [last, parts.get("suffix"), parts.get("given")]))

    return " and ".join(map(plain, split_name_list(names))) if "family=" in names else names
