"""Weights that never saw a family, for honest figures. Each fold holds out several families, and is trained once."""

import hashlib
from functools import cache
from pathlib import Path

from engine.cognates.learned.network import SHIPPED, Weights
from training.corpus import Entry, entries, trainable
from training.learned.descent import Recipe
from training.learned.examples import cuts_of
from training.learned.train import train

CACHE = Path(__file__).resolve().parents[2] / ".cache" / "learned"

FOLDS = (
    frozenset({"Austroasiatic", "Uralic", "Japonic", "Arawakan", "Mixe-Zoque", "Atlantic-Congo"}),
    frozenset({"Sino-Tibetan", "Trans-New-Guinea", "Quechuan", "Ainu", "Torricelli"}),
    frozenset({"Indo-European", "Turkic", "Hmong-Mien", "Tai-Kadai"}),
    frozenset({"Austronesian", "Pama-Nyungan", "Afro-Asiatic", "Mayan"}),
)


def scored_lists() -> list[Entry]:
    """The lists of the model card's figures."""
    return [entry for entry in entries("test") if entry.name.startswith(("list2017-", "rama2018-"))]


@cache
def held_out_weights(families: frozenset[str]) -> Weights:
    """For `Learner(..., weights=...)`."""
    path = fold_path(SHIPPED, families)
    if not path.exists():
        train_without(fold_of(families)).save(path)
    return Weights.load(path)


def fold_of(families: frozenset[str]) -> frozenset[str]:
    return next((fold for fold in FOLDS if families <= fold), families)


def fold_path(shipped: Path, families: frozenset[str]) -> Path:
    """Where a shipped file's held-out twin is kept. A new shipped file means a new recipe, and so new twins."""
    key = hashlib.sha256(shipped.read_bytes() + " ".join(sorted(fold_of(families))).encode()).hexdigest()[:16]
    CACHE.mkdir(parents=True, exist_ok=True)
    return CACHE / f"{key}.npz"


def train_without(families: frozenset[str]) -> Weights:
    return train([example for entry in trainable(families) for example in cuts_of(entry)], Recipe())
