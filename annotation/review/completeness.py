"""When nothing of a concept is left to judge."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from annotation.review.models import Judgment, Loan, in_layer, read_span
from annotation.wordlists.models import Form
from engine.wordlist import Span, morpheme_spans


def unfinished_concepts(layer_id: int, concept_ids: Collection[int]) -> set[int]:
    forms = Form.objects.filter(concept__in=concept_ids)
    spans = defaultdict(list)
    judgments = Judgment.all_objects.filter(in_layer(layer_id), form__in=forms, removed=False)
    for form_id, span in judgments.values_list("form_id", "span"):
        spans[form_id].append(read_span(span))
    loans = set(Loan.objects.filter(in_layer(layer_id), form__in=forms).values_list("form_id", flat=True))
    return {
        concept_id
        for pk, concept_id, segments in forms.values_list("pk", "concept_id", "segments")
        if left_to_judge(segments.split(), spans[pk], is_loan=pk in loans)
    }


def left_to_judge(segments: Sequence[str], judged: Collection[Span], *, is_loan: bool) -> list[Span]:
    """The word as a whole if it has no judgment or, once one of its morphemes has, the others. A loan needs none."""
    if is_loan:
        return []
    if not any(judged):
        return [] if judged else [()]
    return unjudged_morphemes(segments, judged)


def unjudged_morphemes(segments: Sequence[str], judged: Iterable[Span]) -> list[Span]:
    covered = {position for span in judged for position in span}
    return [span for span in morpheme_spans(list(segments)) if covered.isdisjoint(span)]
