"""What a newer file would add to a wordlist, and correct in it. It never removes anything."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from itertools import count
from typing import TypeVar

from engine.formats.cells import nfc, unused
from engine.formats.labels import is_number
from engine.formats.reading import Reading
from engine.formats.text import INVISIBLE
from engine.sounds.profiles import Profile
from engine.sounds.segmentation import segment
from engine.wordlist import CognateSet, Concept, Form, Judgment, Language, Wordlist

# How alike two spellings must be for one to count as a correction of the other, in a file without IDs.
CORRECTION_SIMILARITY = 0.6
_ADDED_BY_EXPORT = re.compile("^(LANGUAGE|CONCEPT)_|_IN_SOURCE$")
Former = Mapping[tuple[str, str, str], str]  # the ID of the form that a language, concept and text once were
Named = TypeVar("Named", Language, Concept)


@dataclass(slots=True)
class Differences:
    """Everything here goes by the IDs of the present wordlist, and by free ones for what is new."""

    languages: list[Language]
    concepts: list[Concept]
    forms: list[Form] = field(default_factory=list)
    corrections: list[tuple[Form, Form]] = field(default_factory=list)  # before and after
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
    former: Former | None = None,
    *,
    corrections: bool = True,
) -> Differences:
    """`profiles`, by language ID, segment those words for which the file gives no segments of its own."""
    incoming = reading.wordlist
    language_ids, languages = _match_names(present.languages, incoming.languages)
    concept_ids, concepts = _match_names(present.concepts, incoming.concepts)
    found = Differences(languages, concepts, sets=incoming.sets)
    forms = [replace(f, language=language_ids[f.language], concept=concept_ids[f.concept]) for f in incoming.forms]
    given_segments = {form.id: form.segments for form in forms}
    forms, found.outdated = _brought_up_to_date(forms, present.forms, former or {})
    has_ids = reading.table is None or "id" in reading.table.roles
    matches = _match_forms(present.forms, forms, has_ids)
    found.absent = len(present.forms) - len(matches)
    taken = {form.id for form in present.forms}
    free = count(max((int(form.id) for form in present.forms + forms if is_number(form.id)), default=0) + 1)
    results: dict[str, Form] = {}
    for form in forms:
        before = matches.get(form.id)
        if form.segments == segment(form.text, incoming.transcription):
            if before and before.text == form.text:
                form.segments = before.segments or form.segments
            elif profiles and form.language in profiles:
                form.segments = profiles[form.language].segment(form.text)
        if before is None:
            after = form
            if not has_ids or form.id in taken:
                after = replace(form, id=str(next(free)))
                found.unnumbered.add(after.id)
            found.forms.append(after)
        elif corrections and (after := _corrected(before, form)) != before:
            found.corrections.append((before, after))
        else:
            after = before
            found.unchanged += 1
        results[form.id] = after
        if form.loan:
            found.loans[after.id] = form.loan_source
    kept = [judgment for judgment in incoming.judgments if judgment.form in results]
    found.judgments = [_carried_over(each, results[each.form], given_segments[each.form]) for each in kept]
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


def _brought_up_to_date(incoming: list[Form], present: list[Form], former: Former) -> tuple[list[Form], int]:
    """With the corrections and removals that were made since the file was, and the number of words that they touch."""
    spelled = {(form.language, form.concept, form.text) for form in present}
    by_id = {form.id: form for form in present}
    forms, outdated = [], 0
    for form in incoming:
        word = (form.language, form.concept, form.text)
        now = by_id.get(former.get(word, ""))
        if word not in former or (now is None and word in spelled):
            forms.append(form)
        elif now is None:
            outdated += 1
        else:
            forms.append(replace(form, text=now.text, segments=now.segments, note=now.note or form.note))
            outdated += forms[-1] != form
    return forms, outdated


def _match_names(present: list[Named], incoming: list[Named]) -> tuple[dict[str, str], list[Named]]:
    """The present ID for each incoming one, and the items that are new. An ID alone is no proof: many count from 1."""
    keys: list[Callable[[Named], object]] = [
        lambda item: (item.id, item.name),
        lambda item: item.name,
        lambda item: item.name.casefold(),
    ]
    ids: dict[str, str] = {}
    free = {item.id: item for item in present}
    for key in keys:
        by_key = {key(item): item.id for item in reversed(free.values())}
        for item in incoming:
            if item.id not in ids and key(item) in by_key:
                ids[item.id] = free.pop(by_key.pop(key(item))).id
    taken = {item.id for item in present}
    new = []
    for item in incoming:
        if item.id in ids:
            continue
        if item.name == item.id and item.id in free:  # the file has nothing but the ID
            ids[item.id] = item.id
            continue
        new.append(replace(item, id=unused(item.id, taken)))
        ids[item.id] = new[-1].id
        taken.add(new[-1].id)
    return ids, new


def _match_forms(present: list[Form], incoming: list[Form], has_ids: bool) -> dict[str, Form]:
    """The present form for an incoming ID. Only words of one language and concept can match."""
    keys: list[Callable[[Form], object]] = [lambda form: (form.id, form.text), lambda form: form.text]
    if has_ids:
        keys.append(lambda form: form.id)
    matches: dict[str, Form] = {}
    free = {form.id: form for form in present}
    for key in keys:
        by_key: dict[object, list[str]] = defaultdict(list)
        for form in reversed(free.values()):
            by_key[form.language, form.concept, key(form)].append(form.id)
        for form in incoming:
            if form.id not in matches and (candidates := by_key.get((form.language, form.concept, key(form)))):
                matches[form.id] = free.pop(candidates.pop())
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
    own = {name: cell for name, cell in given.extra.items() if not _ADDED_BY_EXPORT.search(name)}
    return replace(
        before,
        text=_newer(before.text, given.text),
        segments=given.segments or before.segments,
        note=_newer(before.note, given.note),
        sources=given.sources or before.sources,
        extra=before.extra | {name: _newer(before.extra.get(name, ""), cell) for name, cell in own.items()},
    )


def _newer(present: str, given: str) -> str:
    """What a trip through a table does to spaces and invisible marks is no correction."""
    if not given or given == present or given.split() == nfc(INVISIBLE.sub("", present)).split():
        return present
    return given


def _carried_over(judgment: Judgment, form: Form, given_segments: tuple[str, ...]) -> Judgment:
    """A slice or an alignment holds only for the segments that the file had."""
    if form.segments == given_segments:
        return replace(judgment, form=form.id)
    return replace(judgment, form=form.id, span=(), alignment=())
