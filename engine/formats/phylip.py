"""Relaxed PHYLIP, as RAxML, raxml-ng and IQ-TREE read it, and PHYLIP's square distance matrix."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.formats.long_export import format_tsv
from engine.trees.matrix import States, rows_as_text

LONGEST_LABEL = 60  # MrBayes stops at 99 characters


def plain_labels(names: Sequence[str]) -> list[str]:
    """Unique ASCII words that every tree program takes, as near to the names as that allows."""
    labels: list[str] = []
    taken = {"all"}  # a keyword of NEXUS
    for name in names:
        letters = "".join(part for part in unicodedata.normalize("NFKD", name) if not unicodedata.combining(part))
        stem = re.sub(r"[^A-Za-z0-9]+", "_", letters).strip("_")[:LONGEST_LABEL]
        if not stem[:1].isalpha():  # NEXUS takes a number for a row's position
            stem = f"L{stem}"
        label, repeat = stem, 1
        while label.lower() in taken:
            repeat += 1
            label = f"{stem}_{repeat}"
        taken.add(label.lower())
        labels.append(label)
    return labels


def labelled_rows(labels: Sequence[str], rows: Sequence[str]) -> str:
    width = max(10, *map(len, labels))
    return "".join(f"{label:<{width}} {row}\n" for label, row in zip(labels, rows, strict=True))


def to_phylip(labels: Sequence[str], states: States) -> str:
    return f"{len(labels)} {states.shape[1]}\n" + labelled_rows(labels, rows_as_text(states))


def distance_rows(distances: NDArray[np.float64]) -> list[str]:
    return [" ".join(f"{distance:.6f}" for distance in row) for row in distances.tolist()]


def distances_to_phylip(names: Sequence[str], distances: NDArray[np.float64]) -> str:
    return f"{len(names)}\n" + labelled_rows(plain_labels(names), distance_rows(distances))


def label_table(names: Sequence[str]) -> str:
    return format_tsv([["LABEL", "NAME"], *map(list, zip(plain_labels(names), names, strict=True))])
