"""Small feed-forward networks over tables of features, and the file that holds the detector's weights."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.align.pairwise import Floats

# A row for each feature and a column for each pair. Features lie within ±4, and a byte each keeps long lists in memory.
Features = NDArray[np.int8]
STEPS_PER_UNIT = 32

SHIPPED = Path(__file__).with_name("weights.npz")
_COLUMNS_AT_ONCE = 1024


def pack(values: Floats) -> Features:
    """Overwrites `values`."""
    values *= STEPS_PER_UNIT
    return np.rint(np.clip(values, -127, 127, out=values), out=values).astype(np.int8)


def sigmoid(logits: Floats) -> Floats:
    return 1 / (1 + np.exp(-np.clip(logits, -30, 30)))


@dataclass(frozen=True)
class Network:
    """Rectified layers, then one logit. The last column of a layer's matrix is its bias."""

    layers: tuple[Floats, ...]

    def logits(self, features: Features) -> Floats:
        found = np.empty(features.shape[1], dtype=np.float32)
        for start in range(0, len(found), _COLUMNS_AT_ONCE):
            values = features[:, start : start + _COLUMNS_AT_ONCE].astype(np.float32)
            for depth, layer in enumerate(self.layers):
                if depth:
                    np.maximum(values, 0, out=values)
                values = layer[:, :-1] @ values
                values += layer[:, -1:]
            found[start : start + _COLUMNS_AT_ONCE] = values[0]
        return found


def save_networks(path: Path, networks: tuple[Network, ...], **tables: Floats) -> None:
    arrays = {"depths": np.array([len(network.layers) for network in networks]), **tables}
    for stage, network in enumerate(networks):
        arrays |= {f"stage{stage}_layer{depth}": layer for depth, layer in enumerate(network.layers)}
    np.savez_compressed(path, allow_pickle=False, **arrays)


def load_networks(path: Path) -> tuple[tuple[Network, ...], dict[str, Floats]]:
    """The networks, and the other tables of the file."""
    with np.load(path, allow_pickle=False) as file:
        arrays = dict(file)
    networks = tuple(
        Network(tuple(arrays.pop(f"stage{stage}_layer{depth}") for depth in range(layers)))
        for stage, layers in enumerate(arrays.pop("depths"))
    )
    return networks, arrays


@dataclass(frozen=True)
class Weights:
    sound_scores: Floats
    networks: tuple[Network, ...]  # one for each stage of the analysis

    def save(self, path: Path) -> None:
        save_networks(path, self.networks, sound_scores=self.sound_scores)

    @classmethod
    def load(cls, path: Path) -> "Weights":
        networks, tables = load_networks(path)
        return cls(tables["sound_scores"], networks)


@cache
def shipped_weights() -> Weights:
    return Weights.load(SHIPPED)
