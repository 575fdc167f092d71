"""A loaded CLDF dataset as a wordlist."""

from collections import Counter
from typing import Any

import orjson

from engine.errors import InputError
from engine.formats import limits
from engine.formats.alignments import settle_alignments
from engine.formats.cells import MISSING_WORDS, parse_slice
from engine.formats.checks import finish, guess_transcription
from engine.formats.cldf.judgments import CognateRows, judgments_in_forms, names_a_program, read_cognates
from engine.formats.cldf.package import Package
from engine.formats.cldf.references import missing_targets
from engine.formats.cldf.rendering import column_of, copy_columns, items_of, key_of, render
from engine.formats.cldf.rows import extras, firsts, flags, ids, lists, texts
from engine.formats.cldf.schema import (
    BORROWINGS,
    COGNATES,
    CONCEPTS,
    FIELDS,
    FILE_NAMES,
    FORMS,
    LANGUAGES,
    SETS,
    CldfTable,
    Field,
    Json,
    component_of,
)
from engine.formats.labels import guess_scope, is_number, name_sets
from engine.formats.reading import Options, Reading, Report
from engine.sounds.segmentation import segment
from engine.wordlist import GAP, CognateSet, Concept, Form, Language, Wordlist

LONGEST_ALIGNMENT = 10 * limits.WORD_SEGMENTS
PHONEMIC_SEGMENTS = Field("Phonemic_Segments")


def read_cldf(package: Package, options: Options, report: Report) -> Reading:
    tables = {name: component_of(package.tables, name) or CldfTable.new(name, url) for name, url in FILE_NAMES.items()}
    forms = _forms(tables[FORMS], report)
    wordlist = Wordlist(_languages(tables[LANGUAGES]), _concepts(tables[CONCEPTS]), list(forms.values()))
    wordlist.sets = _sets(tables[SETS])
    wordlist.bibliography = package.bibliography
    is_asjp = tables[FORMS].columns[tables[FORMS].position("text") or 0].get("dc:format") == "ASJP"
    words = [" ".join(form.segments) or form.text for form in wordlist.forms]
    wordlist.transcription = options.transcription or ("asjp" if is_asjp else guess_transcription(words, report))
    positions: dict[str, list[int]] = {name: [*range(len(table.rows))] for name, table in tables.items()}
    positions[FORMS] = [*forms]
    _add_unlisted(wordlist, tables, report)
    by_id = {form.id: form for form in wordlist.forms}
    unsegmented = _segment_the_rest(wordlist, forms, tables, report)
    borrowed = _mark_borrowings(package, tables[FORMS], by_id)

    cognates = read_cognates(tables[COGNATES], by_id, options, report)
    wordlist.judgments, wordlist.proposals = [*cognates.judgments.values()], [*cognates.proposals.values()]
    positions[COGNATES] = [*cognates.judgments, *cognates.proposals]
    if not tables[COGNATES].rows:
        _read_sets_in_forms(wordlist, tables[FORMS], forms, report)
        positions[COGNATES] = []
    reading = Reading(wordlist, [], format="CLDF")
    _settle_sets(reading, tables[SETS], options, report)
    settle_alignments(wordlist, report)

    placed = {judgment.form for judgment in items_of(wordlist, COGNATES) if judgment.span or judgment.alignment}
    wordlist.origin["cldf"] = {
        "metadata": orjson.dumps(package.metadata | {"tables": [each.description for each in package.tables]}).decode(),
        "media": package.media,
        "missing_targets": missing_targets(package.tables),
        "counts_morphemes": cognates.counts_morphemes,
        "borrowed": borrowed,
        "aligned_unsegmented": sorted(placed & unsegmented),
        "carried": {table.url: _carried(table, tables, positions, cognates) for table in package.tables},
        "spellings": {
            name: _spellings(wordlist, table, positions[name], cognates.counts_morphemes)
            for name, table in tables.items()
        },
    }
    mentioned = texts(tables[FORMS], "id") + texts(tables[COGNATES], "cognate_set")
    wordlist.origin["highest_id"] = max(filter(is_number, mentioned), key=int, default="")  # of carried rows too
    return finish(reading, report)


def _names(table: CldfTable) -> list[str]:
    return [name or key for name, key in zip(texts(table, "name"), texts(table, "id"), strict=True)]


def _languages(table: CldfTable) -> list[Language]:
    return list(
        map(Language, ids(table), _names(table), texts(table, "glottocode"), firsts(table, "group"), extras(table))
    )


