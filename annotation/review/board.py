"""A sheet as a reviewer sees it: people's judgments, with a proposal filling in for the unjudged words."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from string import ascii_uppercase

from django.db.models import prefetch_related_objects
from django.http import Http404
from django.utils.functional import cached_property  # Python 3.11's own makes all threads share one lock

from annotation.access.scope import Scope
from annotation.detection.models import Proposal
from annotation.errors import Conflict
from annotation.review import queries
from annotation.review.completeness import left_to_judge, unjudged_morphemes
from annotation.review.models import CognateSet, Judgment, Loan, Sheet, proposal_field, read_span
from annotation.review.queue import proposes_morphemes
from annotation.wordlists.models import Form
from annotation.wordlists.ordering import language_order
from engine.cognates.result import ConceptProposal
from engine.errors import InputError
from engine.sounds.segmentation import segment
from engine.wordlist import Span, Transcription, morpheme_spans

UNSORTED = "unsorted"
NEWEST = -1  # in place of a proposal's id


@dataclass(eq=False)
class Row:
    """A word, or a morpheme. A word in two sets has two rows."""

    key: str  # the same before and after it is judged
    form: Form
    span: Span
    judgment: Judgment | None
    alphabet: Transcription
    item: int | None = None  # its place in the proposal

    @cached_property
    def word_segments(self) -> tuple[str, ...]:
        return sounds_of(self.form.segments, self.form.text, self.alphabet)

    @cached_property
    def segments(self) -> tuple[str, ...]:
        word = self.word_segments
        return tuple(word[position] for position in self.span if position < len(word)) if self.span else word

    @property
    def spelling(self) -> str:
        return "".join(self.segments) if self.span else self.form.text


@dataclass(eq=False)
class Group:
    """A judged set with any words proposed for it, a proposed set, or the words that have no set at all."""

    key: str
    cognate_set: CognateSet | None = None
    letter: str = ""
    rows: list[Row] = field(default_factory=list)

    @property
    def unjudged(self) -> list[Row]:
        return [row for row in self.rows if row.judgment is None]

    @property
    def example(self) -> str:
        """Its commonest form, by which to recognise it."""
        return Counter(row.spelling for row in self.rows).most_common(1)[0][0]


def sounds_of(segments: str, text: str, alphabet: Transcription) -> tuple[str, ...]:
    """A form without segments is segmented from its spelling, as the detector does."""
    return tuple(segments.split()) or segment(text, alphabet)


def letters() -> Iterator[str]:
    """A to Z, then A2 to Z2, and so on."""
    for lap in count(1):
        yield from (f"{letter}{lap if lap > 1 else ''}" for letter in ascii_uppercase)


def letter_place(letter: str) -> int:
    return ascii_uppercase.index(letter[0]) + len(ascii_uppercase) * (int(letter[1:] or 1) - 1)


def sheet_of(scope: Scope, concept_id: int) -> Sheet:
    scope.require_sight_of(concept_id)
    if sheets := queries.sheet(scope.layer.pk, concept_id):
        return sheets[0]
    raise Http404("There is no such concept.")


class Board:
    def __init__(
        self, scope: Scope, concept_id: int, morphemes: bool | None = False, proposal_id: int | None = NEWEST
    ) -> None:
        """With `morphemes=None`, the level at which the concept has been judged, or else last been proposed for."""
        self.scope = scope
        self._ids = (scope.layer.pk, concept_id)
        self.sheet = sheet_of(scope, concept_id)
        self.concept = self.sheet.concept = queries.concept(concept_id)[0]
        self.languages = language_order(scope.dataset)
        places = {language: place for place, language in enumerate(self.languages)}
        self.forms = sorted(queries.forms(concept_id), key=lambda form: (places[form.language_id], form.pk))
        self.judgments = queries.judgments(*self._ids)
        self.sets = {one.pk: one for one in queries.sets(*self._ids)} if self.judgments else {}
        self.morphemes = self._judged_by_morpheme() if morphemes is None else morphemes
        self.proposal = self._find_proposal(proposal_id)
        self.proposed: ConceptProposal | None = self.proposal.unpack() if self.proposal else None
        self.rows = {row.key: row for row in self._make_rows()}
        self.groups = self._make_groups()

    @cached_property
    def loans(self) -> dict[int, Loan]:
        return {loan.form_id: loan for loan in queries.loans(*self._ids)}

    @cached_property
    def comments(self) -> dict[Row, list[int]]:
        """The ids of the comments on each word. Those on a set stand beside its first word."""
        found = defaultdict(list)
        for pk, form_id, set_id in queries.commented(*self._ids):
            in_set = (
                group.rows[0]
                for group in self.groups
                if group.cognate_set and group.cognate_set.pk == set_id and group.rows
            )
            if row := self.rows.get(str(form_id)) or next(in_set, None):
                found[row].append(pk)
        return dict(found)

    @cached_property
    def proposed_at(self) -> int:
        """The revision of the dataset that the proposal was made from."""
        return (self.proposal and queries.run(self.proposal.run_id)[0].revision) or 0

    @cached_property
    def group_of(self) -> dict[Row, Group]:
        return {row: group for group in self.groups for row in group.rows}

    @cached_property
    def elsewhere(self) -> dict[int, list[Judgment]]:
        """The members that this sheet's sets have under other concepts."""
        members = queries.members_elsewhere(*self._ids) if self.sets else []
        prefetch_related_objects(members, "form__concept")
        found = defaultdict(list)
        for judgment in members:
            found[judgment.cognate_set_id].append(judgment)
        return dict(found)

    @property
    def sets_shown(self) -> list[Group]:
        return [group for group in self.groups if group.key != UNSORTED]

    @property
    def unsorted(self) -> list[Row]:
        """The rows that need a set, and have not even a proposed one."""
        rows = [row for group in self.groups if group.key == UNSORTED for row in group.rows]
        return [row for row in rows if row.form.pk not in self.loans]

    @property
    def unjudged(self) -> int:
        return len(self.unsorted) + sum(len(group.unjudged) for group in self.sets_shown)

    @cached_property
    def morphemes_left(self) -> int:
        """The unjudged morphemes of words that have judged ones. The view of whole words has no rows for them."""
        spans = defaultdict(list)
        for judgment in self.judgments:
            if judgment.span:
                spans[judgment.form_id].append(read_span(judgment.span))
        begun = [form for form in self.forms if form.pk in spans]
        return sum(
            len(left_to_judge(form.segments.split(), spans[form.pk], is_loan=form.pk in self.loans)) for form in begun
        )

    def is_current(self) -> bool:
        """Any edit to what it holds raises the sheet's version."""
        sheet = sheet_of(self.scope, self.concept.pk)
        is_pruned = self.proposal is not None and not queries.proposal_id(self.scope.layer.pk, self.proposal.pk)
        return (sheet.version, sheet.letters) == (self.sheet.version, self.sheet.letters) and not is_pruned

    def row(self, key: str) -> Row:
        if key not in self.rows:
            raise InputError("That word is no longer on this page.")
        return self.rows[key]

    def group(self, letter: str) -> Group:
        for group in self.sets_shown:
            if group.letter == letter:
                return group
        raise InputError(f"There is no set {letter}.")

    def language_name(self, row: Row) -> str:
        return self.languages[row.form.language_id][0]

    def describe(self, rows: list[Row]) -> str:
        if len(rows) > 1:
            return f"{len(rows)} {'morphemes' if self.morphemes else 'words'}"
        (row,) = rows
        return f"{self.language_name(row)} {row.spelling}"

    def free_letter(self) -> str:
        taken = {group.letter for group in self.groups}
        return next(letter for letter in letters() if letter not in taken)

    def hold(self) -> None:
        """Once someone has worked here, the sets keep their letters and the sheet its proposal, after an undo too."""
        sheets = Sheet.objects.filter(pk=self.sheet.pk)
        known = self.sheet.letters | {group.key: group.letter for group in self.sets_shown}
        if known != self.sheet.letters:
            sheets.update(letters=known)
        pointer = proposal_field(self.morphemes)
        if self.proposal and self.proposal.pk != getattr(self.sheet, f"{pointer}_id"):
            sheets.filter(**{f"{pointer}__run__automatic": True}).update(**{pointer: self.proposal})

    def _judged_by_morpheme(self) -> bool:
        if self.judgments:
            return all(judgment.span for judgment in self.judgments) or self.morphemes_left > 0
        if self.sheet.morpheme_proposal_id and self.sheet.proposal_id:
            return proposes_morphemes(self.scope.layer)
        return self.sheet.morpheme_proposal_id is not None

    def _find_proposal(self, proposal_id: int | None) -> Proposal | None:
        if proposal_id == NEWEST:
            proposal_id = self.sheet.morpheme_proposal_id if self.morphemes else self.sheet.proposal_id
        if proposal_id is None or not self.scope.layer.with_proposals:
            return None
        if found := queries.proposal(*self._ids, proposal_id):
            return found[0]
        raise Conflict("The proposal that you saw has been replaced by a newer one.")

    def _make_rows(self) -> Iterator[Row]:
        by_form = defaultdict(list)
        for judgment in self.judgments:
            by_form[judgment.form_id].append(judgment)
        items = {}
        if self.proposed:
            items = {name: item for item, name in enumerate(zip(self.proposed.forms, self.proposed.spans, strict=True))}
        morpheme_sets = {judgment.cognate_set_id for judgment in self.judgments if judgment.span}
        alphabet = self.scope.dataset.alphabet
        for form in self.forms:
            own = by_form[form.pk]
            parts = _morpheme_parts(form, own, morpheme_sets) if self.morphemes else _word_parts(own)
            for number, (span, judged) in enumerate(parts):
                row = Row(f"{form.pk}.{number}" if number else str(form.pk), form, span, judged, alphabet)
                row.item = items.get((form.identifier, span))
                if row.item is None and len(parts) == 1:
                    row.item = items.get((form.identifier, tuple(range(len(row.word_segments)))))
                yield row

    def _make_groups(self) -> list[Group]:
        groups: dict[str, Group] = {}
        shown = {row.judgment.cognate_set_id for row in self.rows.values() if row.judgment}
        named = {self.sets[pk].identifier: self.sets[pk] for pk in shown}
        for row in self.rows.values():
            cognate_set, key = None, UNSORTED
            if row.judgment:
                cognate_set = self.sets[row.judgment.cognate_set_id]
            elif self.proposal and self.proposed and row.item is not None:
                label = int(self.proposed.groups[row.item])
                cognate_set, key = named.get(self.proposed.anchors.get(label, "")), f"p{self.proposal.pk}:{label}"
            if cognate_set:
                key = set_key(cognate_set)
            groups.setdefault(key, Group(key, cognate_set)).rows.append(row)
        unsorted = groups.pop(UNSORTED, None)
        _give_letters(list(groups.values()), self.sheet.letters)
        ordered = sorted(groups.values(), key=lambda group: letter_place(group.letter))
        return [unsorted, *ordered] if unsorted else ordered


