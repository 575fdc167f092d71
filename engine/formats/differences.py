"""What a newer file would add to a wordlist, and correct in it. It never removes anything."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import partial
from itertools import product
from operator import attrgetter
from typing import Any, Generic, TypeVar

from engine.formats.alignments import judged_segments
from engine.formats.cells import nfc, unused
from engine.formats.labels import numbers_after
from engine.formats.reading import Reading
from engine.formats.text import INVISIBLE
from engine.sounds.profiles import Profile
from engine.sounds.respelling import follow_alignment, respell
from engine.sounds.segmentation import segment
from engine.sounds.slices import follow_span
from engine.wordlist import GAP, CognateSet, Concept, Form, Judgment, Language, Transcription, Wordlist

# How alike two spellings must be for one to count as a correction of the other, in a file without IDs.
CORRECTION_SIMILARITY = 0.6
_ADDED_BY_EXPORT = re.compile("^(LANGUAGE|CONCEPT)_|_IN_SOURCE$")
_WORD = attrgetter("language", "concept", "text")
_CELLS = attrgetter("text", "segments", "note", "sources", "extra")  # all that a file can correct
Named = TypeVar("Named", Language, Concept)


@dataclass(frozen=True, slots=True)
class Past:
    """What people have since corrected or removed, under its ID. An older file must not bring it back."""

    languages: list[Language] = field(default_factory=list)
    concepts: list[Concept] = field(default_factory=list)
    forms: list[Form] = field(default_factory=list)  # segments, notes and sources only where they were corrected


@dataclass(slots=True)
class Differences:
    """Everything here goes by the IDs of the present wordlist, and by free ones for what is new."""

    languages: list[Language]
    concepts: list[Concept]
    removed_languages: list[Language]  # the file has them still
    removed_concepts: list[Concept]
    forms: list[Form] = field(default_factory=list)
    corrections: list[tuple[Form, Form]] = field(default_factory=list)  # before and after
    stale: set[str] = field(default_factory=set)  # the corrected forms whose segments could not follow
    unchanged: int = 0
    unnumbered: set[str] = field(default_factory=set)  # the new forms whose IDs were made up here
    outdated: int = 0  # words that were corrected or removed after the file was made
    absent: int = 0  # present words that the file lacks
    sets: list[CognateSet] = field(default_factory=list)  # the file's, under its own IDs
    judgments: list[Judgment] = field(default_factory=list)  # the file's
    loans: dict[str, str] = field(default_factory=dict)  # the file's, with their donors


def compare(
    present: Wordlist,
    reading: Reading,
    profiles: Mapping[str, Profile] | None = None,
    past: Past | None = None,
    *,
    corrections: bool = True,
    add_removed: bool = False,
) -> Differences:
    """`profiles`, by language ID, segment those words for which the file gives no segments of its own.

    The words of a removed language or concept are left out, unless `add_removed` asks for it as a new one.
    """
    incoming, profiles, past = reading.wordlist, profiles or {}, past or Past()
    languages = _match_names(present.languages, past.languages, incoming.languages, add_removed)
    concepts = _match_names(present.concepts, past.concepts, incoming.concepts, add_removed)
    found = Differences(languages.new, concepts.new, languages.removed, concepts.removed)
    forms = list(_under_present_ids(incoming.forms, languages.ids, concepts.ids))
    given_segments = {form.id: form.segments for form in forms}
    forms, outdated = _respelt(forms, present.forms, past.forms)
    has_ids = reading.table is None or "id" in reading.table.roles
    matches = _match_forms(present.forms, forms, has_ids)
    found.absent = len(present.forms) - len(matches)
    earlier: dict[str, list[Form]] = defaultdict(list)
    for form in past.forms:
        earlier[form.id].append(form)
    spoken = defaultdict(list)
    for form in present.forms:
        spoken[form.language].append(form.segments)
    taken = {form.id for form in present.forms}
    free = numbers_after(taken | given_segments.keys())
    results: dict[str, Form] = {}
    for form in forms:
        before = matches.get(form.id)
        after = _segmented(form, before, profiles.get(form.language), incoming.transcription)
        if before is None:
            if not has_ids or form.id in taken:
                after = replace(after, id=next(free))
                found.unnumbered.add(after.id)
            found.forms.append(after)
        else:
            if before.id in earlier and (overtaken := _overtaken(before, after, earlier[before.id])):
                after = replace(after, **overtaken)
                outdated.add(form.id)
            after = _corrected(before, after) if corrections else before
            if after.text != before.text and after.segments == before.segments:
                profile = profiles.get(form.language)
                usual = profile.segment if profile else partial(segment, transcription=present.transcription)
                followed = respell(before.text, after.text, before.segments, usual, spoken[form.language])
                after = replace(after, segments=followed or after.segments)
                if followed is None:
                    found.stale.add(after.id)
            if after is before:
                found.unchanged += 1
            else:
                found.corrections.append((before, after))
        results[form.id] = after
        if form.loan:
            found.loans[after.id] = form.loan_source
    found.outdated = len(outdated) + len(incoming.forms) - len(given_segments)
    kept = [judgment for judgment in incoming.judgments if judgment.form in results]
    carried = (_carried_over(each, results[each.form], given_segments[each.form]) for each in kept)
    found.judgments = list(filter(None, carried))
    emptied = {each.cognate_set for each in incoming.judgments} - {each.cognate_set for each in found.judgments}
    found.sets = [each for each in incoming.sets if each.id not in emptied]
    return found


def continue_judgments(present: Wordlist, found: Differences) -> tuple[list[CognateSet], list[Judgment]]:
    """The file's judgments of words that have none yet, and the new sets that they need.

    A set of the file continues the present set that all its judged words are in. If they are in several, the file
    disagrees with the present judgments, and that set is left out.
    """
    held: dict[str, list[Judgment]] = defaultdict(list)
    for judgment in present.judgments:
        held[judgment.form].append(judgment)
    members: dict[str, list[Judgment]] = defaultdict(list)
    for judgment in found.judgments:
        members[judgment.cognate_set].append(judgment)
    taken = {cognate_set.id for cognate_set in present.sets}
    sets, judgments = [], []
    for cognate_set in found.sets:
        known = [
            {other.cognate_set for other in held[each.form] if other.span == each.span}
            for each in members[cognate_set.id]
            if held[each.form]
        ]
        waiting = [each for each in members[cognate_set.id] if not held[each.form]]
        shared = set.intersection(*known) if known else set()
        if not waiting or (known and not shared):
            continue
        if shared:  # the file's alignment need not fit the present one
            judgments += [replace(each, cognate_set=min(shared), alignment=(), id="") for each in waiting]
        else:
            sets.append(replace(cognate_set, id=unused(cognate_set.id, taken)))
            taken.add(sets[-1].id)
            judgments += [replace(each, cognate_set=sets[-1].id, id="") for each in waiting]
    return sets, judgments


@dataclass(slots=True)
class _Names(Generic[Named]):
    """What becomes of the file's languages, or of its concepts."""

    ids: dict[str, str] = field(default_factory=dict)  # for the ID in the file, unless it is left out
    new: list[Named] = field(default_factory=list)
    removed: list[Named] = field(default_factory=list)


