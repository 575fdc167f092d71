"""What the pair probabilities say of the sets as they now stand, and the corrections that they suggest."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from annotation.review.board import Board, Group, Row
from annotation.review.models import Status
from engine.cognates.pairs import square

DOUBTFUL_BELOW = 0.7
MAX_SUGGESTIONS = 9  # one for each digit
MAX_SECOND_OPINIONS = 3
WORTH_SUGGESTING = 0.08
WORTH_SUGGESTING_AFTER_REVIEW = 0.35
AGAINST_A_PERSON = 0.5  # what someone has just decided ranks lower


@dataclass(frozen=True, slots=True)
class Suggestion:
    action: Literal["merge", "move", "split"]
    probability: float
    rank: float
    source: Group
    row: Row | None = None
    target: Group | None = None


class Odds:
    def __init__(self, board: Board) -> None:
        self.board = board
        self.groups = [group for group in board.sets_shown if any(row.item is not None for row in group.rows)]
        self.rows = [row for group in self.groups for row in group.rows if row.item is not None]
        self._place = {row: place for place, row in enumerate(self.rows)}
        column = {group: place for place, group in enumerate(self.groups)}
        self._own = np.array([column[board.group_of[row]] for row in self.rows], dtype=np.intp)
        self.pairs = self._pair_matrix()

        self._members = np.zeros((len(self.rows), len(self.groups)), np.float32)
        self._members[np.arange(len(self.rows)), self._own] = 1
        self._sizes = self._members.sum(0)
        # einsum and not @: waking the threads of BLAS takes longer than these small products.
        self._sums = np.einsum("ij,jk->ik", self.pairs, self._members)
        self._with_sets = self._sums / np.maximum(self._sizes - self._members, 1)
        others = np.where(self._members > 0, -1, self._with_sets)
        self._rival = others.argmax(1) if self.rows else self._own
        self._with_rival = np.maximum(others.max(1, initial=0), 0)
        self._with_own = self._with_sets[np.arange(len(self.rows)), self._own]

    def certainty(self, row: Row) -> float | None:
        """For a proposed word, that it is in the right set. For a judged one, how far the machine agrees."""
        if row not in self._place or self.board.proposed is None:
            return None
        if row.judgment is None:
            return float(self.board.proposed.certainty[row.item])
        place = self._place[row]
        return float(self._with_own[place] if self._sizes[self._own[place]] > 1 else 1 - self._with_rival[place])

    @cached_property
    def doubtful(self) -> set[Row]:
        """The least certain proposed words. Were more than a fifth marked, none would stand out."""
        certainties = {row: self.certainty(row) or 0 for row in self.rows if row.judgment is None}
        least = sorted(certainties, key=certainties.__getitem__)[: max(3, len(self.rows) // 5)]
        return {row for row in least if certainties[row] < DOUBTFUL_BELOW}

    def next_best(self, row: Row) -> tuple[Group, float] | None:
        if row not in self._place or len(self.groups) < 2:
            return None
        place = self._place[row]
        return self.groups[self._rival[place]], float(self._with_rival[place])

    def with_sets(self, row: Row) -> list[tuple[Group, float]]:
        """The mean probability with the words of each set, highest first."""
        if row not in self._place:
            return []
        shares = zip(self.groups, self._with_sets[self._place[row]].tolist(), strict=True)
        return sorted(((group, share) for group, share in shares if group.rows != [row]), key=lambda pair: -pair[1])

    def with_words(self, row: Row) -> list[tuple[Row, float]]:
        if row not in self._place:
            return []
        shares = zip(self.rows, self.pairs[self._place[row]].tolist(), strict=True)
        return sorted(((other, share) for other, share in shares if other.form != row.form), key=lambda pair: -pair[1])

    def suggestions(self) -> list[Suggestion]:
        is_open = self.board.sheet.status == Status.OPEN
        floor = WORTH_SUGGESTING if is_open else WORTH_SUGGESTING_AFTER_REVIEW
        found = [*self._merges(floor), *self._moves(floor)]
        ranked = sorted((one for one in found if one.rank >= floor), key=lambda one: -one.rank)
        return ranked[: MAX_SUGGESTIONS if is_open else MAX_SECOND_OPINIONS]

    def _merges(self, floor: float) -> list[Suggestion]:
        means = np.einsum("ik,il->kl", self._members, self._sums) / np.outer(self._sizes, self._sizes)
        merges = []
        for one, other in np.argwhere(np.triu(means, 1) >= floor):
            source, target = sorted((self.groups[other], self.groups[one]), key=lambda group: len(group.rows))
            share = float(means[one, other])
            weight = 1 if source.unjudged or target.unjudged else AGAINST_A_PERSON
            merges.append(Suggestion("merge", share, share * weight, source, target=target))
        return merges

    def _moves(self, floor: float) -> list[Suggestion]:
        leaves = (1 - self._with_own) * (self._sizes[self._own] > 1)
        moves = []
        for place in np.flatnonzero(leaves >= floor):
            row, source = self.rows[place], self.groups[self._own[place]]
            if len(source.rows) == 2 and row is source.rows[0] and self._with_rival[place] < floor:
                continue  # splitting off either of two words comes to the same
            weight = 1 if row.judgment is None else AGAINST_A_PERSON
            misplaced = min(float(leaves[place]), 1 - (self.certainty(row) or 0))
            joins = float(self._with_rival[place])
            # A word that leaves goes to its rival set as often as that beats standing alone.
            moving, alone = misplaced * min(2 * joins, 1), misplaced * max(1 - 2 * joins, 0)
            if moving > alone and joins > self._with_own[place]:  # or a merge is the better suggestion
                moves.append(Suggestion("move", moving, moving * weight, source, row, self.groups[self._rival[place]]))
            else:
                moves.append(Suggestion("split", alone, alone * weight, source, row))
        return moves

    def _pair_matrix(self) -> np.ndarray:
        proposed = self.board.proposed
        if proposed is None:
            return np.zeros((0, 0), np.float32)
        items = np.array([row.item for row in self.rows], dtype=np.intp)
        return square(proposed.probabilities, len(proposed.forms))[np.ix_(items, items)]
