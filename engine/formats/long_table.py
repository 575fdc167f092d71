"""Reads a table with a word a row: LingPy's, EDICTOR's, a spreadsheet's, or a wide one once unfolded."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from engine.errors import InputError
from engine.formats import limits
from engine.formats.alignments import settle_alignments
from engine.formats.cells import MISSING_WORDS, parse_flag, split_list, unused
from engine.formats.columns import plain
from engine.formats.labels import guess_scope, is_number, name_sets
from engine.formats.reading import Options, Reading, Report, Table
from engine.formats.row_sets import MORPHEME_PREFIX, row_judgments, split_labels
from engine.sounds.segmentation import segment
from engine.wordlist import BOUNDARIES, CognateSet, Concept, Form, Judgment, Language, Transcription, Wordlist

# Not inside brackets, where a comma belongs to a remark.
_SYNONYM_BREAK = re.compile(r"(?:[,;\n]|\s/\s)(?![^(\[]{0,200}[)\]])")
_SPREADSHEET_ERROR = re.compile(r"#(NAME\?|REF!|VALUE!|DIV/0!|N/A|NUM!|NULL!)")


@dataclass(slots=True)
class Entry:
    """One word's cells."""

    row: int
    cells: dict[str, str]  # by role
    extra: dict[str, str]


def read_long(table: Table, options: Options, report: Report) -> Reading:
    is_asjp = "form" in table.roles and plain(table.header[table.roles.index("form")]) == "asjp"
    transcription = options.transcription or ("asjp" if is_asjp else "ipa")
    extra_columns = kept_columns(table, report)
    entries = list(_entries(table, extra_columns, report))
    reading = build_reading(entries, transcription, options, report)
    reading.wordlist.origin["columns"] = list(extra_columns.values())
    return reading


def kept_columns(table: Table, report: Report) -> dict[int, str]:
    """A distinct name for each column that has no role."""
    names: dict[int, str] = {}
    taken: set[str] = set()
    for position, (header, role) in enumerate(zip(table.header, table.roles, strict=True)):
        if role:
            continue
        if not header:
            filled = [f"row {number}" for number, cells in table.rows if cells[position]]
            if not filled:
                continue
            if not any(table.header[position:]) and len(filled) * 2 < len(table.rows):
                raise InputError(
                    f"There are more cells in {filled[0]} than in the header. "
                    "Put quotation marks around a cell that holds the separator, or give the last column a name."
                )
            report.add("Columns without a header were kept, but not read", f"column {position + 1}")
        names[position] = unused(header or f"Column_{position + 1}", taken)
        taken.add(names[position])
    return names


def split_synonyms(entry: Entry) -> list[Entry]:
    """An entry for each word in the form cell. They share the row's set, unless it has one for each."""
    words = [word.strip() for word in _SYNONYM_BREAK.split(entry.cells.get("form", "")) if word.strip()]
    labels = split_labels(entry.cells.get("set", ""))
    entries = []
    for position, word in enumerate(words):
        if word not in MISSING_WORDS:
            cells = entry.cells | {"form": word}
            if len(labels) == len(words):
                cells["set"] = labels[position]
            if entries:
                cells["id"] = cells["form_id"] = ""
            entries.append(Entry(entry.row, cells, dict(entry.extra)))
    return entries


def _entries(table: Table, extra_columns: dict[int, str], report: Report) -> Iterator[Entry]:
    roles = [(role, position) for position, role in enumerate(table.roles) if role]
    has_comments = table.roles[0] == "id" or "segments" in table.roles
    for number, row in table.rows:
        if row == table.header or (row[0].startswith(("#", "@")) and (has_comments or not any(row[1:]))):
            continue
        extra = {name: row[position] for position, name in extra_columns.items() if row[position]}
        entry = Entry(number, {role: row[position] for role, position in roles}, extra)
        if entry.cells.get("segments", "") not in MISSING_WORDS:
            yield entry
            continue
        entry.cells["segments"] = ""
        words = split_synonyms(entry)
        if not words:
            report.add("Rows without a word were skipped", f"row {number}")
        elif len(words) > 1:
            report.add("Cells with several words were read as synonyms", f"row {number}")
        yield from words


def build_reading(entries: list[Entry], transcription: Transcription, options: Options, report: Report) -> Reading:
    if not entries:
        raise InputError("There are no words under the header: the table is empty.")
    limits.check(len(entries), limits.ROWS, "words")
    wordlist = Wordlist([], [], [], transcription=transcription)
    language_ids, language_names = _identify(entries, "language", report)
    concept_ids, concept_names = _identify(entries, "concept", report)
    languages = {key: Language(key, name) for key, name in language_names.items()}
    concepts = {key: Concept(key, name) for key, name in concept_names.items()}
    has_both = any(entry.cells.get("set") for entry in entries) and "morpheme_sets" in entries[0].cells
    prefix = MORPHEME_PREFIX if has_both else ""
    judged: list[tuple[Entry, Form, Judgment]] = []
    for entry, form_id, language_id, concept_id in zip(
        entries, _form_ids(entries), language_ids, concept_ids, strict=True
    ):
        cells, place = entry.cells, f"row {entry.row}"
        language, concept = languages[language_id], concepts[concept_id]
        language.glottocode = language.glottocode or cells.get("glottocode", "")
        language.group = language.group or cells.get("group", "")
        concept.concepticon_id = concept.concepticon_id or cells.get("concepticon", "")
        form = _form(entry, Form(form_id, language_id, concept_id, cells.get("form", "")), transcription)
        wordlist.forms.append(form)
        judged += [(entry, form, judgment) for judgment in row_judgments(form, cells, prefix, place, report)]
    wordlist.languages, wordlist.concepts = list(languages.values()), list(concepts.values())
    rows = {form.id: entry.row for form, entry in zip(wordlist.forms, entries, strict=True)}
    reading = Reading(wordlist, [], form_rows=rows)
    _add_sets(reading, judged, options, report)
    settle_alignments(wordlist, report)
    return reading


