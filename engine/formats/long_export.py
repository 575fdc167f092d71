"""A wordlist as a table with a word a row, in the columns that LingPy and EDICTOR know."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from engine.formats.alignments import judged_segments, with_brackets
from engine.formats.cells import format_slice, unused
from engine.formats.columns import ROLES, plain, role_of
from engine.formats.labels import guess_scope, is_number, numbers_after
from engine.formats.row_sets import MORPHEME_PREFIX
from engine.wordlist import Concept, Form, Judgment, Language, Span, Wordlist, morpheme_spans

ALWAYS_WRITTEN = ("id", "language", "concept", "form", "segments")


def long_rows(wordlist: Wordlist) -> list[list[str]]:
    """The header, then a row for each form. A column that would be empty is left out."""
    languages = {language.id: language for language in wordlist.languages}
    concepts = {concept.id: concept for concept in wordlist.concepts}
    language_names, concept_names = distinct_names(wordlist.languages), distinct_names(wordlist.concepts)
    row_ids = number_ids(form.id for form in wordlist.forms)
    forms, set_cells = wordlist.forms, list(map(SetCells(wordlist).of, wordlist.forms))
    columns = {
        "id": [row_ids[form.id] for form in forms],
        "language": [language_names[form.language] for form in forms],
        "concept": [concept_names[form.concept] for form in forms],
        "form": [form.text for form in forms],
        "segments": [" ".join(form.segments) for form in forms],
        "loan_source": [form.loan_source for form in forms],
        "note": [form.note for form in forms],
        "sources": [";".join(form.sources) for form in forms],
        "glottocode": [languages[form.language].glottocode for form in forms],
        "group": [languages[form.language].group for form in forms],
        "concepticon": [concepts[form.concept].concepticon_id for form in forms],
        "form_id": [form.id for form in forms],
        "language_id": [form.language for form in forms],
        "concept_id": [form.concept for form in forms],
        **{role: [cells.get(role, "") for cells in set_cells] for role in {"set"}.union(*set_cells)},
    }
    roles = [role for role in ROLES if role in ALWAYS_WRITTEN or (role in columns and _is_needed(role, columns))]
    if "set" not in roles and "morpheme_sets" not in roles:
        roles.insert(len(ALWAYS_WRITTEN), "set")
    header = [ROLES[role].header for role in roles]
    if wordlist.transcription == "asjp":
        header[roles.index("form")] = "ASJP"
    kept = [form.extra for form in forms]
    if "cldf" not in wordlist.origin:  # what a wide table said about its rows; CLDF has tables of its own for that
        of_language = {key: _prefixed("LANGUAGE", language) for key, language in languages.items()}
        of_concept = {key: _prefixed("CONCEPT", concept) for key, concept in concepts.items()}
        kept = [form.extra | of_language[form.language] | of_concept[form.concept] for form in forms]
    extra = _extra_columns(wordlist, kept)
    written = [columns[role] for role in roles] + [[cells.get(name, "") for cells in kept] for name in extra]
    return [header + list(extra.values()), *map(list, zip(*written, strict=True))]


def format_tsv(rows: Iterable[list[str]]) -> str:
    """LingPy's text has no quoting, so a tab or line break inside a cell becomes a space."""
    lines = []
    for row in rows:
        line = "\t".join(row)
        if line.count("\t") >= len(row) or len(line.splitlines()) > 1 or line.endswith(("\n", "\r")):
            line = "\t".join(" ".join(cell.split()) for cell in row)
        lines.append(line + "\n")
    return "".join(lines)


def distinct_names(items: Iterable[Language | Concept]) -> dict[str, str]:
    """The name for each ID, followed by the ID where two share a name."""
    names = {item.id: item.name or item.id for item in items}
    uses = Counter(names.values())
    return {key: name if uses[name] == 1 else f"{name} ({key})" for key, name in names.items()}


def number_ids(ids: Iterable[str]) -> dict[str, str]:
    """A positive integer for each ID: itself where it is one."""
    distinct = dict.fromkeys(ids)
    free = numbers_after(distinct)
    return {key: key if is_number(key) else next(free) for key in distinct}


def proposal_mark(proposals: list[Judgment], labels: Iterable[str]) -> str:
    """Names the proposed labels too, so that a reader can tell when a person has changed one."""
    return f"{proposals[0].method or 'cognateweb'}: {' '.join(labels)}" if proposals else ""


def _is_needed(role: str, columns: dict[str, list[str]]) -> bool:
    cells = columns[role]
    if role in ("form_id", "language_id", "concept_id"):
        return cells != columns["id" if role == "form_id" else role.removesuffix("_id")]
    if role == "loan":
        return any(loan and not label.startswith("-") for loan, label in zip(cells, columns["set"], strict=True))
    if role in ("set", "morpheme_sets"):
        return bool("".join(cells).strip("0 "))
    return any(cells)


def _prefixed(prefix: str, item: Language | Concept) -> dict[str, str]:
    return {f"{prefix}_{name}": cell for name, cell in item.extra.items()}


def _extra_columns(wordlist: Wordlist, kept: list[dict[str, str]]) -> dict[str, str]:
    """A header for each kept column that no reader would take for one of ours."""
    names = dict.fromkeys(wordlist.origin.get("columns", []))
    names |= dict.fromkeys(sorted({name for cells in kept for name in cells} - names.keys()))
    headers: dict[str, str] = {}
    taken: set[str] = set()
    for name in names:
        is_free = not role_of(name) or (plain(name) in ("ipa", "value") and wordlist.transcription == "ipa")
        header = name if is_free else f"{name}_IN_SOURCE"
        suffix = unused(header.lower(), taken)[len(header.lower()) :]
        headers[name] = header + suffix
        taken.add(headers[name].lower())
    return headers


