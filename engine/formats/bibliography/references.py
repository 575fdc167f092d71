"""An entry as in a list of references, in the style that CLDF's tools print."""

import re

from engine.formats.bibliography.biblatex import PARTS, THESES, Fields
from engine.formats.bibliography.entries import Entry

AS_THEY_ARE = ("author", "editor", "year", "journal", "series", "volume", "number", "issue", "pages", "edition", "note")
ISSUERS = ("publisher", "school", "institution", "organization", "howpublished")
# Those of Zotero's and Glottolog's commands that pylatexenc would drop.
LETTERS = {
    **{"textbar": "|", "textless": "<", "textgreater": ">", "slash": "/", "hyphen": "-", "texteng": "ŋ"},
    **{"textopeno": "ɔ", "textepsilon": "ɛ", "textscripta": "ɑ", "textbari": "ɨ", "textbaru": "ʉ", "textesh": "ʃ"},
}


def reference(entry: Entry) -> str:
    """Empty where the names or the LaTeX cannot be read."""
    from pycldf.sources import Source

    kind, fields = _for_style(entry.type, entry.fields)
    try:
        text = _from_latex(Source(kind, entry.key, fields, _check_id=False).text())
    except (ValueError, LookupError, AttributeError, TypeError):  # pylatexenc's, for a command that lacks an argument
        return ""
    text = re.sub(r"(?<!\.)([.?!])\.(?= |$)", r"\1", text)
    doi, url = (entry.fields.get(name, "").replace("\\", "") for name in ("doi", "url"))
    return f"{text} doi: {doi}" if doi else text if url in text else f"{text} {url}"


def _for_style(kind: str, given: Fields) -> tuple[str, Fields]:
    """The style knows no subtitle, and gives a place only before a publisher."""
    fields = {name: given.get(name, "") for name in (*AS_THEY_ARE, "title_english")}
    for names in ("author", "editor"):  # which are split at any tilde outside braces
        fields[names] = re.sub(r"\\~(\{\w\}|\w)", r"{\g<0>}", fields[names])
    title, book, main = (
        ": ".join(filter(None, [given.get(f"{whose}title"), given.get(f"{whose}subtitle")]))
        for whose in ("", "book", "main")
    )
    fields["title"] = title or book or main
    if kind in PARTS:
        fields["booktitle"] = book or main
    issuer, place = next(filter(None, map(given.get, ISSUERS)), ""), given.get("address", "")
    if kind in THESES.values() and (issuer or "type" in given):
        degree = given.get("type", "dissertation" if kind == "phdthesis" else "MA thesis")
        kind, issuer = "misc", f"{given.get('school', issuer)} {degree}".strip()
    fields |= {"publisher": issuer, "address": place} if issuer else {"publisher": place}
    return kind, {name: value for name, value in fields.items() if value}


def _from_latex(text: str) -> str:
    """Many files hold plain text, in which `%`, `&`, a lone `$` and the `~` of an address mean themselves."""
    from pylatexenc.latex2text import LatexNodes2Text

    special = "%&$" if len(re.findall(r"(?<!\\)\$", text)) % 2 else "%&"
    text = re.sub(rf"(?<!\\)[{special}]", r"\\\g<0>", text)
    text = re.sub(r"\\href\{[^{}]*\}|\\url\b", "", text)
    text = re.sub(r"\\([a-z]+)\s*", lambda command: LETTERS.get(command[1], command[0]), text)
    parts = re.split(r"(?<=[\s/])~", text)
    return " ".join("~".join(map(LatexNodes2Text().latex_to_text, parts)).split())
