"""What can be chosen about a tree. Light to import: forms, the API and the command list their choices from here."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from engine.cognates.registry import METHODS as DETECTORS
from engine.errors import InputError

METHODS = {
    "combined": "Sounds and cognates together",
    "nj-pmi": "Neighbour joining on PMI distances",
    "raxml": "Maximum likelihood (RAxML)",
    "mrbayes": "Bayesian inference (MrBayes)",
}
MATRIX_METHODS = ("raxml", "mrbayes")
CHARACTERS = {
    "cognates": "Cognate sets",
    "alignments": "Multiple alignments, as sound or gap",
    "autoencoder": "Autoencoder bits of each word",
}
SETS = {
    "judged": "Judgments only; the rest is missing data",
    "both": "Judgments, and proposals for the rest",
    "proposed": "Proposals only; judgments are ignored",
}
MARK_POLICIES = {"keep": "Kept in their sets", "alone": "Each in a set of its own", "missing": "Missing data"}
MORPHEMES = {"each": "Each morpheme’s set counts", "strict": "Cognate only when all morphemes are"}
CHOICES = {
    "method": METHODS,
    "characters": CHARACTERS,
    "sets": SETS,
    "detector": {name: method.label for name, method in DETECTORS.items()},
    "loans": MARK_POLICIES,
    "doubt": MARK_POLICIES,
    "morphemes": MORPHEMES,
}
DEFAULT_RESAMPLES = {"combined": 100, "nj-pmi": 100, "raxml": 20, "mrbayes": 5}
MOST_LANGUAGES = 1000
CHAINS = 4  # of each MrBayes run: one cold and three heated
BURN_IN = 0.25
LIMITS = {"resamples": (0, 1000), "starts": (1, 100), "generations": (1000, 100_000_000), "seed": (0, 2**31 - 1)}


@dataclass(frozen=True, slots=True)
class TreeSettings:
    """`None` takes the method's own default, which `completed` fills in."""

    method: str = "combined"
    characters: str = "cognates"  # what RAxML and MrBayes read
    sets: str | None = None
    detector: str | None = None  # the method that proposes sets afresh; otherwise those at hand, or the default's
    loans: str = "missing"
    doubt: str = "keep"
    morphemes: str = "each"
    languages: tuple[str, ...] = ()  # identifiers or names; none means all
    concepts: tuple[str, ...] = ()
    resamples: int | None = None  # of the concepts; for MrBayes, the number of sampled partitions
    sample_sets: bool | None = None  # draw the proposed sets afresh for each resample, by their probabilities
    starts: int = 2  # RAxML's searches, or MrBayes's independent runs
    generations: int = 200_000
    seed: int = 0

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if (choice := getattr(self, name)) is not None and choice not in choices:
                raise InputError(f"“{choice}” is no choice for {name}. Choose from {', '.join(choices)}.")
        for name, (least, most) in LIMITS.items():
            if (number := getattr(self, name)) is not None and not least <= number <= most:
                raise InputError(f"The {name} must be between {least:,} and {most:,}, not {number:,}.")
        if self.characters != "cognates" and self.method not in MATRIX_METHODS:
            raise InputError(f"Only raxml and mrbayes read {self.characters} characters; {self.method} uses distances.")
        if self.sample_sets and (not self.uses_sets or self.sets == "judged"):
            raise InputError("Only proposed cognate sets can be sampled, and these settings use none.")

    @property
    def uses_sets(self) -> bool:
        return self.method != "nj-pmi" and self.characters == "cognates"

    @property
    def uses_sounds(self) -> bool:
        return self.method not in MATRIX_METHODS or self.characters != "cognates"

    def completed(self, has_judgments: bool) -> "TreeSettings":
        """In a matrix an unjudged word is missing, unless the user wants proposals or nothing at all is judged."""
        wants_proposals = self.method == "combined" or self.sample_sets or self.detector or not has_judgments
        sets = self.sets or ("both" if wants_proposals and self.uses_sets else "judged")
        sample_sets = self.method == "combined" and sets != "judged" if self.sample_sets is None else self.sample_sets
        resamples = DEFAULT_RESAMPLES[self.method] if self.resamples is None else self.resamples
        starts = self.starts
        if self.method == "mrbayes":
            starts, resamples = max(starts, 2), max(resamples, 2) if sample_sets else 0
        return replace(self, sets=sets, sample_sets=sample_sets, resamples=resamples, starts=starts)

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> "TreeSettings":
        fields: dict[str, Any] = {name: tuple(one) if isinstance(one, list) else one for name, one in values.items()}
        return cls(**fields)
