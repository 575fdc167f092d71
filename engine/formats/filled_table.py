"""The rows of a long table as they came, with proposals in the cells that were unjudged."""

from collections import defaultdict

from engine.formats.columns import ROLES
from engine.formats.labels import is_number
from engine.formats.long_export import proposal_mark
from engine.formats.reading import Reading, Table
from engine.formats.row_sets import MORPHEME_PREFIX, parse_label
from engine.wordlist import Form, Judgment, Wordlist, morpheme_spans


def can_fill(reading: Reading) -> bool:
    """Whether the source has a row for each word, and no earlier proposals that would go stale."""
    table = reading.table
    is_row_a_word = len(set(reading.form_rows.values())) == len(reading.form_rows)
    return bool(table and table.layout == "long" and is_row_a_word and "proposed" not in table.roles)


def filled_rows(wordlist: Wordlist, reading: Reading, table: Table) -> list[list[str]]:
    proposals: dict[str, list[Judgment]] = defaultdict(list)
    for proposal in wordlist.proposals:
        proposals[proposal.form].append(proposal)
    has_morphemes = any(proposal.span for proposal in wordlist.proposals)
    has_words = any(not proposal.span for proposal in wordlist.proposals) or not has_morphemes
    wanted = {"segments": True, "set": has_words, "morpheme_sets": has_morphemes, "proposed": bool(proposals)}
    before = [] if "id" in table.roles else ["id"]
    after = [role for role, is_wanted in wanted.items() if is_wanted and role not in table.roles]
    roles = before + table.roles + after
    header = [ROLES[role].header for role in before] + table.header + [ROLES[role].header for role in after]
    at = {role: position for position, role in enumerate(roles)}
    for role in at.keys() & {"id", "set", "morpheme_sets"}:
        header[at[role]] = ROLES[role].header
    has_sets = "set" in table.roles and any(cells[table.roles.index("set")] for _, cells in table.rows)
    prefix = MORPHEME_PREFIX if has_sets and "morpheme_sets" in table.roles else ""
    labels = _Labels(wordlist, reading, prefix)
    forms = {reading.form_rows[form.id]: form for form in wordlist.forms}
    rows = [header]
    for number, cells in table.rows:
        form = forms.get(number)
        if cells == table.header or (form is None and (before or cells[0].startswith(("#", "@")))):
            continue
        row = [""] * len(before) + cells + [""] * len(after)
        if form is not None:
            row[at["id"]] = row[at["id"]] or form.id
            row[at["segments"]] = row[at["segments"]] or " ".join(form.segments)
            _fill(row, at, form, proposals[form.id], labels, MORPHEME_PREFIX if has_sets or has_words else "")
        for role in at.keys() & {"set", "morpheme_sets"}:
            row[at[role]] = row[at[role]] or ("0" if role in after or has_words == (role == "set") else "")
        rows.append(row)
    return rows


class _Labels:
    """The file's label for a set that it has, and the next free number for a new one."""

    def __init__(self, wordlist: Wordlist, reading: Reading, prefix: str) -> None:
        self._per_concept = reading.labels == "concept"
        self._known: dict[str, str] = {}
        self._last: dict[str, int] = defaultdict(int)
        concepts = {form.id: form.concept for form in wordlist.forms}
        for judgment in wordlist.judgments:
            label = reading.set_labels[judgment.cognate_set]
            label = self._known[judgment.cognate_set] = label.removeprefix(prefix) if judgment.span else label
            if is_number(label):
                scope = concepts[judgment.form] if self._per_concept else ""
                self._last[scope] = max(self._last[scope], int(label))

    def of(self, set_id: str, concept: str) -> str:
        if set_id not in self._known:
            scope = concept if self._per_concept else ""
            self._last[scope] += 1
            self._known[set_id] = str(self._last[scope])
        return self._known[set_id]


def _fill(
    row: list[str], at: dict[str, int], form: Form, proposals: list[Judgment], labels: _Labels, prefix: str
) -> None:
    marked = []
    for proposal in proposals:
        label = labels.of(proposal.cognate_set, form.concept)
        if not proposal.span:
            if not parse_label(row[at["set"]]).name:
                row[at["set"]] = label
                marked.append(label)
            continue
        spans = morpheme_spans(form.segments)
        given = row[at["morpheme_sets"]].split()
        if not any(parse_label(each).name for each in given):
            given = ["0"] * len(spans)
        if len(given) == len(spans) and proposal.span in spans:
            given[spans.index(proposal.span)] = label
            row[at["morpheme_sets"]] = " ".join(given)
            marked.append(prefix + label)
    if marked:
        row[at["proposed"]] = proposal_mark(proposals, marked)
