"""What it scores to match two sounds. The matrices are learnt from expert cognates by `training.sound_scores`."""

import json
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from engine.align.pairwise import Floats, Scoring
from engine.sounds.classes import SCA_CLASSES
from engine.sounds.prosody import Context

SHIPPED = Path(__file__).with_name("sound_scores.json")

# Jäger, List & Sofroniev 2017.
PMI_GAP_OPENING = -2.493
PMI_GAP_EXTENSION = -1.706

SCA_GAP = -2.0
SCA_EXTENSION = 0.5
END_GAPS = 0.5  # in the alignments that people see: an affix is cheaper than a gap within the word, but not free
_SAME_CONTEXT_BONUS = 0.3
_SIMILAR_CONTEXT_BONUS = 0.15
# How much more than a weak sound it costs to drop one in this context, and the contexts that are alike.
_STRENGTH = {
    Context.INITIAL: 2.0,
    Context.RISING: 1.6,
    Context.FALLING: 1.1,
    Context.FINAL: 0.8,
    Context.FIRST_VOWEL: 1.5,
    Context.LATER_VOWEL: 1.3,
    Context.FINAL_VOWEL: 0.8,
    Context.TONE: 1.0,
    Context.BOUNDARY: 0.1,
}
_ALIKE = (
    (Context.INITIAL, Context.RISING),
    (Context.FALLING, Context.FINAL),
    (Context.FIRST_VOWEL, Context.LATER_VOWEL, Context.FINAL_VOWEL),
)


@dataclass(frozen=True)
class SoundScores:
    sca: Floats  # over SCA_CLASSES: 10 for equal consonants, 0 for unrelated ones
    pmi: Floats  # over ASJP_CLASSES: the log of how much more often cognates match two sounds than chance does

    @cached_property
    def sca_table(self) -> Floats:
        """For `EncodedWords.sca`: a match gains in a like context, and a gap costs by the strength of the position."""
        bonus = np.ones((len(Context), len(Context)))
        for contexts in _ALIKE:
            bonus[np.ix_(contexts, contexts)] = 1 + _SIMILAR_CONTEXT_BONUS
        np.fill_diagonal(bonus, 1 + _SAME_CONTEXT_BONUS)
        gaps = np.tile([SCA_GAP * _STRENGTH[context] for context in Context], len(SCA_CLASSES))
        return with_gaps(np.kron(self.sca, bonus), gaps)

    def sca_scoring(self, end_gaps: float = 0.0, local: bool = False) -> Scoring:
        return Scoring(self.sca_table, SCA_EXTENSION, end_gaps, local)

    def pmi_scoring(self) -> Scoring:
        """Global alignment of `EncodedWords.asjp`."""
        return Scoring(with_gaps(self.pmi, PMI_GAP_OPENING), PMI_GAP_EXTENSION / PMI_GAP_OPENING)

    def save(self, path: Path) -> None:
        matrices = {name: getattr(self, name).astype(float).round(2).tolist() for name in ("sca", "pmi")}
        path.write_text(json.dumps(matrices).replace("], ", "],\n") + "\n", encoding="utf-8")

    @classmethod
    def load(cls, path: Path) -> "SoundScores":
        matrices = json.loads(path.read_bytes())
        return cls(**{name: np.array(rows, dtype=np.float32) for name, rows in matrices.items()})


@cache
def shipped_scores() -> SoundScores:
    return SoundScores.load(SHIPPED)


def with_gaps(matches: np.ndarray, gaps: np.ndarray | float) -> Floats:
    """A `Scoring` table from a square matrix over symbols 1, 2, ... and the score of a gap against each."""
    table = np.zeros((len(matches) + 1, len(matches) + 1), dtype=np.float32)
    table[1:, 1:] = matches
    table[0, 1:] = table[1:, 0] = gaps
    return table
