from functools import cache
from itertools import product

import numpy as np
import pytest

from engine.align.pairwise import Scoring, align_pairs, count_columns, score_pairs
from engine.align.scores import shipped_scores
from engine.sounds.encoding import Sequences, encode_words, offsets_of

SYMBOLS = 5


def random_words(random, count):
    words = [random.integers(1, SYMBOLS, random.integers(0, 7)).tolist() for _ in range(count)]
    symbols = np.array([symbol for word in words for symbol in word], dtype=np.int32)
    return words, Sequences(symbols, offsets_of([len(word) for word in words]), np.zeros(len(symbols), dtype=bool))


def random_tables(random, count):
    tables = random.integers(-4, 6, (count, SYMBOLS, SYMBOLS)).astype(np.float32)
    tables[:, 0], tables[:, :, 0] = -random.integers(1, 4, (2, count, SYMBOLS))
    return tables


def step_score(a, b, i, j, move, before, scoring):
    """Of the column that follows the first i and j symbols."""
    if move == (1, 1):
        return scoring.table[a[i], b[j]]
    opening, is_end = (
        (scoring.table[a[i], 0], j in (0, len(b))) if move[0] else (scoring.table[0, b[j]], i in (0, len(a)))
    )
    return opening * (scoring.extension if move == before else 1) * (scoring.end_gaps if is_end else 1)


def plain_score(a, b, scoring):
    """The best of all paths, by recursion."""

    @cache
    def best(i, j, before):
        moves = [move for move in ((1, 1), (1, 0), (0, 1)) if i + move[0] <= len(a) and j + move[1] <= len(b)]
        paths = [step_score(a, b, i, j, move, before, scoring) + best(i + move[0], j + move[1], move) for move in moves]
        return max([*paths, 0] if scoring.local else paths, default=0)

    return (
        max(best(i, j, None) for i, j in product(range(len(a) + 1), range(len(b) + 1)))
        if scoring.local
        else best(0, 0, None)
    )


@pytest.mark.parametrize(("end_gaps", "local"), [(1, False), (0.5, False), (0, False), (1, True)])
def test_the_kernel_finds_the_best_score_and_an_alignment_that_earns_it(end_gaps, local):
    random = np.random.default_rng(1)
    words, sequences = random_words(random, 60)
    left, right = random.integers(len(words), size=(2, 250))
    stack, tables = random_tables(random, 3), random.integers(3, size=len(left))
    scoring = Scoring(stack, 0.5, end_gaps, local)
    found = align_pairs(sequences, left, right, scoring, tables)
    assert found.scores.tolist() == score_pairs(sequences, left, right, scoring, tables).tolist()

    for pair, (first, second) in enumerate(zip(left, right, strict=True)):
        a, b, own = words[first], words[second], scoring._replace(table=stack[tables[pair]])
        assert found.scores[pair] == plain_score(a, b, own)
        columns = slice(*found.offsets[pair : pair + 2])
        i = j = earned = 0
        if local and columns.start < columns.stop:
            i, j = (
                found.left[columns][0] - sequences.offsets[first],
                found.right[columns][0] - sequences.offsets[second],
            )
        before = None
        for x, y in zip(found.left[columns], found.right[columns], strict=True):
            move = (int(x >= 0), int(y >= 0))
            assert x in (-1, sequences.offsets[first] + i) and y in (-1, sequences.offsets[second] + j)
            earned += step_score(a, b, i, j, move, before, own)
            i, j, before = i + move[0], j + move[1], move
        assert earned == found.scores[pair]
        assert local or (i, j) == (len(a), len(b))


def test_a_morpheme_is_never_aligned_across_a_boundary():
    words = encode_words([["k", "a", "+", "t", "u"], ["k", "a", "t", "u"]]).sca
    found = align_pairs(words, np.array([0]), np.array([1]), shipped_scores().sca_scoring())
    assert found.left[(found.left >= 0) & (found.right >= 0)].tolist() in ([0, 1], [3, 4])


def test_columns_are_counted_by_weight_with_gaps_as_zero():
    words = encode_words([["t", "a", "k"], ["t", "a"]])
    found = align_pairs(words.sca, np.array([0, 1]), np.array([1, 1]), shipped_scores().sca_scoring())
    counts = np.zeros((4, 4), dtype=np.float32)
    count_columns(found, words.segments.symbols, np.array([2, 0.5], dtype=np.float32), counts)
    assert {cell: counts[cell] for cell in zip(*counts.nonzero(), strict=True)} == {(1, 1): 2.5, (2, 2): 2.5, (3, 0): 2}
