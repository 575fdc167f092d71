"""Digests of what a tree reads of each concept, by which to tell later whether that has changed."""

import hashlib
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.cognates.pairs import upper_triangle
from engine.cognates.proposals import with_proposals
from engine.cognates.result import ConceptProposal, Detection
from engine.trees.cognacy import UNKNOWN, ConceptSets, concept_sets
from engine.trees.selection import restricted
from engine.trees.settings import TreeSettings
from engine.wordlist import Form, Wordlist


class Fingerprint(NamedTuple):
    words: str  # with their loan marks
    judgments: str
    proposals: str


def fingerprints(
    wordlist: Wordlist, settings: TreeSettings, detection: Detection | None = None, *, detects: bool = False
) -> dict[str, Fingerprint]:
    """For each chosen concept that has words. Sets go by their members, so a new number for one changes nothing.

    Every method reads sets, if only to list them for a branch or to rank concepts. `detection` holds the proposals
    that the tree is given. One that `detects` its own reads all sounds and judgments, whatever its policies.
    """
    languages = set(settings.languages) or {language.id for language in wordlist.languages}
    wordlist = restricted(wordlist, languages, set(settings.concepts) or {concept.id for concept in wordlist.concepts})
    wordlist = replace(wordlist, judgments=[] if settings.sets == "proposed" else wordlist.judgments, proposals=[])
    wordlist = with_proposals(wordlist, detection) if detection else wordlist
    drawn_from = detection.concepts if detection and settings.sample_sets and settings.resamples else {}
    judged = wordlist.word_sets()

    def word(form: Form) -> tuple[object, ...]:
        is_heard = detects or (settings.uses_sounds and (not form.loan or settings.loans == "keep"))
        return form.id, form.language, form.loan, is_heard and (form.segments or form.text)

    found = {}
    for sets, forms in zip(concept_sets(wordlist, settings), wordlist.forms_by_concept().values(), strict=True):
        judged_sets, proposed_sets = _members(sets, judged)
        found[sets.concept] = Fingerprint(
            _digest(sorted(map(word, forms))),
            _digest(
                judged_sets,
                _morphemes(sets, forms),
                detects and sorted((form.id, judged.get(form.id)) for form in forms),
            ),
            _digest(proposed_sets, _chances(sets, drawn_from.get(sets.concept))),
        )
    return found


def _members(sets: ConceptSets, judged: Collection[str]) -> tuple[list[list[str]], list[list[str]]]:
    """The judged words of each set, and all words of each set for which some are proposed."""
    placed: dict[int, list[str]] = defaultdict(list)
    proposed: dict[int, list[str]] = defaultdict(list)
    for form, number, is_proposed in zip(sets.forms, sets.sets.tolist(), sets.proposed.tolist(), strict=True):
        if number != UNKNOWN or form in judged:
            (proposed if is_proposed else placed)[number].append(form)
    filled = sorted(sorted(forms + placed.get(number, [])) for number, forms in proposed.items())
    unknown = sorted(placed.pop(UNKNOWN, []))
    return [unknown, *sorted(map(sorted, placed.values()))], filled


def _morphemes(sets: ConceptSets, forms: list[Form]) -> list[tuple[object, ...]]:
    """As a branch's list shows them."""
    segments = {form.id: form.segments for form in forms}
    return sorted(
        (form, sorted(span), segments[form]) for form, span in zip(sets.forms, sets.spans, strict=True) if span
    )


def _chances(sets: ConceptSets, proposal: ConceptProposal | None) -> str:
    """Of the probabilities by which the proposed words are grouped afresh."""
    if proposal is None or not sets.proposed.any():
        return ""
    forms, present = np.array(sets.forms, object), set(sets.forms)
    proposed = set(forms[sets.proposed])
    pairs = np.outer([form in present for form in proposal.forms], [form in proposed for form in proposal.forms])
    read = proposal.probabilities[(pairs | pairs.T)[upper_triangle(len(pairs))]]
    return hashlib.blake2b(read.tobytes()).hexdigest()


def _digest(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(), digest_size=8).hexdigest()
