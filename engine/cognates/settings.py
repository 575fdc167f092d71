from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Settings:
    """What to run. `None` takes the method's own trained default."""

    method: str | None = None
    partition: str | None = None
    threshold: float | None = None
    morphemes: bool = False
    use_judgments: bool = True  # keep to the wordlist's judgments and, where the method can, learn from them
    seed: int = 0
