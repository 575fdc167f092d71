"""Which language has which set, once the policies for loans, doubt, morphemes and unjudged words are applied."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.trees.settings import TreeSettings
from engine.wordlist import Form, Judgment, Span, Wordlist

UNKNOWN = -1
PROPOSED = "proposed "  # begins the label of a set that only the machine has seen


@dataclass(frozen=True, slots=True)
class ConceptSets:
    """The arrays have an entry for each word in each of its sets."""

    concept: str
    labels: list[str]  # a judged set goes by its identifier
    forms: list[str]
    languages: NDArray[np.int32]  # positions in the wordlist's languages
    sets: NDArray[np.int32]  # positions in `labels`; UNKNOWN for a word that might be in any set
    proposed: NDArray[np.bool_]
    spans: list[Span]  # the part of the word that is in the set


def concept_sets(wordlist: Wordlist, settings: TreeSettings) -> list[ConceptSets]:
    """The sets of every concept that has words. A set that spans concepts appears in each."""
    positions = {language.id: position for position, language in enumerate(wordlist.languages)}
    judgments = _by_form(wordlist.judgments)
    proposals = _by_form(_marked_proposals(wordlist)) if settings.sets != "judged" else {}
    placings = proposals | judgments
    found = []
    for concept, forms in wordlist.forms_by_concept().items():
        placed = [(form, _labels(form, placings.get(form.id, []), settings)) for form in forms]
        entries = [(form, label) for form, spans in placed for label in spans]
        labels = list(dict.fromkeys(label for _, label in entries if label is not None))
        numbers = {None: UNKNOWN} | {label: number for number, label in enumerate(labels)}
        is_proposed = [
            form.id in proposals and form.id not in judgments and (not form.loan or settings.loans == "keep")
            for form, _ in entries
        ]
        found.append(
            ConceptSets(
                concept,
                labels,
                forms=[form.id for form, _ in entries],
                languages=np.array([positions[form.language] for form, _ in entries], np.int32),
                sets=np.array([numbers[label] for _, label in entries], np.int32),
                proposed=np.array(is_proposed, np.bool_),
                spans=[span for _, spans in placed for span in spans.values()],
            )
        )
    return found


def _marked_proposals(wordlist: Wordlist) -> list[Judgment]:
    judged = {judgment.cognate_set for judgment in wordlist.judgments}
    return [
        one if one.cognate_set in judged else Judgment(one.form, PROPOSED + one.cognate_set, one.span)
        for one in wordlist.proposals
    ]


def _by_form(judgments: list[Judgment]) -> dict[str, list[Judgment]]:
    """A form's whole-word judgments or, where it has none, those of its morphemes."""
    grouped = defaultdict(list)
    for judgment in judgments:
        grouped[judgment.form].append(judgment)
    return {form: [one for one in found if not one.span] or found for form, found in grouped.items()}


def _labels(form: Form, judgments: list[Judgment], settings: TreeSettings) -> dict[str | None, Span]:
    """The sets of one word, each with its part of it: None where they are unknown, and nothing if it is left out."""
    if form.loan and settings.loans != "keep":
        return {f"loan {form.id}": ()} if settings.loans == "alone" else {}
    labels: dict[str | None, Span] = {}
    for judgment in judgments:
        label = _label(judgment, settings.doubt)
        labels[label] = labels.get(label, ()) + judgment.span
    if settings.morphemes == "strict" and len(labels) > 1 and judgments[0].span:
        return {None if None in labels else " + ".join(sorted(map(str, labels))): ()}
    return labels or {None: ()}


def _label(judgment: Judgment, doubt: str) -> str | None:
    if not judgment.doubt or doubt == "keep":
        return judgment.cognate_set
    return f"doubtful {judgment.form}" if doubt == "alone" else None