def set_key(cognate_set: CognateSet) -> str:
    return f"s{cognate_set.pk}"


def _word_parts(judgments: list[Judgment]) -> list[tuple[Span, Judgment | None]]:
    """A word that is judged only in its morphemes shows those."""
    shown = [judgment for judgment in judgments if not judgment.span] or judgments
    return [(read_span(judgment.span), judgment) for judgment in shown] or [((), None)]


def _morpheme_parts(
    form: Form, judgments: list[Judgment], morpheme_sets: set[int]
) -> list[tuple[Span, Judgment | None]]:
    """A judged slice for each that there is, and a row for each morpheme that none of them touches."""
    spans = morpheme_spans(form.segments.split()) or [()]
    parts: list[tuple[Span, Judgment | None]] = [(read_span(j.span), j) for j in judgments if j.span]
    if not parts and len(spans) == 1:
        # Files often give a simple word no slice, though it shares its set with morphemes of compounds.
        whole = [j for j in judgments if j.cognate_set_id in morpheme_sets or not form.segments]
        return [((), judgment) for judgment in whole] or [(spans[0], None)]
    parts += [(span, None) for span in unjudged_morphemes(form.segments.split(), [span for span, _ in parts])]
    return sorted(parts, key=lambda part: part[0])


def former_key(key: str) -> str:
    """Holds the letter that a set had before it took over another's, which it goes back to after an undo."""
    return f"{key} before"


def _give_letters(groups: list[Group], remembered: dict[str, str]) -> None:
    groups.sort(key=lambda group: (former_key(group.key) in remembered, group.cognate_set is None, -len(group.rows)))
    taken = set()
    for group in groups:
        known = (remembered[key] for key in (group.key, former_key(group.key)) if key in remembered)
        group.letter = next((letter for letter in known if letter not in taken), "")
        taken.add(group.letter)
    free = (letter for letter in letters() if letter not in taken)
    for group in groups:
        group.letter = group.letter or next(free)
