"""Parameters of the published methods that never saw the list to be scored. They are kept in `.cache/methods`."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from engine.align.scores import SoundScores
from engine.cognates.parameters import Parameters
from training.corpus import Entry, Judged, entries, trainable

CACHE = Path(__file__).resolve().parents[1] / ".cache" / "methods"

# What the benchmark scores.
_WANTED = {
    **dict.fromkeys(("turchin", "edit", "sca", "pmi"), ("upgma",)),
    "lexstat": ("upgma", "infomap", "mcl"),
    "svm": ("infomap",),
}
_read = cache(Judged.read)


def held_out_parameters(families: frozenset[str]) -> Parameters:
    """Trained on the training and test lists of all other families."""
    return _trained("without-" + "+".join(sorted(families)), trainable(families), _WANTED)


def svm_paper_parameters() -> Parameters:
    """Trained on the 15 lists of Jäger, List & Sofroniev (2017)."""
    sources = [entry for entry in entries("train") if entry.name.startswith("jaeger2017-")]
    return _trained("jaeger2017", sources, {"svm": ("infomap",)})


def _trained(name: str, sources: Sequence[Entry], wanted: Mapping[str, Sequence[str]]) -> Parameters:
    sounds, rest = CACHE / f"{name}.sounds.json", CACHE / f"{name}.json"
    if not rest.exists():
        from training.methods import train_parameters  # needs scikit-learn

        parameters = train_parameters([_read(source) for source in sources], wanted)
        CACHE.mkdir(parents=True, exist_ok=True)
        parameters.sounds.save(sounds)
        parameters.save(rest)
    return Parameters.load(rest, SoundScores.load(sounds))
