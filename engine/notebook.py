"""Cognate detection for notebooks: a file or a frame in, frames out. docs/library.md shows its use."""

import warnings
from collections import defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from engine import formats
from engine.align.multiple import align_words
from engine.cognates.comparison import compare, threshold_curve
from engine.cognates.detect import detect as run_detection
from engine.cognates.grouping import regroup
from engine.cognates.judged import gold_sets, judged_sets
from engine.cognates.pair_table import morpheme_numbers
from engine.cognates.proposals import with_proposals, without_sets
from engine.cognates.result import Detection
from engine.cognates.settings import Settings
from engine.errors import InputError
from engine.formats.frames import from_frame, to_frame
from engine.wordlist import Span, Wordlist

Source: TypeAlias = str | Path | pd.DataFrame | Wordlist


@dataclass(frozen=True, repr=False)
class Result:
    wordlist: Wordlist
    detection: Detection

    def __repr__(self) -> str:
        used = self.detection.settings
        return f"<Result: {len(self.wordlist.forms):,} words, {used.method}, {used.partition} at {used.threshold:g}>"

    def frame(self) -> pd.DataFrame:
        """A row for each word, in the source's order, with COGID or COGIDS, and the CERTAINTY that it is right."""
        certainty: dict[str, float] = {}
        for proposal in self.detection.concepts.values():
            for form, value in zip(proposal.forms, proposal.certainty.tolist(), strict=True):
                certainty[form] = min(value, certainty.get(form, 1.0))
        return to_frame(self._filled()).assign(CERTAINTY=[certainty[form.id] for form in self.wordlist.forms])

    def pairs(self) -> pd.DataFrame:
        """A row for every two words of one concept: CONCEPT, ID_A, ID_B, PROBABILITY, with the source's own IDs."""
        names = {concept.id: concept.name for concept in self.wordlist.concepts}
        parts = []
        for concept, proposal in self.detection.concepts.items():
            left, right = np.triu_indices(len(proposal.forms), 1)
            ids, numbers = np.array(proposal.forms, dtype=object), np.array(morpheme_numbers(proposal))
            columns = {"CONCEPT": names[concept], "ID_A": ids[left], "ID_B": ids[right]}
            if self.detection.settings.morphemes:
                columns |= {"MORPHEME_A": numbers[left], "MORPHEME_B": numbers[right]}
            parts.append(pd.DataFrame(columns | {"PROBABILITY": proposal.probabilities}))
        return pd.concat(parts, ignore_index=True)

    def alignment(self, concept: str, *, whole: bool = False) -> pd.DataFrame:
        """A concept's words, a column a sound: each set aligned by itself or, with `whole`, all words together."""
        ids = [one.id for one in self.wordlist.concepts if concept in (one.name, one.id)]
        if not ids or ids[0] not in self.detection.concepts:
            raise InputError(f"There are no words for the concept “{concept}”.")
        proposal = self.detection.concepts[ids[0]]
        forms = {form.id: form for form in self.wordlist.forms}
        languages = {language.id: language.name for language in self.wordlist.languages}
        blocks: dict[int, list[tuple[int, str, Span]]] = defaultdict(list)
        for item in sorted(
            zip(proposal.groups.tolist(), proposal.forms, proposal.spans, strict=True), key=lambda one: one[0]
        ):
            blocks[0 if whole else item[0]].append(item)
        labels, rows = [], []
        for block in blocks.values():
            words = [[forms[form].segments[at] for at in span] or forms[form].segments for _, form, span in block]
            rows += align_words(words, self.wordlist.transcription)
            labels += [(group + 1, languages[forms[form].language], form) for group, form, _ in block]
        return pd.DataFrame(rows, index=pd.MultiIndex.from_tuples(labels, names=["SET", "DOCULECT", "ID"])).fillna("")

    def regroup(self, threshold: float) -> "Result":
        """At another threshold, without aligning again."""
        used = self.detection.settings
        judged = judged_sets(self.wordlist, used.morphemes) if used.use_judgments else {}
        return Result(self.wordlist, regroup(self.detection, threshold, judged))

    def evaluate(self) -> pd.Series:
        """Against the source's judgments, which the run must not have used."""
        comparison = compare(self.detection, gold_sets(self.wordlist, self.detection.settings.morphemes))
        if comparison is None:
            raise InputError("There are no judgments that the run did not see. Detect with use_judgments=False.")
        extra = {name: getattr(comparison, name) for name in ("average_precision", "calibration_error", "words")}
        return pd.Series(asdict(comparison.scores) | extra)

    def curve(self) -> pd.DataFrame:
        """The scores of `evaluate` that depend on the threshold, with a row for each."""
        curve = threshold_curve(self.detection, gold_sets(self.wordlist, self.detection.settings.morphemes))
        return pd.DataFrame(map(asdict, curve.values()), index=pd.Index(curve, name="threshold"))

    def write(self, path: str | Path) -> None:
        """In the format of the suffix: .tsv, .csv, .xlsx, or .zip for CLDF."""
        formats.write(self._filled(), path)

    def _filled(self) -> Wordlist:
        keeps = self.detection.settings.use_judgments
        return with_proposals(self.wordlist if keeps else without_sets(self.wordlist), self.detection)


def read(source: Source, options: formats.Options | None = None) -> Wordlist:
    """What the reader had to skip or guess comes as Python warnings."""
    if isinstance(source, Wordlist):
        return source
    reading = from_frame(source, options) if isinstance(source, pd.DataFrame) else formats.read(source, options)
    for message in reading.warnings:
        warnings.warn(message, stacklevel=2)
    return reading.wordlist


def detect(
    source: Source,
    method: str | None = None,
    partition: str | None = None,
    threshold: float | None = None,
    *,
    morphemes: bool = False,
    use_judgments: bool = True,
    seed: int = 0,
) -> Result:
    """Propose cognate sets. Judgments in the source are kept, unless `use_judgments` is off."""
    wordlist = read(source)
    return Result(
        wordlist, run_detection(wordlist, Settings(method, partition, threshold, morphemes, use_judgments, seed))
    )