def _match_names(present: list[Named], past: list[Named], incoming: list[Named], add_removed: bool) -> _Names[Named]:
    """An ID alone is no proof: many count from 1."""
    keys: list[Callable[[Named], object]] = [
        lambda item: (item.id, item.name),
        lambda item: item.name,
        lambda item: item.name.casefold(),
    ]
    matches: dict[str, str] = {}
    free = {item.id for item in present + past}
    taken, live = set(free), {item.id for item in present}
    for known, key in product((present, past), keys):
        by_key = {key(item): item.id for item in reversed(known) if item.id in free}
        for item in incoming:
            if item.id not in matches and (match := by_key.get(key(item))) in free:
                matches[item.id] = match
                free.remove(match)
    names: _Names[Named] = _Names()
    for item in incoming:
        has_only_id = item.name == item.id and item.id in free
        match = matches.get(item.id, item.id if has_only_id else None)
        if match in live:
            names.ids[item.id] = match
            continue
        if match:
            names.removed.append(item)
        if add_removed or not match:
            names.new.append(replace(item, id=unused(item.id, taken)))
            names.ids[item.id] = names.new[-1].id
            taken.add(names.new[-1].id)
    return names


def _under_present_ids(forms: list[Form], languages: dict[str, str], concepts: dict[str, str]) -> Iterator[Form]:
    for form in forms:
        language, concept = languages.get(form.language), concepts.get(form.concept)
        if language == form.language and concept == form.concept:
            yield form
        elif language and concept:
            yield replace(form, language=language, concept=concept)


