"""Writing the outcome of a comparison into the team's layer."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from annotation.history.draft import Draft
from annotation.review.change import BoardChange
from annotation.review.membership import joined, reassign, retire_emptied
from annotation.review.models import CognateSet, Judgment, Loan
from annotation.teams.comparison import Comparison, Item, Opinion


@dataclass(frozen=True, slots=True)
class Verdict:
    comparison: Comparison
    sets: list[list[Item]]
    loans: list[int]  # forms


def add_judgments(draft: Draft, verdicts: Sequence[Verdict]) -> list[list[int]]:
    """Add what the team lacks, with people's doubts, notes and citations. Returns the ids of each verdict's sets."""
    described = _described_sets(verdicts)
    continued = [_continued_sets(verdict) for verdict in verdicts]
    new_sets = [
        _new_set(draft, [described[pk] for pk in _same_sets(verdict.comparison.people, items) if pk in described])
        for verdict, set_ids in zip(verdicts, continued, strict=True)
        for items, set_id in zip(verdict.sets, set_ids, strict=True)
        if set_id is None
    ]
    created = iter(draft.create(new_sets))
    targets = [[set_id or next(created).pk for set_id in set_ids] for set_ids in continued]
    draft.create(
        [
            judgment
            for verdict, set_ids in zip(verdicts, targets, strict=True)
            for judgment in _new_judgments(draft, verdict, set_ids)
        ]
    )
    draft.create([loan for verdict in verdicts for loan in _new_loans(draft, verdict)])
    return targets


def correct_judgments(change: BoardChange, verdict: Verdict, set_ids: Sequence[int]) -> None:
    """Change what the team had decided otherwise."""
    board, team = change.board, verdict.comparison.team
    judgments = {judgment.pk: judgment for judgment in board.judgments}
    left = set()
    for items, set_id in zip(verdict.sets, set_ids, strict=True):
        for item in items:
            vote = team.votes.get(item)
            if vote is None or vote.set_id == set_id:
                continue
            left.add(vote.set_id)
            if set_id in team.further_sets.get(item, ()):
                change.draft.remove(judgments[vote.judgment_id])
            else:
                reassign(change.draft, judgments[vote.judgment_id], set_id)
    retire_emptied(change.draft, left)
    for form_id in set(verdict.comparison.disputed_loans).intersection(team.loans).difference(verdict.loans):
        change.draft.remove(board.loans[form_id])


def _continued_sets(verdict: Verdict) -> list[int | None]:
    """Each of the team's sets lives on, with its identifier and notes, in the set that has most of its words."""
    team = verdict.comparison.team
    overlaps = Counter((place, team.set_of(item)) for place, items in enumerate(verdict.sets) for item in items)
    set_ids: list[int | None] = [None] * len(verdict.sets)
    for (place, set_id), _ in overlaps.most_common():
        if set_ids[place] is None and set_id not in set_ids:
            set_ids[place] = set_id
    return set_ids


def _described_sets(verdicts: Sequence[Verdict]) -> dict[int, CognateSet]:
    people = [opinion for verdict in verdicts for opinion in verdict.comparison.people]
    set_ids = {vote.set_id for opinion in people for vote in opinion.votes.values()}
    return CognateSet.objects.exclude(proto_form="", note="", sources=[]).in_bulk(set_ids)


def _same_sets(people: Sequence[Opinion], items: Sequence[Item]) -> Iterator[int]:
    """People's sets that lie, for the most part, in these items."""
    for opinion in people:
        inside = Counter(opinion.votes[item].set_id for item in items if item in opinion.votes)
        sizes = Counter(vote.set_id for vote in opinion.votes.values())
        yield from (set_id for set_id, size in inside.items() if 2 * size > sizes[set_id])


def _new_set(draft: Draft, models: Sequence[CognateSet]) -> CognateSet:
    return CognateSet(
        layer=draft.scope.layer,
        proto_form=joined(" / ", *(one.proto_form for one in models)),
        note=joined("\n", *(one.note for one in models)),
        sources=list(dict.fromkeys(source for one in models for source in one.sources)),
    )


def _new_judgments(draft: Draft, verdict: Verdict, set_ids: Sequence[int]) -> Iterator[Judgment]:
    people, team = verdict.comparison.people, verdict.comparison.team
    target_of = {item: set_id for items, set_id in zip(verdict.sets, set_ids, strict=True) for item in items}
    for item, set_id in target_of.items():
        if item in team.votes:
            continue
        voters = [opinion for opinion in people if item in opinion.votes]
        votes = [opinion.votes[item] for opinion in voters]
        common = {
            "layer_id": draft.scope.layer.pk,
            "form_id": item[0],
            "span": item[1],
            "author_id": draft.scope.user.pk,
        }
        yield Judgment(
            cognate_set_id=set_id,
            doubt=any(vote.doubt for vote in votes),
            note=joined("\n", *(vote.note for vote in votes)),
            sources=list(dict.fromkeys(source for vote in votes for source in vote.sources)),
            **common,
        )
        further = set.intersection(*(_further_targets(opinion, item, target_of) for opinion in voters))
        yield from (Judgment(cognate_set_id=other, **common) for other in sorted(further - {set_id}))


def _further_targets(opinion: Opinion, item: Item, target_of: dict[Item, int]) -> set[int]:
    """Where the other members of a word's second and later sets have gone."""
    if sets := opinion.further_sets.get(item):
        return {target for other, target in target_of.items() if opinion.set_of(other) in sets}
    return set()


def _new_loans(draft: Draft, verdict: Verdict) -> Iterator[Loan]:
    for form_id in verdict.loans:
        if form_id not in verdict.comparison.team.loans:
            sources = (opinion.loans.get(form_id, "") for opinion in verdict.comparison.people)
            yield Loan(layer=draft.scope.layer, form_id=form_id, source=joined(" / ", *sources))
