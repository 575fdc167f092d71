"""Every pair of one concept with its probability, as a table."""

import csv
import io
from collections.abc import Iterator

import numpy as np

from engine.cognates.result import ConceptProposal, Detection

_DECIMALS = 4


def pair_table(detection: Detection) -> Iterator[str]:
    """TSV text, piece by piece: ID_A, ID_B, PROBABILITY and, in a run on morphemes, MORPHEME_A and MORPHEME_B."""
    morphemes = detection.settings.morphemes
    yield "ID_A\tID_B\tPROBABILITY" + ("\tMORPHEME_A\tMORPHEME_B\n" if morphemes else "\n")
    steps = 10**_DECIMALS
    texts = np.array([f"{step / steps:.{_DECIMALS}f}" for step in range(steps + 1)], dtype=object)
    for proposal in detection.concepts.values():
        left, right = np.triu_indices(len(proposal.forms), 1)
        ids = np.array(proposal.forms, dtype=object)
        columns = [ids[left], ids[right], texts[np.rint(proposal.probabilities * steps).astype(np.intp)]]
        if morphemes:
            numbers = np.array(morpheme_numbers(proposal))
            columns += [numbers[left], numbers[right]]
        text = io.StringIO()
        csv.writer(text, delimiter="\t", lineterminator="\n").writerows(
            zip(*(one.tolist() for one in columns), strict=True)
        )
        yield text.getvalue()


def morpheme_numbers(proposal: ConceptProposal) -> list[int]:
    """For each item, which morpheme of its word it is, from 1."""
    numbers: list[int] = []
    for item, form in enumerate(proposal.forms):
        numbers.append(numbers[-1] + 1 if item and form == proposal.forms[item - 1] else 1)
    return numbers
