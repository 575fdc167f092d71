"""Agreement in a round: for all of it, for each two people, and for each concept."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from itertools import combinations

from django.db.models import QuerySet

from annotation.errors import Conflict
from annotation.teams.comparison import Comparison, Item, Opinion
from annotation.teams.models import Agreement, Round
from engine.cognates.agreement import AgreementScores, mean_agreement, score_agreement

Opinions = Mapping[int, Opinion]  # by concept


def agreement_of(round_: Round) -> QuerySet[Agreement]:
    if not round_.closed:
        raise Conflict("Agreement is measured when the round closes.")
    return round_.agreements.select_related("first", "second").order_by("pk")


def measure_agreement(
    round_: Round, people: Sequence[int], comparisons: Mapping[int, Comparison]
) -> Iterator[Agreement]:
    """`people` are the ids of the users whom the comparisons compare."""
    opinions = {
        person: {concept_id: comparison.people[place] for concept_id, comparison in comparisons.items()}
        for place, person in enumerate(people)
    }
    scored: dict[int | None, list[AgreementScores]] = defaultdict(list)
    compared: dict[int | None, set[Item]] = defaultdict(set)
    for first, second in combinations(people, 2):
        for concept_id, items, scores in _score_pair(opinions[first], opinions[second]):
            scored[concept_id].append(scores)
            compared[concept_id].update(items)
            pair = {"first_id": first, "second_id": second}
            yield Agreement(round=round_, concept_id=concept_id, words=len(items), **pair, **asdict(scores))
    for concept_id, of_pairs in scored.items():
        mean = asdict(mean_agreement(of_pairs))
        yield Agreement(round=round_, concept_id=concept_id, words=len(compared[concept_id]), **mean)


def _score_pair(first: Opinions, second: Opinions) -> Iterator[tuple[int | None, list[Item], AgreementScores]]:
    """Each concept, and then all together, over what both have judged: the words or, failing those, the morphemes."""
    subjects: dict[int | None, list[tuple[int, Item]]] = {}
    for concept_id in sorted(first):
        shared = first[concept_id].votes.keys() & second[concept_id].votes.keys()
        words = [(form_id, span) for form_id, span in shared if not span]
        subjects[concept_id] = [(concept_id, item) for item in sorted(words or shared)]
    subjects[None] = [entry for entries in subjects.values() for entry in entries]
    for subject, entries in subjects.items():
        if entries:
            sets = ([person[concept_id].set_of(item) for concept_id, item in entries] for person in (first, second))
            scores = score_agreement([concept_id for concept_id, _ in entries], *sets)
            yield subject, [item for _, item in entries], scores