def _respelt(incoming: list[Form], present: list[Form], past: list[Form]) -> tuple[list[Form], set[str]]:
    """In today's spelling and without the words that were removed; and the IDs of those that either touches."""
    if not past:
        return incoming, set()
    by_id, in_file = {form.id: form for form in present}, set(map(_WORD, incoming))
    former: dict[object, dict[str, Form | None]] = defaultdict(dict)  # the words that were so spelt, as they are now
    for form in past:
        now = by_id.get(form.id)
        if now is None or _WORD(now) not in in_file:
            former[_WORD(form)][form.id] = now
    # A word that is so spelt today keeps its row.
    own = {form.id for form in incoming if form.id in by_id and _WORD(by_id[form.id]) == _WORD(form)}
    rowless = Counter(_WORD(form) for form in present if form.id not in own)
    forms, outdated = [], set()
    for form in incoming:
        word = _WORD(form)
        changed = former.get(word)
        if not changed or form.id in own:
            forms.append(form)
        elif rowless[word] and not changed.get(form.id):
            rowless[word] -= 1
            forms.append(form)
        else:
            outdated.add(form.id)
            if now := changed.pop(form.id if form.id in changed else next(iter(changed))):
                forms.append(replace(form, text=now.text, segments=now.segments, note=now.note or form.note))
    return forms, outdated


def _segmented(form: Form, before: Form | None, profile: Profile | None, transcription: Transcription) -> Form:
    """Segments that merely follow from the spelling give way to the present word's, or to the language's profile."""
    if before and before.text == form.text:
        better = before.segments
    elif profile:
        better = profile.segment(form.text)
    else:
        return form
    if better and better != form.segments and form.segments == segment(form.text, transcription):
        return replace(form, segments=better, guessed=False)
    return form


def _overtaken(present: Form, given: Form, earlier: list[Form]) -> dict[str, Any]:
    """The present values of those fields in which the file still has what someone corrected."""
    return {
        name: getattr(present, name)
        for name in ("segments", "note", "sources")
        if (value := getattr(given, name))
        and value != getattr(present, name)
        and any(value == getattr(form, name) for form in earlier)
    }


def _match_forms(present: list[Form], incoming: list[Form], has_ids: bool) -> dict[str, Form]:
    """The present form for an incoming ID. Only words of one language and concept can match."""
    matches: dict[str, Form] = {}
    free = {form.id: form for form in present}

    def match_by_id(same: Callable[[Form], object]) -> None:
        for form in incoming:
            if form.id not in matches and form.id in free and same(free[form.id]) == same(form):
                matches[form.id] = free.pop(form.id)

    match_by_id(_WORD)
    incoming = [form for form in incoming if form.id not in matches]
    spelt: dict[object, list[str]] = defaultdict(list)
    for form in reversed(free.values()):
        spelt[_WORD(form)].append(form.id)
    for form in incoming:
        if candidates := spelt.get(_WORD(form)):
            matches[form.id] = free.pop(candidates.pop())
    if has_ids:
        match_by_id(attrgetter("language", "concept"))
    left: dict[tuple[str, str], list[Form]] = defaultdict(list)
    for form in free.values():
        left[form.language, form.concept].append(form)
    for form in incoming:
        if form.id not in matches and (others := left.get((form.language, form.concept))):
            similarity, position = max((_similarity(form, other), at) for at, other in enumerate(others[:20]))
            if similarity >= CORRECTION_SIMILARITY:
                matches[form.id] = others.pop(position)
    return matches


def _similarity(one: Form, other: Form) -> float:
    return SequenceMatcher(None, one.text, other.text).ratio()


def _corrected(before: Form, given: Form) -> Form:
    """An empty cell erases nothing, and a loan mark is a judgment, which a file does not change."""
    if _CELLS(given) == _CELLS(before):
        return before
    own = {name: cell for name, cell in given.extra.items() if not _ADDED_BY_EXPORT.search(name)}
    after = replace(
        before,
        text=_newer(before.text, given.text),
        segments=given.segments or before.segments,
        guessed=before.guessed if given.segments in ((), before.segments) else given.guessed,
        note=_newer(before.note, given.note),
        sources=given.sources or before.sources,
        extra=before.extra | {name: _newer(before.extra.get(name, ""), cell) for name, cell in own.items()},
    )
    return before if after == before else after


def _newer(present: str, given: str) -> str:
    """What a trip through a table does to spaces and invisible marks is no correction."""
    if not given or given == present or given.split() == nfc(INVISIBLE.sub("", present)).split():
        return present
    return given


def _carried_over(judgment: Judgment, form: Form, given_segments: tuple[str, ...]) -> Judgment | None:
    """A slice follows its sounds, or goes with them. An alignment holds only where they map one to one."""
    if form.segments == given_segments:
        return judgment if judgment.form == form.id else replace(judgment, form=form.id)
    span = judgment.span and follow_span(judgment.span, given_segments, form.segments)
    moved = replace(judgment, form=form.id, span=span)
    old = tuple(cell for cell in judgment.alignment if cell != GAP)
    moved.alignment = follow_alignment(judgment.alignment, old, judged_segments(form, moved)) or ()
    return moved if span or not judgment.span else None
