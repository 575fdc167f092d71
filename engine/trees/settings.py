"""What can be chosen about a tree. Light to import: forms, the API and the command list their choices from here."""

from dataclasses import dataclass, replace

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
    "judged": "Judgments only; an unjudged word is missing data",
    "both": "Judgments, and proposals for unjudged words",
    "proposed": "Proposals only; judgments are ignored",
}
MARK_POLICIES = {"keep": "Kept in their sets", "alone": "Each in a set of its own", "missing": "Missing data"}
MORPHEMES = {"each": "Each morpheme's set counts", "strict": "Cognate only when all morphemes are"}
CHOICES = {
    "method": METHODS,
    "characters": CHARACTERS,
    "sets": SETS,
    "loans": MARK_POLICIES,
    "doubt": MARK_POLICIES,
    "morphemes": MORPHEMES,
}
LIMITS = {"resamples": (0, 1000), "starts": (1, 100), "generations": (1000, 100_000_000), "seed": (0, 2**31 - 1)}


@dataclass(frozen=True, slots=True)
class TreeSettings:
    """`None` takes the method's own default, which `completed` fills in."""

    method: str = "combined"
    characters: str = "cognates"  # what RAxML and MrBayes read
    sets: str | None = None
    detector: str | None = None  # the method that proposes sets
    loans: str = "missing"
    doubt: str = "keep"
    morphemes: str = "each"
    languages: tuple[str, ...] = ()  # identifiers or names; none means all
    concepts: tuple[str, ...] = ()
    resamples: int | None = None
    sample_sets: bool = False  # draw the proposed sets afresh for each resample, by their probabilities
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

    def completed(self, has_judgments: bool) -> "TreeSettings":
        """In a matrix an unjudged word is missing, unless the user wants proposals or nothing at all is judged."""
        keeps_to_judgments = self.method in MATRIX_METHODS and self.uses_sets and has_judgments and not self.sample_sets
        resamples = {"raxml": 20, "mrbayes": 0}.get(self.method, 100)
        return replace(
            self,
            sets=self.sets or ("judged" if keeps_to_judgments else "both"),
            resamples=resamples if self.resamples is None else self.resamples,
            starts=max(self.starts, 2) if self.method == "mrbayes" else self.starts,
        )
