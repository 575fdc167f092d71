"""The cognate sets as a list to print: one self-contained page, concept by concept and set by set."""

from collections import defaultdict
from html import escape

from engine.wordlist import GAP, CognateSet, Form, Judgment, Wordlist

STYLE = """
@page { margin: 20mm; @bottom-center { content: counter(page); font-size: 9pt; } }
body { font: 11pt/1.45 "Charis SIL", "Gentium Plus", "Doulos SIL", "Noto Serif", serif; color: #111;
  max-width: 46em; margin: 2em auto; padding: 0 1em; }
h1 { font-size: 1.7em; margin-bottom: .2em; }
h2 { font-size: 1.2em; border-bottom: .5pt solid #999; margin: 1.6em 0 .4em; break-after: avoid; }
h3 { font-size: 1em; margin: .9em 0 .15em; break-after: avoid; }
p { margin: .2em 0; white-space: pre-line; }
table { border-collapse: collapse; margin-left: 1.5em; }
tr { break-inside: avoid; }
th { font-weight: normal; text-align: left; width: 12em; }
td, th { padding: 0 .45em 0 0; vertical-align: baseline; }
td.form { font-style: italic; min-width: 9em; }
td.sound { text-align: center; min-width: .9em; }
small, .about { color: #555; font-size: .88em; font-weight: normal; }
section > .about { margin-left: 1.7em; }
@media print { body { margin: 0; padding: 0; max-width: none; } }
"""


def write_etymologies(wordlist: Wordlist) -> bytes:
    page = _Page(wordlist)
    title = escape(wordlist.name or "Cognate sets")
    held = "judgments, and a program's proposals where marked" if wordlist.proposals else "judgments only"
    counts = f"{len(wordlist.languages):,} languages, {len(wordlist.forms):,} words, {len(page.members):,} sets"
    return "\n".join(
        [
            f'<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n<title>{title}</title>',
            f"<style>{STYLE}</style>",
            f'<h1>{title}</h1>\n<p class="about">{counts}. This list holds {held}.</p>',
            *(page.concept(concept, forms) for concept, forms in wordlist.forms_by_concept().items()),
            "</html>\n",
        ]
    ).encode()


class _Page:
    def __init__(self, wordlist: Wordlist) -> None:
        self.languages = {language.id: language.name for language in wordlist.languages}
        self.language_order = {key: position for position, key in enumerate(self.languages)}
        self.concepts = {concept.id: concept.name for concept in wordlist.concepts}
        self.forms = {form.id: form for form in wordlist.forms}
        self.sets = {cognate_set.id: cognate_set for cognate_set in wordlist.sets}
        self.proposed = {id(proposal) for proposal in wordlist.proposals}
        self.members: dict[str, list[Judgment]] = defaultdict(list)
        self.sets_of: dict[str, list[str]] = defaultdict(list)
        for judgment in wordlist.judgments + wordlist.proposals:
            self.members[judgment.cognate_set].append(judgment)
            self.sets_of[judgment.form].append(judgment.cognate_set)
        self.listed: dict[str, tuple[int, str]] = {}  # each set's running number, and the concept it stands under

    def concept(self, concept: str, forms: list[Form]) -> str:
        parts = [f"<h2>{escape(self.concepts[concept])}</h2>"]
        keys = dict.fromkeys(key for form in forms for key in self.sets_of[form.id])
        elsewhere = [self.listed[key] for key in keys if key in self.listed]
        for key in sorted((key for key in keys if key not in self.listed), key=lambda key: -len(self.members[key])):
            self.listed[key] = len(self.listed) + 1, concept
            parts.append(self._set(self.sets.get(key) or CognateSet(key), concept))
        if elsewhere:
            others = ", ".join(f"{number} (‘{escape(self.concepts[under])}’)" for number, under in sorted(elsewhere))
            parts.append(f'<p class="about">See also {others}.</p>')
        unjudged = [form for form in forms if not self.sets_of[form.id]]
        if unjudged:
            words = "; ".join(
                f"{escape(self.languages[form.language])} <i>{escape(form.text)}</i>" for form in unjudged
            )
            parts.append(f'<p class="about">Not yet judged: {words}.</p>')
        return "\n".join(parts)

    def _set(self, cognate_set: CognateSet, concept: str) -> str:
        members = sorted(
            self.members[cognate_set.id], key=lambda each: self.language_order[self.forms[each.form].language]
        )
        is_proposed = all(id(member) in self.proposed for member in members)
        label = "proposed" if is_proposed else f"set {escape(cognate_set.id)}"
        width = max(len(member.alignment) for member in members)
        about = [cognate_set.note, "; ".join(cognate_set.sources)]
        return "".join(
            [
                f"<section><h3>{self.listed[cognate_set.id][0]}. <i>{escape(cognate_set.proto_form)}</i> ",
                f"<small>{label}</small></h3>\n<table>",
                *(self._member(member, concept, width, is_proposed) for member in members),
                "</table>",
                *(f'<p class="about">{escape(text)}</p>' for text in about if text),
                "</section>",
            ]
        )

    def _member(self, judgment: Judgment, concept: str, width: int, is_set_proposed: bool) -> str:
        form = self.forms[judgment.form]
        morpheme = "".join(form.segments[position] for position in judgment.span)
        remarks = [
            f"‘{self.concepts[form.concept]}’" if form.concept != concept else "",
            f"in {morpheme}" if 0 < len(judgment.span) < len(form.segments) else "",
            (f"loan from {form.loan_source}" if form.loan_source else "loan") if form.loan else "",
            "doubtful" if judgment.doubt else "",
            "proposed" if id(judgment) in self.proposed and not is_set_proposed else "",
            judgment.note,
        ]
        sounds = [*judgment.alignment, *[""] * (width - len(judgment.alignment))]
        cells = "".join(f'<td class="sound">{"–" if sound == GAP else escape(sound)}</td>' for sound in sounds)
        return (
            f'<tr><th scope="row">{escape(self.languages[form.language])}</th><td class="form">{escape(form.text)}</td>'
            f"{cells}<td><small>{escape('; '.join(filter(None, remarks)))}</small></td></tr>\n"
        )