def _concepts(table: CldfTable) -> list[Concept]:
    return list(map(Concept, ids(table), _names(table), texts(table, "concepticon_id"), extras(table)))


def _sets(table: CldfTable) -> list[CognateSet]:
    ignored = [parse_slice(ranges, LONGEST_ALIGNMENT) or () for ranges in lists(table, "ignored_columns")]
    columns = ids(table), texts(table, "proto_form"), texts(table, "note"), lists(table, "sources")
    return list(map(CognateSet, *columns, ignored, extras(table)))


def _forms(table: CldfTable, report: Report) -> dict[int, Form]:
    """The forms that can be read, by their row's position."""
    for attribute in ("id", "language", "concept", "text"):
        if table.position(attribute) is None:
            wanted = FIELDS[FORMS][attribute]
            raise InputError(f"{table.url} has no {wanted.name} column: none is described as “{wanted.term}”.")
    columns: list[list[Any]] = [ids(table), firsts(table, "language"), firsts(table, "concept"), texts(table, "text")]
    columns += [lists(table, "segments"), [bool(flag) for flag in flags(table, "loan")], texts(table, "loan_source")]
    columns += [texts(table, "note"), lists(table, "sources"), extras(table)]
    forms = {}
    for position, (form, concepts) in enumerate(zip(map(Form, *columns), texts(table, "concept"), strict=True)):
        place = f"row {table.numbers[position]}"
        if form.text in MISSING_WORDS and " ".join(form.segments) in MISSING_WORDS:
            report.add(f"Rows of {table.url} without a word were kept for export only", place)
        elif not form.language or not form.concept:
            report.add(f"Rows of {table.url} without a language or a concept were kept for export only", place)
        else:
            if concepts != form.concept:
                report.add(f"Words of {table.url} with several concepts were listed under the first", place)
            form.loan_source = form.loan_source if form.loan else ""
            form.text = form.text or "".join(form.segments)
            limits.check_word(form.text, form.segments, f"{table.url}, {place}")
            forms[position] = form
    if not forms:
        raise InputError(f"{table.url} is empty: it holds no words.")
    limits.check_concepts(form.concept for form in forms.values())
    return forms


def _add_unlisted(wordlist: Wordlist, tables: dict[str, CldfTable], report: Report) -> None:
    listed = {language.id for language in wordlist.languages}
    languages = [key for key in dict.fromkeys(form.language for form in wordlist.forms) if key not in listed]
    listed = {concept.id for concept in wordlist.concepts}
    concepts = [key for key in dict.fromkeys(form.concept for form in wordlist.forms) if key not in listed]
    wordlist.languages += [Language(key, key) for key in languages]
    wordlist.concepts += [Concept(key, key) for key in concepts]
    for table, keys in ((tables[LANGUAGES], languages), (tables[CONCEPTS], concepts)):
        for key in keys if table.columns else []:
            report.add(f"IDs that words refer to were added to {table.url}", key)


def _segment_the_rest(
    wordlist: Wordlist, forms: dict[int, Form], tables: dict[str, CldfTable], report: Report
) -> set[str]:
    """Words without segments get those of their alignment, or else their phonemic ones, or else a guess."""
    unsegmented = {position: form for position, form in forms.items() if not form.segments}
    if not unsegmented:
        return set()
    table, cognates = tables[FORMS], tables[COGNATES]
    rows = zip(texts(cognates, "form"), lists(cognates, "alignment"), texts(cognates, "span"), strict=True)
    aligned = {key: row for key, row, ranges in rows if row and not ranges}
    phonemic = table.values(table.find(PHONEMIC_SEGMENTS))
    taken = 0
    for position, form in unsegmented.items():
        form.segments = tuple(sound for sound in aligned.get(form.id, ()) if sound not in (GAP, "(", ")"))
        if not form.segments and phonemic[position]:
            form.segments, taken = tuple(phonemic[position].split()), taken + 1
    if taken:
        report.add(f"{taken:,} words had no segments, and took those of {PHONEMIC_SEGMENTS.name}")
    spelt = [form for form in unsegmented.values() if not form.segments]
    for form in spelt:
        form.segments, form.guessed = segment(form.text, wordlist.transcription), True
    if spelt:
        report.add(f"{len(spelt):,} words had no segments, and were segmented from their spelling")
    for form in unsegmented.values():
        limits.check_word(form.text, form.segments, f"The form {form.id}")
    return {form.id for form in unsegmented.values()}