def _form(entry: Entry, form: Form, transcription: Transcription) -> Form:
    cells, place = entry.cells, f"Row {entry.row}"
    if form.text.startswith("#") and _SPREADSHEET_ERROR.fullmatch(form.text):
        raise InputError(
            f"{place} has {form.text} for a word: a spreadsheet took it for a formula. "
            "Format the cell as text, and type the word again."
        )
    limits.check_word(form.text, (), place)
    form.segments = tuple(cells.get("segments", "").split())
    if not form.segments:
        spoken = next((cell for name, cell in entry.extra.items() if plain(name) == "ipa"), form.text)
        form.segments = segment(spoken, transcription)
    form.text = form.text or "".join(" " if sound in BOUNDARIES else sound for sound in form.segments).strip() or "+"
    limits.check_word(form.text, form.segments, place)
    form.loan_source = cells.get("loan_source", "")
    if loan := cells.get("loan"):
        flag = parse_flag(loan)
        form.loan = flag is not False
        if flag is None and not form.loan_source:  # the cell names the donor
            form.loan_source = loan
    form.note = cells.get("note", "")
    form.sources = split_list(cells.get("sources", ""))
    form.extra = entry.extra
    return form


def _identify(entries: list[Entry], role: str, report: Report) -> tuple[list[str], dict[str, str]]:
    """The ID of each entry's language or concept, and the name for each ID."""
    pairs = [(entry.cells.get(role, ""), entry.cells.get(f"{role}_id", "")) for entry in entries]
    if ("", "") in pairs:
        entry = entries[pairs.index(("", ""))]
        raise InputError(f"Row {entry.row} has the word “{entry.cells.get('form', '')[:40]}”, but no {role}.")
    distinct = dict.fromkeys(pairs)
    given = {name: key for name, key in reversed(distinct) if key}
    ids: dict[tuple[str, str], str] = {}
    found: dict[tuple[str, str], str] = {}
    names: dict[str, str] = {}
    for pair in distinct:
        key = pair[1] or given.get(pair[0]) or " ".join(pair[0].split())
        name = " ".join(pair[0].removesuffix(f" ({key})").split()) or key
        if (name, key) not in found:
            found[name, key] = unused(key, names)
            names[found[name, key]] = name
        ids[pair] = found[name, key]
    spellings = Counter(name.casefold() for name in set(names.values()))
    for name in names.values():
        if spellings[name.casefold()] > 1:
            report.add(f"These {role}s differ only in letter case, and were kept apart", name)
    return [ids[pair] for pair in pairs], names


def _form_ids(entries: list[Entry]) -> list[str]:
    """The file's own IDs, and for a word without one the next free number."""
    own = [entry.cells.get("form_id", "") for entry in entries]
    repeats = Counter(own)
    rows: dict[str, int] = {}
    ids = []
    for entry, form_id in zip(entries, own, strict=True):
        # A row copied in EDICTOR has a new ID beside the old FORM_ID.
        if not form_id or (repeats[form_id] > 1 and form_id in rows):
            form_id = entry.cells.get("id", "")
            if form_id in repeats:
                form_id = ""
        if form_id and form_id in rows:
            raise InputError(f"Rows {rows[form_id]} and {entry.row} have the same ID, {form_id}: it is a duplicate.")
        rows[form_id] = entry.row
        ids.append(form_id)
    free = count(max((int(form_id) for form_id in ids if is_number(form_id)), default=0) + 1)
    return [form_id or str(next(free)) for form_id in ids]


def _add_sets(reading: Reading, judged: list[tuple[Entry, Form, Judgment]], options: Options, report: Report) -> None:
    wordlist = reading.wordlist
    uses = [(form.concept, judgment.cognate_set) for _, form, judgment in judged]
    own_ids = dict(
        pair.partition("=")[::2] for entry, _, _ in judged for pair in split_list(entry.cells.get("set_ids", ""))
    )
    whole = [use for use, (_, _, judgment) in zip(uses, judged, strict=True) if not judgment.span]
    guess = "dataset" if own_ids else guess_scope(whole or uses, morphemes=not whole)
    reading.labels = options.labels or guess
    names = name_sets(uses, reading.labels, report)
    reserved = set(own_ids.values())
    sets: dict[str, CognateSet] = {}
    for use, (entry, _, judgment) in zip(uses, judged, strict=True):
        name = names[use]
        judgment.cognate_set = own_ids.get(name) or unused(name, reserved)
        reading.set_labels[judgment.cognate_set] = use[1]
        if judgment.method and not options.accept_proposals:
            report.add("Sets that a program proposed were not taken as judgments", f"row {entry.row}")
            wordlist.proposals.append(judgment)
            continue
        judgment.method = ""
        wordlist.judgments.append(judgment)
        if judgment.cognate_set not in sets:
            sets[judgment.cognate_set] = CognateSet(judgment.cognate_set)
        # These cells are about the row's first set.
        cognate_set = sets[judgment.cognate_set]
        proto_form, note = entry.cells.pop("proto_form", ""), entry.cells.pop("set_note", "")
        cognate_set.proto_form = cognate_set.proto_form or proto_form
        cognate_set.note = cognate_set.note or note
    wordlist.sets = list(sets.values())
