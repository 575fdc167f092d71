"""Condensed pair arrays, as in scipy: (0, 1), (0, 2), ..., (1, 2), ..."""

import numpy as np
from numpy.typing import NDArray


def upper_triangle(size: int) -> NDArray[np.bool_]:
    """The mask that picks a condensed array out of a square one."""
    numbers = np.arange(size)
    return numbers[:, np.newaxis] < numbers


def square(condensed: NDArray[np.floating], size: int, diagonal: float = 0) -> NDArray[np.float32]:
    matrix = np.full((size, size), diagonal, dtype=np.float32)
    mask = upper_triangle(size)
    matrix[mask] = matrix.T[mask] = condensed
    return matrix


def same_label(labels: NDArray[np.integer]) -> NDArray[np.bool_]:
    """For each pair, that its two items have one label."""
    return (labels[:, np.newaxis] == labels)[upper_triangle(len(labels))]
