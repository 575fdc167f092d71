"""Words as 100 bits each, by the encoder half of the GRU that `training/autoencoder.py` trains."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.sounds.encoding import Sequences

WEIGHTS = Path(__file__).with_name("autoencoder.npz")
BITS = 100
LONGEST_WORD = 16  # in ASJP symbols; the rest of a longer one is not read


def padded(words: Sequences) -> NDArray[np.int64]:
    """A row for each word, filled up with 0."""
    places = np.arange(len(words.symbols)) - words.offsets[words.owners]
    fits = places < LONGEST_WORD
    rows = np.zeros((len(words.lengths), LONGEST_WORD), np.int64)
    rows[words.owners[fits], places[fits]] = words.symbols[fits]
    return rows


def load_weights() -> dict[str, NDArray[np.float32]]:
    with np.load(WEIGHTS) as stored:
        return {name: stored[name].astype(np.float32) for name in stored.files}


def encode_bits(rows: NDArray[np.int64], weights: Mapping[str, NDArray[np.float32]]) -> NDArray[np.bool_]:
    """The gates are in PyTorch's order: reset, update, new."""
    from_symbol = weights["embedding"] @ weights["weight_ih"].T + weights["bias_ih"]
    states = np.zeros((len(rows), weights["weight_hh"].shape[1]), np.float32)
    for symbols in rows.T:
        going = np.flatnonzero(symbols)
        symbol_reset, symbol_update, symbol_new = np.split(from_symbol[symbols[going]], 3, axis=1)
        reset, update, new = np.split(states[going] @ weights["weight_hh"].T + weights["bias_hh"], 3, axis=1)
        candidate = np.tanh(symbol_new + _sigmoid(symbol_reset + reset) * new)
        states[going] = candidate + _sigmoid(symbol_update + update) * (states[going] - candidate)
    return np.asarray(states @ weights["code_weight"].T + weights["code_bias"] > 0)


def _sigmoid(values: NDArray[np.float32]) -> NDArray[np.float32]:
    return (1 + np.tanh(values / 2)) / 2