def _mark_borrowings(package: Package, form_table: CldfTable, forms: dict[str, Form]) -> list[str]:
    """A borrowing that names its donor marks a loan, unless it is merely possible or the form table denies it."""
    table = component_of(package.tables, BORROWINGS)
    if table is None:
        return []
    denied = {
        key for key, flag in zip(texts(form_table, "id"), flags(form_table, "loan"), strict=True) if flag is False
    }
    wanted = [
        Field("Target_Form_ID", "targetFormReference"),
        Field("Source_Form_ID", "sourceFormReference"),
        Field("Source_Languoid", aliases="sourcelanguage donor"),
        Field("Likelihood"),
        Field("Borrowing_Detection_Method"),
    ]
    borrowed = []
    for target, source, donor, likelihood, method in zip(
        *(table.values(table.find(each)) for each in wanted), strict=True
    ):
        is_claimed = (source or donor) and likelihood != "possible" and not names_a_program(method)
        if is_claimed and target in forms and target not in denied:
            forms[target].loan = True
            forms[target].loan_source = forms[target].loan_source or donor
            borrowed.append(target)
    return borrowed


def _read_sets_in_forms(wordlist: Wordlist, table: CldfTable, forms: dict[int, Form], report: Report) -> None:
    for position in copy_columns(table):
        wordlist.judgments = judgments_in_forms(table, position, forms)
        if wordlist.judgments:
            report.add(f"There are no cognate rows, so the sets were read from the column {table.names[position]}")
            return
    report.add("The dataset holds no cognate judgments")


def _settle_sets(reading: Reading, table: CldfTable, options: Options, report: Report) -> None:
    wordlist = reading.wordlist
    concepts = {form.id: form.concept for form in wordlist.forms}
    judgments = items_of(wordlist, COGNATES)
    uses = [(concepts[judgment.form], judgment.cognate_set) for judgment in judgments]
    has_spans = any(judgment.span for judgment in judgments)
    reading.labels = options.labels or ("dataset" if table.rows else guess_scope(uses, morphemes=has_spans))
    names = name_sets(uses, reading.labels, report)
    for judgment, use in zip(judgments, uses, strict=True):
        judgment.cognate_set = names[use]
    listed = {cognate_set.id for cognate_set in wordlist.sets}
    judged = dict.fromkeys(judgment.cognate_set for judgment in wordlist.judgments)
    wordlist.sets += [CognateSet(key) for key in judged if key not in listed]


def _carried(
    table: CldfTable, tables: dict[str, CldfTable], positions: dict[str, list[int]], cognates: CognateRows
) -> list[list[Any]]:
    """Position, cells, and the key of the judgment that the row repeats, if it does."""
    is_modelled = tables.get(table.component) is table
    read = set(positions[table.component]) if is_modelled else set()
    repeats = cognates.repeats if table is tables[COGNATES] else {}
    return [
        [position, cells, key_of(repeats[position]) if position in repeats else ""]
        for position, cells in enumerate(table.rows)
        if position not in read
    ]


def _spellings(wordlist: Wordlist, table: CldfTable, positions: list[int], counts_morphemes: bool) -> Json:
    """For each field, how the source spells "nothing" and every cell in which it differs from the writer."""
    copies = [table.names[position] for position in copy_columns(table) if any(table.cells(position))]
    keys = [key_of(item) for item in items_of(wordlist, table.component)]
    found: Json = {}
    for attribute, ours in render(wordlist, table, copies, counts_morphemes=counts_morphemes).items():
        column = column_of(table, attribute)
        cells = table.cells(column)
        theirs = [cells[position] for position in positions]
        if attribute != "id" and table.component != COGNATES:  # what the source does not list, it says nothing of
            theirs += [""] * (len(ours) - len(theirs))
        usual = Counter(their for our, their in zip(ours, theirs, strict=False) if not our).most_common(1)
        harmless = ("expert",) if attribute == "method" else table.flag_spellings(column)[1:]
        nothing = usual[0][0] if usual and attribute in ("method", "doubt", "loan") and usual[0][0] in harmless else ""
        differing = {
            key: [our, their]
            for key, our, their in zip(keys, ours, theirs, strict=False)
            if (our or nothing) != their and _is_given_back(attribute, our, their)
        }
        found[attribute] = {"nothing": nothing, "cells": differing}
    return found


def _is_given_back(attribute: str, ours: str, theirs: str) -> bool:
    """Not so a label that held only within its concept, nor the mark on a proposal that was accepted."""
    if attribute == "cognate_set":
        return ours == theirs.strip()
    return attribute != "method" or bool(ours) or not names_a_program(theirs)
