"""Judgments named by their ids, as scripts write them: many in one edit, and all or none.

A new judgment never displaces one that is there, and a stored one changes only for someone who names its version.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from annotation.access.scope import Scope
from annotation.errors import Conflict
from annotation.history.draft import Draft
from annotation.history.editing import editing
from annotation.history.models import Edit
from annotation.review.board import sounds_of
from annotation.review.membership import reassign, retire_emptied
from annotation.review.models import CognateSet, Judgment, in_layer, read_span, write_span
from annotation.review.queue import sheets_of
from annotation.wordlists.citations import checked_citations
from annotation.wordlists.models import Form
from annotation.wordlists.words import typed
from engine.errors import InputError
from engine.wordlist import GAP, Span

MAX_JUDGMENTS = 10_000

LabelReach = Literal["concept", "dataset"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Decision:
    """What is said of a word or morpheme. `None` leaves a field as it is."""

    cognate_set: int | None = None
    new_set: str | None = None  # a label: decisions that share it go into one new set
    doubt: bool | None = None
    alignment: Sequence[str] | None = None
    note: str | None = None
    sources: Sequence[str] | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Addition(Decision):
    form: int
    span: Sequence[int] = ()
    form_version: int | None = None  # needed with a span, which counts the segments of that version
    also: bool = False  # beside the judgments that the word has


@dataclass(frozen=True, slots=True, kw_only=True)
class Amendment(Decision):
    id: int
    version: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Withdrawal:
    id: int
    version: int


@dataclass(frozen=True, slots=True)
class Outcome:
    edit: Edit | None  # none if nothing changed
    added: Sequence[Judgment]
    changed: Sequence[Judgment]


class _Word(NamedTuple):
    pk: int
    concept_id: int
    text: str
    segments: str
    version: int
    removed: bool

    def __str__(self) -> str:
        return f"“{self.text}” (form {self.pk})"


def judge(
    scope: Scope,
    add: Sequence[Addition] = (),
    change: Sequence[Amendment] = (),
    withdraw: Sequence[Withdrawal] = (),
    labels: LabelReach | None = None,
) -> Outcome:
    """`labels` says whether one label under two concepts makes one set or two. It is needed only if that occurs."""
    if len(add) + len(change) + len(withdraw) > MAX_JUDGMENTS:
        raise InputError(f"One edit may have up to {MAX_JUDGMENTS:,} judgments.")
    with editing(scope, "judge") as draft:
        batch = _Batch(draft, [one.form for one in add], [*change, *withdraw])
        decided = [(one, batch.stored[one.id].form_id) for one in change]
        batch.prepare([*decided, *((one, one.form) for one in add)], labels)
        for withdrawal in withdraw:
            draft.remove(batch.stored[withdrawal.id])
        changed = [batch.amend(one) for one in change]
        draft.flush()
        new = [batch.new_judgment(one) for one in add]
        batch.refuse_overlaps(add)
        added = draft.create(new)
        batch.refuse_doubles([*added, *changed])
        retire_emptied(draft, batch.sets_left)
        draft.summary = batch.summary({"added": len(add), "changed": len(change), "withdrew": len(withdraw)})
    return Outcome(draft.saved, added, changed)


class _Batch:
    def __init__(self, draft: Draft, form_ids: Collection[int], named: Sequence[Amendment | Withdrawal]) -> None:
        self.draft, self.layer = draft, draft.scope.layer
        self.stored = self._as_seen(named)
        self.sets_left = {judgment.cognate_set_id for judgment in self.stored.values()}
        self.forms = self._words({*form_ids, *(judgment.form_id for judgment in self.stored.values())})
        self.new_sets: dict[tuple[str, int], CognateSet] = {}  # by label and concept
        self.citations: dict[str, str] = {}

    def prepare(self, decisions: Sequence[tuple[Decision, int]], labels: LabelReach | None) -> None:
        """Check the sets and citations that the decisions name, and make the new sets."""
        if any(one.cognate_set and one.new_set for one, _ in decisions):
            raise InputError("A judgment names either a set or a new_set, not both.")
        self._check_sets({one.cognate_set for one, _ in decisions if one.cognate_set})
        cited = list({citation for one, _ in decisions for citation in one.sources or ()})
        present = {citation for judgment in self.stored.values() for citation in judgment.sources}
        self.citations = dict(zip(cited, checked_citations(self.draft.dataset, cited, present), strict=True))

        uses = dict.fromkeys((one.new_set, self.forms[form].concept_id) for one, form in decisions if one.new_set)
        repeated = [label for label, count in Counter(label for label, _ in uses).items() if count > 1]
        if repeated and labels is None:
            raise InputError(
                f"The new_set “{repeated[0]}” stands under several concepts. Give labels as “concept” if each "
                "concept has labels of its own, or as “dataset” if these words share one set."
            )
        made: dict[object, CognateSet] = defaultdict(lambda: CognateSet(layer_id=self.layer.pk))
        self.new_sets = {use: made[use[0] if labels == "dataset" else use] for use in uses}
        self.draft.create(list(made.values()))

    def amend(self, one: Amendment) -> Judgment:
        judgment = self.stored[one.id]
        form = self.forms[judgment.form_id]
        set_id = self._set_of(one, form)
        if set_id and set_id != judgment.cognate_set_id:
            reassign(self.draft, judgment, set_id)
        self.draft.update(judgment, **self._details(one, form, read_span(judgment.span)))
        return judgment

    def new_judgment(self, one: Addition) -> Judgment:
        form, span = self.forms[one.form], tuple(one.span)
        set_id = self._set_of(one, form)
        if set_id is None:
            raise InputError(f"The judgment of {form} needs a set or a new_set.")
        if span and one.form_version is None:
            raise InputError(f"A span counts the segments that you read, so give the form_version of {form}.")
        if one.form_version not in (None, form.version):
            raise Conflict(f"{form} has been changed: it is at version {form.version}, not {one.form_version}.")
        if span and (list(span) != sorted(set(span)) or span[-1] >= len(form.segments.split())):
            raise InputError(f"A span lists positions of segments in rising order: {form} has no {list(span)}.")
        return Judgment(
            layer_id=self.layer.pk,
            form_id=form.pk,
            cognate_set_id=set_id,
            span=write_span(span),
            author_id=self.draft.scope.user.pk,
            **self._details(one, form, span),
        )

    def refuse_overlaps(self, add: Sequence[Addition]) -> None:
        """A whole word overlaps with each of its morphemes."""
        stored = Judgment.all_objects.filter(in_layer(self.layer.pk), form__in={one.form for one in add}, removed=False)
        taken: dict[int, list[tuple[Sequence[int], int | None]]] = defaultdict(list)
        for form_id, span, pk in stored.values_list("form_id", "span", "pk"):
            taken[form_id].append((read_span(span), pk))
        for one in add:
            form = self.forms[one.form]
            for span, pk in taken[one.form]:
                if one.also or (one.span and span and set(one.span).isdisjoint(span)):
                    continue
                if pk is None:
                    raise InputError(f"{form} is judged twice. If it is in both sets, give also as true.")
                raise Conflict(f"{form} has judgment {pk} already. Change it or, for a second set, give also as true.")
            taken[one.form].append((one.span, None))

    def refuse_doubles(self, placed: Sequence[Judgment]) -> None:
        members = Judgment.all_objects.filter(cognate_set__in={one.cognate_set_id for one in placed}, removed=False)
        counts = Counter(members.values_list("cognate_set_id", "form_id", "span"))
        for one in placed:
            if counts[one.cognate_set_id, one.form_id, one.span] > 1:
                raise Conflict(f"That would put {self.forms[one.form_id]} in the same set twice.")

    def summary(self, counts: dict[str, int]) -> str:
        done = {verb: count for verb, count in counts.items() if count}
        if sum(done.values()) == 1:
            form = Form.objects.select_related("language").get(pk__in=self.forms)
            return f"{next(iter(done)).capitalize()} a judgment of {form.language.name} {form.text}"
        return ", ".join(f"{verb} {count:,} judgment{'s' * (count > 1)}" for verb, count in done.items()).capitalize()

    def _as_seen(self, named: Sequence[Amendment | Withdrawal]) -> dict[int, Judgment]:
        if len({one.id for one in named}) < len(named):
            raise InputError("Name each judgment only once.")
        stored = Judgment.all_objects.filter(in_layer(self.layer.pk)).in_bulk([one.id for one in named])
        for one in named:
            if one.id not in stored:
                raise InputError(f"This layer has no judgment {one.id}.")
            self.draft.expect(stored[one.id], one.version, f"Judgment {one.id}")
            if stored[one.id].removed:
                raise Conflict(f"Judgment {one.id} has been withdrawn.")
        return stored

    def _words(self, ids: set[int]) -> dict[int, _Word]:
        """A blind layer has sheets only for the concepts of its round."""
        reachable = Form.all_objects.filter(concept__in=sheets_of(self.layer).values("concept"))
        forms = {row[0]: _Word(*row) for row in reachable.filter(pk__in=ids).values_list(*_Word._fields)}
        if missing := ids - forms.keys():
            raise InputError(f"This layer has no form {min(missing)} to judge.")
        for form in forms.values():
            self.draft.scope.require_sight_of(form.concept_id)
        if gone := [form for form in forms.values() if form.removed]:
            raise Conflict(f"{gone[0]} has been removed.")
        return forms

    def _check_sets(self, ids: set[int]) -> None:
        sets = CognateSet.all_objects.filter(layer=self.layer).only("removed", "merged_into_id").in_bulk(ids)
        if missing := ids - sets.keys():
            raise InputError(f"This layer has no set {min(missing)}.")
        for pk, found in sets.items():
            if found.removed:
                fate = f"merged into set {found.merged_into_id}" if found.merged_into_id else "removed"
                raise Conflict(f"Set {pk} has been {fate}.")

    def _set_of(self, one: Decision, form: _Word) -> int | None:
        return self.new_sets[one.new_set, form.concept_id].pk if one.new_set else one.cognate_set

    def _details(self, one: Decision, form: _Word, span: Span) -> dict[str, object]:
        details: dict[str, object] = {"doubt": one.doubt, "note": one.note}
        if one.sources is not None:
            details["sources"] = [self.citations[citation] for citation in one.sources]
        if one.alignment is not None:
            word = sounds_of(form.segments, form.text, self.draft.dataset.alphabet)
            details |= {"alignment": _checked_alignment(one.alignment, form, word, span), "stale": False}
        return {name: value for name, value in details.items() if value is not None}


def _checked_alignment(cells: Iterable[str], form: _Word, word: Sequence[str], span: Span) -> str:
    alignment = typed(" ".join(cells))
    segments = [sound for position, sound in enumerate(word) if not span or position in span]
    if alignment and [cell for cell in alignment.split() if cell != GAP] != segments:
        raise InputError(f"An alignment of {form} must be “{' '.join(segments)}” with gaps as “{GAP}”.")
    return alignment
