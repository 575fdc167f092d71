"""Pairwise alignment with affine gaps (Gotoh 1982), for whole arrays of pairs in one call.

Each function runs on one thread and frees the GIL, so callers spread slices of pairs with `thread_map`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.kernels import kernel, kernel_with
from engine.sounds.encoding import Indices, Sequences

Floats = NDArray[np.float32]

_NEVER = np.float32(-1e9)
_ZERO = np.float32(0)
_ONE = np.float32(1)


class Scoring(NamedTuple):
    """`table[a, b]` scores two symbols; `table[a, 0]` and `table[0, b]` open a gap against one.

    The table may be a stack of tables, of which each pair uses the one that `tables` names in the call.
    """

    table: Floats
    extension: float = 1.0  # a longer gap's further steps, as a share of opening it
    end_gaps: float = 1.0  # gaps before or after a word, as a share of gaps inside it
    local: bool = False  # align only the best-matching stretch


class Alignments(NamedTuple):
    """Pair `p` has the columns from `offsets[p]` up to `offsets[p + 1]`.

    A column holds a position in `Sequences.symbols` for each side, or -1 for a gap.
    """

    scores: Floats
    left: Indices
    right: Indices
    offsets: Indices

    @property
    def owners(self) -> Indices:
        """The pair of each column."""
        return np.repeat(np.arange(len(self.scores), dtype=np.int32), np.diff(self.offsets))


def score_pairs(
    words: Sequences, left: Indices, right: Indices, scoring: Scoring, tables: Indices | None = None
) -> Floats:
    """The best score of word `left[p]` with word `right[p]`, for every p."""
    return _run(words, left, right, scoring, tables, columns=0).scores


def align_pairs(
    words: Sequences, left: Indices, right: Indices, scoring: Scoring, tables: Indices | None = None
) -> Alignments:
    lengths = words.lengths
    found = _run(words, left, right, scoring, tables, columns=1 + int(lengths[left].sum() + lengths[right].sum()))
    return found._replace(left=found.left[: found.offsets[-1]], right=found.right[: found.offsets[-1]])


def self_scores(words: Sequences, table: Floats, tables: Indices | None = None) -> Floats:
    """Each word's score against itself, sound for sound. With a stack, `tables` names each word's table."""
    owners = words.owners
    stack = () if tables is None else (tables[owners],)
    scores = table[*stack, words.symbols, words.symbols]
    return np.bincount(owners, scores, minlength=len(words.lengths)).astype(np.float32)


def normalised_distances(scores: Floats, left_self: Floats, right_self: Floats) -> Floats:
    """Downey et al. (2008): 0 for equal words, about 1 for words with nothing in common."""
    return 1 - 2 * scores / np.maximum(left_self + right_self, np.float32(1e-3))


def count_columns(
    alignments: Alignments, labels: Indices, weights: Floats, counts: Floats, tables: Indices | None = None
) -> None:
    """Add each pair's weight to `counts[label of the left sound, label of the right]`, column by column.

    `labels` has a number from 1 for each position; a gap counts as 0. `counts` may be a stack, as a table may.
    """
    _count(alignments.left, alignments.right, alignments.offsets, labels, weights, *_as_stack(counts, tables))


def _as_stack(table: Floats, tables: Indices | None) -> tuple[Floats, Indices]:
    return (table[np.newaxis], np.zeros(0, dtype=np.int32)) if tables is None else (table, _indices(tables))


def _indices(values: Indices) -> Indices:
    """One array type for every caller, so that the kernel is compiled once."""
    return np.ascontiguousarray(values, dtype=np.int32)


def _run(
    words: Sequences, left: Indices, right: Indices, scoring: Scoring, tables: Indices | None, columns: int
) -> Alignments:
    found = Alignments(
        scores=np.empty(len(left), dtype=np.float32),
        left=np.empty(columns, dtype=np.int32),
        right=np.empty(columns, dtype=np.int32),
        offsets=np.zeros(len(left) + 1 if columns else 1, dtype=np.int32),
    )
    side = int(words.lengths.max(initial=0)) + 1
    _align(
        _indices(words.symbols),
        _indices(words.offsets),
        words.breaks,
        _indices(left),
        _indices(right),
        *_as_stack(np.ascontiguousarray(scoring.table, dtype=np.float32), tables),
        np.float32(scoring.extension),
        np.float32(scoring.end_gaps),
        scoring.local,
        np.empty((side, side, 3), dtype=np.float32),
        found.scores,
        found.left,
        found.right,
        found.offsets,
    )
    return found


# The three scores of a cell: the best of all, and the best that ends with a left or a right sound against a gap.
_BEST, _LEFT_ALONE, _RIGHT_ALONE = 0, 1, 2


@kernel_with(fastmath={"nnan", "ninf", "nsz"})
def _align(
    symbols: Indices,
    offsets: Indices,
    breaks: NDArray[np.bool_],
    left: Indices,
    right: Indices,
    stack: Floats,
    tables: Indices,
    extension: np.float32,
    end_gaps: np.float32,
    local: bool,
    cells: Floats,
    scores: Floats,
    left_columns: Indices,
    right_columns: Indices,
    column_offsets: Indices,
) -> None:
    # Unsigned indices spare numba's check for negative ones, which would double the time of the inner loop.
    one = np.uint64(1)
    floor = _ZERO if local else _NEVER
    edge = _ZERO if local else end_gaps
    for pair in range(len(left)):
        table = np.uint64(tables[pair] if len(tables) else 0)
        a, b = np.uint64(offsets[left[pair]]), np.uint64(offsets[right[pair]])
        height, width = np.uint64(offsets[left[pair] + 1]) - a, np.uint64(offsets[right[pair] + 1]) - b

        total = _ZERO
        cells[0, 0, _BEST] = total
        for j in range(width):
            total += edge * stack[table, 0, np.uint64(symbols[b + j])] * (extension if j else _ONE)
            cells[0, j + one, _BEST] = total
            cells[0, j + one, _LEFT_ALONE] = _NEVER
        top, end_i, end_j = _ZERO, np.int64(0), np.int64(0)
        for i in range(height):
            x, x_breaks = np.uint64(symbols[a + i]), breaks[a + i]
            x_gap = stack[table, x, 0]
            is_last_row = i + one == height
            row_share = end_gaps if is_last_row else _ONE
            diagonal = cells[i, 0, _BEST]
            best = diagonal + edge * x_gap * (extension if i else _ONE)
            cells[i + one, 0, _BEST] = best
            right_alone = _NEVER
            for j in range(width):
                y, y_breaks = np.uint64(symbols[b + j]), breaks[b + j]
                is_last_column = j + one == width
                left_gap = x_gap * (end_gaps if is_last_column else _ONE)
                right_gap = stack[table, 0, y] * row_share
                if x_breaks != y_breaks:  # a break may stand alone only between the other word's morphemes
                    if x_breaks and not is_last_column:
                        left_gap = _NEVER
                    if y_breaks and not is_last_row:
                        right_gap = _NEVER
                above = cells[i, j + one, _BEST]
                left_alone = max(above + left_gap, cells[i, j + one, _LEFT_ALONE] + left_gap * extension)
                right_alone = max(best + right_gap, right_alone + right_gap * extension)
                best = max(max(max(diagonal + stack[table, x, y], floor), left_alone), right_alone)
                diagonal = above
                cells[i + one, j + one, _BEST] = best
                cells[i + one, j + one, _LEFT_ALONE] = left_alone
                cells[i + one, j + one, _RIGHT_ALONE] = right_alone
                if local and best > top:
                    top, end_i, end_j = best, np.int64(i + one), np.int64(j + one)
        if not local:
            top, end_i, end_j = cells[height, width, _BEST], np.int64(height), np.int64(width)
        scores[pair] = top
        if not len(left_columns):
            continue

        first = last = column_offsets[pair]
        row, column, state = end_i, end_j, _BEST
        while (row or column) and not (local and state == _BEST and cells[row, column, _BEST] <= 0):
            x_at, y_at = np.int64(a) + row - 1, np.int64(b) + column - 1
            if not row or not column:
                state = _LEFT_ALONE if row else _RIGHT_ALONE
            elif state == _BEST:  # on a tie the gap wins, which puts gaps late in the word
                if cells[row, column, _BEST] == cells[row, column, _LEFT_ALONE]:
                    state = _LEFT_ALONE
                elif cells[row, column, _BEST] == cells[row, column, _RIGHT_ALONE]:
                    state = _RIGHT_ALONE
            left_columns[last] = -1 if state == _RIGHT_ALONE else x_at
            right_columns[last] = -1 if state == _LEFT_ALONE else y_at
            last += 1
            reached = cells[row, column, state]
            if state == _LEFT_ALONE:
                opening = stack[table, symbols[x_at], 0] * (end_gaps if column == np.int64(width) else _ONE)
                row -= 1
            elif state == _RIGHT_ALONE:
                opening = stack[table, 0, symbols[y_at]] * (end_gaps if row == np.int64(height) else _ONE)
                column -= 1
            else:
                opening = _ZERO
                row, column = row - 1, column - 1
            if not row or not column or reached == cells[row, column, _BEST] + opening:
                state = _BEST
        column_offsets[pair + 1] = last
        for step in range((last - first) // 2):
            early, late = first + step, last - 1 - step
            left_columns[early], left_columns[late] = left_columns[late], left_columns[early]
            right_columns[early], right_columns[late] = right_columns[late], right_columns[early]


@kernel
def _count(
    left: Indices, right: Indices, offsets: Indices, labels: Indices, weights: Floats, counts: Floats, tables: Indices
) -> None:
    for pair in range(len(weights)):
        if weights[pair] == 0:
            continue
        table = tables[pair] if len(tables) else 0
        for column in range(offsets[pair], offsets[pair + 1]):
            x = labels[left[column]] if left[column] >= 0 else 0
            y = labels[right[column]] if right[column] >= 0 else 0
            counts[table, x, y] += weights[pair]
