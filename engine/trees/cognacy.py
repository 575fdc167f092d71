"""Which language has which set, once the policies for loans, doubt, morphemes and unjudged words are applied."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.cognates.result import ConceptProposal, Detection
from engine.trees.settings import TreeSettings
from engine.wordlist import Form, Judgment, Wordlist

UNKNOWN = -1


@dataclass(frozen=True, slots=True)
class SetLabel:
    name: str
    judged: bool  # when true, the name is the set's identifier


@dataclass(frozen=True, slots=True)
class ConceptSets:
    """The arrays have an entry for each word in each of its sets."""

    concept: str
    labels: list[SetLabel]
    forms: list[str]
    languages: NDArray[np.int32]  # positions in the wordlist's languages
    sets: NDArray[np.int32]  # positions in `labels`; UNKNOWN for a word that might be in any set
    proposed: NDArray[np.bool_]


def concept_sets(wordlist: Wordlist, settings: TreeSettings, detection: Detection | None = None) -> list[ConceptSets]:
    """The sets of every concept that has words. A set that spans concepts appears in each."""
    positions = {language.id: position for position, language in enumerate(wordlist.languages)}
    judgments = _judgments_by_form(wordlist) if settings.sets != "proposed" else {}
    proposals = detection.concepts if detection and settings.sets != "judged" else {}
    found = []
    for concept, forms in wordlist.forms_by_concept().items():
        guesses = _proposed_labels(proposals[concept]) if concept in proposals else {}
        entries = [
            (form, label, form.id not in judgments and label is guesses.get(form.id, False))
            for form in forms
            for label in _labels(form, judgments.get(form.id, []), guesses.get(form.id), settings)
        ]
        labels = list(dict.fromkeys(label for _, label, _ in entries if label))
        numbers = {label: number for number, label in enumerate(labels)}
        found.append(
            ConceptSets(
                concept,
                labels,
                forms=[form.id for form, _, _ in entries],
                languages=np.array([positions[form.language] for form, _, _ in entries], np.int32),
                sets=np.array([numbers[label] if label else UNKNOWN for _, label, _ in entries], np.int32),
                proposed=np.array([proposed for _, _, proposed in entries], np.bool_),
            )
        )
    return found


def _judgments_by_form(wordlist: Wordlist) -> dict[str, list[Judgment]]:
    """A form's whole-word judgments or, where it has none, those of its morphemes."""
    grouped = defaultdict(list)
    for judgment in wordlist.judgments:
        grouped[judgment.form].append(judgment)
    return {form: [one for one in found if not one.span] or found for form, found in grouped.items()}


def _proposed_labels(proposal: ConceptProposal) -> dict[str, SetLabel]:
    return {
        form: SetLabel(proposal.anchors.get(group, f"proposed {group + 1}"), judged=group in proposal.anchors)
        for form, group in zip(proposal.forms, proposal.groups.tolist(), strict=True)
    }


def _labels(
    form: Form, judgments: list[Judgment], guess: SetLabel | None, settings: TreeSettings
) -> Iterator[SetLabel | None]:
    """The sets of one word: None where they are unknown, and nothing where the word is left out."""
    if form.loan and settings.loans != "keep":
        if settings.loans == "alone":
            yield SetLabel(f"loan {form.id}", judged=False)
        return
    if not judgments:
        yield guess
        return
    labels = [_judged_label(judgment, settings.doubt) for judgment in sorted(judgments, key=lambda one: one.span)]
    if settings.morphemes == "strict" and judgments[0].span and len(labels) > 1:
        names = sorted(label.name for label in labels if label)
        yield SetLabel(" + ".join(names), judged=False) if len(names) == len(labels) else None
    else:
        yield from dict.fromkeys(labels)


def _judged_label(judgment: Judgment, doubt: str) -> SetLabel | None:
    if not judgment.doubt or doubt == "keep":
        return SetLabel(judgment.cognate_set, judged=True)
    return SetLabel(f"doubtful {judgment.form}", judged=False) if doubt == "alone" else None
