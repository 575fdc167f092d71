"""Laying several people's sets for one concept side by side."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import orjson

from annotation.review.board import letters
from annotation.review.models import Judgment, Loan, in_layer
from annotation.wordlists.bulk import json_text
from annotation.wordlists.models import Form, Layer

Item = tuple[int, str]  # a form's id, and the span of a morpheme or "" for the whole word


class Vote(NamedTuple):
    """What one layer says of one item."""

    judgment_id: int
    set_id: int
    doubt: bool
    note: str
    sources: list[str]


@dataclass(slots=True)
class Opinion:
    """What one layer says of one concept."""

    votes: dict[Item, Vote] = field(default_factory=dict)
    further_sets: dict[Item, set[int]] = field(default_factory=dict)  # of a word that is in several
    loans: dict[int, str] = field(default_factory=dict)  # the source of each borrowed form

    def set_of(self, item: Item) -> int | None:
        vote = self.votes.get(item)
        return vote.set_id if vote else None

    def speaks_of(self, form_id: int) -> bool:
        return form_id in self.loans or any(form == form_id for form, _ in self.votes)


@dataclass(eq=False, slots=True)
class Block:
    """Items that nobody parts. They are decided together."""

    items: list[Item]
    sets: tuple[int | None, ...]  # in each person's layer, and last in the team's
    letter: str = ""

    @property
    def voices(self) -> int:
        return sum(set_id is not None for set_id in self.sets[:-1])


@dataclass(frozen=True, slots=True)
class Comparison:
    """The team's present judgments count as one more view, so that agreement never overwrites them."""

    people: Sequence[Opinion]
    team: Opinion
    agreed: list[Block]  # each is a whole set
    disputes: list[list[Block]]  # each can be decided without the others
    agreed_loans: list[int]  # forms
    disputed_loans: list[int]

    @property
    def differences(self) -> int:
        return len(self.disputes) + len(self.disputed_loans)

    @property
    def blocks(self) -> list[Block]:
        return [block for dispute in self.disputes for block in dispute] + self.agreed

    def letters_in(self, column: int) -> dict[Block, str]:
        """One view of the disputes, with each of its sets named after its first block."""
        names: dict[int, str] = {}
        return {
            block: names.setdefault(set_id, block.letter)
            for dispute in self.disputes
            for block in dispute
            if (set_id := block.sets[column]) is not None
        }


def read_opinions(layer: Layer, concept_ids: Collection[int]) -> defaultdict[int, Opinion]:
    opinions: defaultdict[int, Opinion] = defaultdict(Opinion)
    forms = Form.objects.filter(concept__in=concept_ids)
    judgments = Judgment.all_objects.filter(in_layer(layer.pk), form__in=forms, removed=False)
    columns = ("pk", "form__concept", "form", "span", "cognate_set", "doubt", "note", json_text("sources"))
    for pk, concept_id, form_id, span, set_id, doubt, note, sources in sorted(judgments.values_list(*columns)):
        opinion, vote = opinions[concept_id], Vote(pk, set_id, doubt, note, orjson.loads(sources))
        if opinion.votes.setdefault((form_id, span), vote) is not vote:
            opinion.further_sets.setdefault((form_id, span), set()).add(vote.set_id)
    loans = Loan.objects.filter(layer=layer, form__in=forms)
    for concept_id, form_id, source in loans.values_list("form__concept", "form", "source"):
        opinions[concept_id].loans[form_id] = source
    return opinions


def compare(people: Sequence[Opinion], team: Opinion) -> Comparison:
    """A set is agreed if nobody splits it, and at least two people have judged each of its words."""
    alike = defaultdict(list)
    for item in sorted({item for opinion in people for item in opinion.votes}):
        alike[tuple(opinion.set_of(item) for opinion in (*people, team))].append(item)
    blocks = sorted((Block(items, sets) for sets, items in alike.items()), key=lambda block: -len(block.items))
    agreed, disputes = [], []
    for tangle in _tangles(blocks):
        views = [set(column) - {None} for column in zip(*(block.sets for block in tangle), strict=True)]
        if all(len(sets) <= 1 for sets in views) and all(block.voices > 1 for block in tangle):
            items = sorted(item for block in tangle for item in block.items)
            agreed.append(Block(items, tuple(next(iter(sets), None) for sets in views)))
        else:
            disputes.append(tangle)
    comparison = Comparison(people, team, agreed, disputes, *_compare_loans(people, team))
    for block, letter in zip(comparison.blocks, letters(), strict=False):
        block.letter = letter
    return comparison


def _tangles(blocks: Sequence[Block]) -> Iterable[list[Block]]:
    """The blocks, in groups that no set of anyone's reaches out of."""
    sharing: dict[tuple[int, int | None], list[Block]] = defaultdict(list)
    for block in blocks:
        for column, set_id in enumerate(block.sets):
            if set_id is not None:
                sharing[column, set_id].append(block)
    places = {block: place for place, block in enumerate(blocks)}
    reached: set[Block] = set()
    for start in blocks:
        tangle, waiting = [], [start]
        while waiting:
            if (block := waiting.pop()) not in reached:
                reached.add(block)
                tangle.append(block)
                waiting += [other for key in enumerate(block.sets) for other in sharing.pop(key, [])]
        if tangle:
            yield sorted(tangle, key=places.__getitem__)


def _compare_loans(people: Sequence[Opinion], team: Opinion) -> tuple[list[int], list[int]]:
    agreed, disputed = [], []
    for form_id in sorted({form_id for opinion in (*people, team) for form_id in opinion.loans}):
        said = [form_id in opinion.loans for opinion in people if opinion.speaks_of(form_id)]
        team_concurs = form_id in team.loans or not team.speaks_of(form_id)
        if len(said) > 1 and all(said) and team_concurs:
            agreed.append(form_id)
        elif said:
            disputed.append(form_id)
    return agreed, disputed