class SetCells:
    """Fills the cells that hold a form's judgments and proposals."""

    def __init__(self, wordlist: Wordlist) -> None:
        self._sets = {cognate_set.id: cognate_set for cognate_set in wordlist.sets}
        self._proposed = {id(proposal) for proposal in wordlist.proposals}
        self._described: set[str] = set()
        by_form: dict[str, list[Judgment]] = defaultdict(list)
        for judgment in wordlist.judgments + wordlist.proposals:
            by_form[judgment.form].append(judgment)
        by_morpheme = any(judgment.span for judgment in wordlist.judgments + wordlist.proposals)
        self._slots = {
            form.id: _slots(by_form[form.id], morpheme_spans(form.segments) if by_morpheme else [])
            for form in wordlist.forms
        }
        self._numbers = number_ids(judgment.cognate_set for judgment in wordlist.judgments + wordlist.proposals)
        has_words = any(word for word, _, _ in self._slots.values())
        self._prefix = MORPHEME_PREFIX if has_words else ""
        self._named = self._sets_to_name(wordlist)

    def _sets_to_name(self, wordlist: Wordlist) -> set[str]:
        """Those whose ID a reader could not tell from their number."""
        concepts = {form.id: form.concept for form in wordlist.forms}
        judged = wordlist.judgments + wordlist.proposals
        whole = [each for each in judged if not each.span]
        uses = [(concepts[each.form], self._numbers[each.cognate_set]) for each in whole or judged]
        if guess_scope(uses, morphemes=not whole) == "concept":
            return set(self._numbers)  # naming them says that the numbers are dataset-wide
        named = {key for key, number in self._numbers.items() if key in self._sets and number != key}
        return named | {each.cognate_set for each in judged if each.span and self._prefix}

    def of(self, form: Form) -> dict[str, str]:
        word, morphemes, further = self._slots[form.id]
        if not (word or morphemes or further or form.loan):
            return {"set": "0"}
        cells = {
            "set": ("-" if form.loan else "") + self._numbers[word.cognate_set] if word else "0",
            "morpheme_sets": " ".join(self._numbers[each.cognate_set] if each else "0" for each in morphemes),
            "loan": "yes" if form.loan else "",
        }
        labelled = [(word, self._numbers[word.cognate_set])] if word else []
        labelled += [(each, self._prefix + self._numbers[each.cognate_set]) for each in morphemes if each]
        labelled += [(each, self._numbers[each.cognate_set]) for each in further]
        if not labelled:
            return cells
        cells["word_alignment" if any(morphemes) else "alignment"] = self._alignment(word) if word else ""
        if any(each and each.alignment for each in morphemes):
            cells["alignment"] = self._morpheme_alignment(form, morphemes)
        cells["more_sets"] = "; ".join(map(self._further_set, further))
        doubts = ["yes" if judgment.doubt else "no" for judgment, _ in labelled]
        cells["doubt"] = " ".join(doubts) if "yes" in doubts else ""
        proposed = [(judgment, label) for judgment, label in labelled if id(judgment) in self._proposed]
        cells["proposed"] = proposal_mark([judgment for judgment, _ in proposed], [label for _, label in proposed])
        cells["set_ids"] = "; ".join(
            f"{label}={judgment.cognate_set}" for judgment, label in labelled if judgment.cognate_set in self._named
        )
        first = self._sets.get(labelled[0][0].cognate_set)
        if first and id(labelled[0][0]) not in self._proposed:
            cells["proto_form"] = first.proto_form
            cells["set_note"] = "" if first.id in self._described else first.note
            self._described.add(first.id)
        return cells

    def _alignment(self, judgment: Judgment) -> str:
        cognate_set = self._sets.get(judgment.cognate_set)
        return " ".join(with_brackets(judgment.alignment, cognate_set.ignored_columns if cognate_set else ()))

    def _morpheme_alignment(self, form: Form, morphemes: list[Judgment | None]) -> str:
        rows = []
        for span, judgment in zip(morpheme_spans(form.segments), morphemes, strict=True):
            unaligned = " ".join(judged_segments(form, Judgment(form.id, "", span)))
            rows.append(self._alignment(judgment) if judgment and judgment.alignment else unaligned)
        return " + ".join(rows)

    def _further_set(self, judgment: Judgment) -> str:
        ranges = f" [{' '.join(format_slice(judgment.span))}]" if judgment.span else ""
        return f"{self._numbers[judgment.cognate_set]}{ranges} {self._alignment(judgment)}".strip()


def _slots(
    judgments: list[Judgment], spans: list[Span]
) -> tuple[Judgment | None, list[Judgment | None], list[Judgment]]:
    """The judgment for COGID, those for COGIDS, and those that fit neither."""
    word = None
    morphemes: list[Judgment | None] = [None] * len(spans)
    further = []
    for judgment in judgments:
        if not judgment.span and word is None:
            word = judgment
        elif judgment.span in spans and morphemes[spans.index(judgment.span)] is None:
            morphemes[spans.index(judgment.span)] = judgment
        else:
            further.append(judgment)
    return word, morphemes, further
