"""Builds a wordlist from the cells of each word, whatever layout they came in."""

from engine.errors import InputError
from engine.formats import limits
from engine.formats.alignments import settle_alignments
from engine.formats.cells import SPREADSHEET_ERRORS, parse_flag, split_list, unused
from engine.formats.checks import guess_transcription
from engine.formats.columns import plain
from engine.formats.identities import form_ids, identify
from engine.formats.labels import guess_scope, name_sets
from engine.formats.reading import Entry, Options, Reading, Report
from engine.formats.row_sets import MORPHEME_PREFIX, row_judgments
from engine.sounds.segmentation import segment
from engine.wordlist import BOUNDARIES, CognateSet, Concept, Form, Judgment, Language, Transcription, Wordlist


def build_reading(entries: list[Entry], options: Options, report: Report) -> Reading:
    if not entries:
        raise InputError("There are no words under the header: the table is empty.")
    limits.check(len(entries), limits.ROWS, "words")
    limits.check_concepts(entry.cells.get("concept_id") or entry.cells.get("concept", "") for entry in entries)
    _take_spaced_forms_as_segments(entries, report)
    words = [entry.cells.get("segments") or entry.cells["form"] for entry in entries]
    transcription = options.transcription or guess_transcription(words, report)
    wordlist = Wordlist([], [], [], transcription=transcription)
    language_ids, language_names = identify(entries, "language", report)
    concept_ids, concept_names = identify(entries, "concept", report)
    languages = {key: Language(key, name) for key, name in language_names.items()}
    concepts = {key: Concept(key, name) for key, name in concept_names.items()}
    has_both = any(entry.cells.get("set") for entry in entries) and "morpheme_sets" in entries[0].cells
    prefix = MORPHEME_PREFIX if has_both else ""
    judged: list[tuple[Entry, Form, Judgment]] = []
    for entry, form_id, language_id, concept_id in zip(
        entries, form_ids(entries), language_ids, concept_ids, strict=True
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


def _take_spaced_forms_as_segments(entries: list[Entry], report: Report) -> None:
    """In some sheets the words themselves are written "h a n t"."""
    plain_entries = [entry for entry in entries if not entry.cells.get("segments")]
    sample = [entry.cells["form"].split() for entry in plain_entries[:200]]
    spaced = sum(
        len(parts) > 1 and sum(len(segment(part[:20])) for part in parts) < 1.75 * len(parts) for parts in sample
    )
    if spaced > 0.7 * len(sample):
        report.add("The words have spaces between their sounds, and were taken as segmented")
        for entry in plain_entries:
            entry.cells["segments"] = entry.cells["form"]


def _form(entry: Entry, form: Form, transcription: Transcription) -> Form:
    cells, place = entry.cells, f"Row {entry.row}"
    if form.text in SPREADSHEET_ERRORS:
        raise InputError(
            f"{place} has {form.text} for a word: a spreadsheet took it for a formula. "
            "Format the cell as text, and type the word again."
        )
    limits.check_word(form.text, (), place)
    form.segments = tuple(cells.get("segments", "").split())
    if not form.segments:
        others = {plain(name): cell for name, cell in entry.extra.items()}
        phonemic = tuple(others.get("phonemicsegments", "").split())
        form.segments = phonemic or segment(others.get("ipa", form.text), transcription)
        form.guessed = not phonemic and "ipa" not in others
    form.text = form.text or "".join(" " if sound in BOUNDARIES else sound for sound in form.segments).strip() or "+"
    limits.check_word(form.text, form.segments, place)
    form.loan_source = cells.get("loan_source", "")
    form.loan = bool(form.loan_source)
    if loan := cells.get("loan"):
        flag = parse_flag(loan)
        form.loan = flag is not False
        if flag is None and not form.loan_source:  # the cell names the donor
            form.loan_source = loan
    form.note = cells.get("note", "")
    form.sources = split_list(cells.get("sources", ""))
    form.extra = entry.extra
    return form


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
    _report_odd_labels(judged, report)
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


def _report_odd_labels(judged: list[tuple[Entry, Form, Judgment]], report: Report) -> None:
    """A label such as "about 3" among numbers names a set of its own, which is hardly what was meant."""
    odd = [(entry, each) for entry, _, each in judged if not each.cognate_set.removeprefix(MORPHEME_PREFIX).isdigit()]
    if len(odd) * 4 <= len(judged):
        for entry, judgment in odd:
            message = "These set labels are not numbers like the rest, and name sets of their own"
            report.add(message, f"“{judgment.cognate_set}” in row {entry.row}")
