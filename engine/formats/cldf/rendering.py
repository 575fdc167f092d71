"""The cells that stand for a wordlist's fields. The writer uses them, and the reader compares them with its own."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from engine.formats.cells import format_slice
from engine.formats.cldf.schema import COGNATES, CONCEPTS, FIELDS, FORMS, LANGUAGES, SETS, CldfTable, term_of
from engine.formats.columns import plain, role_of
from engine.wordlist import Judgment, Span, Wordlist, morpheme_spans

PROGRAM = "cognateweb"
COPY = "copy:"  # starts the key of a column that repeats what another table says


def items_of(wordlist: Wordlist, component: str) -> Sequence[Any]:
    items: dict[str, Sequence[Any]] = {
        LANGUAGES: wordlist.languages,
        CONCEPTS: wordlist.concepts,
        FORMS: wordlist.forms,
        SETS: wordlist.sets,
        COGNATES: wordlist.judgments + wordlist.proposals,
    }
    return items[component]


def key_of(item: Any) -> str:
    """A judgment that moves to another set is another row."""
    return f"{item.id}\t{item.form}\t{item.cognate_set}" if isinstance(item, Judgment) else str(item.id)


def copy_columns(table: CldfTable) -> list[int]:
    """A form table's Cognacy and the like, or a cognate table's Form."""
    taken = {table.find(wanted) for wanted in FIELDS[table.component].values()}
    found = []
    for position, column in enumerate(table.columns):
        name = column["name"]
        if table.component == FORMS:
            is_set = role_of(name) in ("set", "morpheme_sets") or "cognacy" in plain(name)
            is_copy = is_set or term_of(column.get("propertyUrl")) == "cognatesetReference"
        else:
            is_copy = table.component == COGNATES and plain(name) == "form"
        if is_copy and position not in taken:
            found.append(position)
    return found


def column_of(table: CldfTable, key: str) -> int | None:
    """Where the cells go that `render` gives under this key."""
    return table.names.index(key.removeprefix(COPY)) if key.startswith(COPY) else table.position(key)


def morphemes_of(span: Span, segments: tuple[str, ...]) -> Span | None:
    """Which morphemes the span consists of. `None` if it cuts one."""
    morphemes = morpheme_spans(segments)
    whole = [number for number, morpheme in enumerate(morphemes) if morpheme[0] in span]
    return tuple(whole) if tuple(position for number in whole for position in morphemes[number]) == span else None


def render(
    wordlist: Wordlist, table: CldfTable, copies: list[str], *, counts_morphemes: bool = False
) -> dict[str, list[str]]:
    """A column of cells for each field, and for each of the named copy columns."""
    items = items_of(wordlist, table.component)
    columns: dict[str, list[str]] = {}
    for attribute, wanted in FIELDS[table.component].items():
        position = table.find(wanted)
        values = [getattr(item, attribute) for item in items]
        if attribute == "span":
            values = _slices(wordlist, items, counts_morphemes)
        elif attribute == "ignored_columns":
            values = [format_slice(ignored) for ignored in values]
        elif attribute == "method":
            values = [""] * len(wordlist.judgments) + [_program(each.method) for each in wordlist.proposals]
        if wanted.is_flag:
            true = table.flag_spellings(position)[0]
            values = [true if flag else "" for flag in values]
        elif wanted.separator:
            is_spaced = wanted.separator == " " and table.lists_morphemes(position)
            values = list(map((" " if is_spaced else table.separator(position, wanted.separator)).join, values))
        columns[attribute] = values
    for name in copies:
        columns[COPY + name] = _copies(wordlist, table, table.names.index(name))
    return columns


def _program(method: str) -> str:
    return method if method.startswith(PROGRAM) else f"{PROGRAM} {method}".strip()


def _slices(wordlist: Wordlist, judgments: Sequence[Judgment], counts_morphemes: bool) -> list[list[str]]:
    spans = [judgment.span for judgment in judgments]
    if counts_morphemes:
        segments = {form.id: form.segments for form in wordlist.forms}
        spans = [morphemes_of(each.span, segments[each.form]) or () for each in judgments]
    return [format_slice(span) if span else [] for span in spans]


def _copies(wordlist: Wordlist, table: CldfTable, position: int) -> list[str]:
    if table.component == COGNATES:
        texts = {form.id: form.text for form in wordlist.forms}
        return [texts[judgment.form] for judgment in items_of(wordlist, COGNATES)]
    sets: dict[str, list[str]] = defaultdict(list)
    for judgment in sorted(wordlist.judgments, key=lambda judgment: (judgment.span, judgment.cognate_set)):
        sets[judgment.form].append(judgment.cognate_set)
    is_single = term_of(table.columns[position].get("propertyUrl")) and not table.separator(position)
    separator = table.separator(position, " ")
    return [separator.join(sets[form.id][: 1 if is_single else None]) for form in wordlist.forms]
