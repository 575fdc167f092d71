"""What the pages on runs show: the chart of F against the threshold, and a concept's sets beside the judged ones."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import floor

from annotation.access.scope import Scope
from annotation.detection.models import Run
from annotation.review.board import letters, sounds_of
from annotation.wordlists.models import Concept
from engine.cognates.judged import Judged
from engine.cognates.result import ConceptProposal

LINE_STYLES = 8  # as many as methods.css has
_WIDTH, _HEIGHT = 560, 260


@dataclass(frozen=True, slots=True)
class Line:
    run: Run
    style: int
    points: str
    mark: tuple[str, str]  # where the run's own threshold is


@dataclass(frozen=True, slots=True)
class Chart:
    lines: list[Line]
    x_ticks: list[tuple[str, str]]  # place and label
    y_ticks: list[tuple[str, str]]
    cursor: str = ""
    width: int = _WIDTH
    height: int = _HEIGHT


@dataclass(frozen=True, slots=True)
class Word:
    language: str
    text: str
    sounds: tuple[str, ...]
    judged: str  # the letter of its judged set, or nothing
    is_misplaced: bool  # most of its group is judged otherwise


@dataclass(frozen=True, slots=True)
class Group:
    words: list[Word]
    continues: int | None  # an earlier group whose words are judged to be of the same set, counted from 1


def chart_of(runs: Sequence[Run], cursor: float | None = None) -> Chart | None:
    """The first few of these runs that have a curve. The axis of F leaves out what is far below every peak."""
    drawn = [run for run in runs if hasattr(run, "evaluation") and run.evaluation.curve][:LINE_STYLES]
    if not drawn:
        return None
    own = [run.evaluation.comparison["scores"]["f"] for run in drawn]  # type: ignore[index]
    lowest = max(floor(10 * min(own)) - 1, 0)

    def x(threshold: float) -> str:
        return f"{threshold * _WIDTH:.1f}"

    def y(f: float) -> str:
        return f"{(1 - f) / (1 - lowest / 10) * _HEIGHT:.1f}"

    lines = []
    for style, (run, f) in enumerate(zip(drawn, own, strict=True)):
        threshold = run.threshold or 0.0
        curve = {point["threshold"]: point["f"] for point in run.evaluation.curve} | {threshold: f}
        points = " ".join(f"{x(step)},{y(curve[step])}" for step in sorted(curve))
        lines.append(Line(run, style, points, (x(threshold), y(f))))
    return Chart(
        lines,
        x_ticks=[(x(step / 10), f"{step / 10:.1f}") for step in range(11)],
        y_ticks=[(y(step / 10), f"{step / 10:.1f}") for step in range(lowest, 11)],
        cursor="" if cursor is None else x(cursor),
    )


def groups_of(scope: Scope, concept: Concept, proposal: ConceptProposal, gold: Judged) -> list[Group]:
    """Largest first, each aligned. Words removed since the run are left out."""
    from engine.align.multiple import align_words

    forms = {form.identifier: form for form in concept.forms.select_related("language")}
    members: dict[int, list[tuple[str, tuple[int, ...]]]] = {}
    for item, group in zip(zip(proposal.forms, proposal.spans, strict=True), proposal.groups.tolist(), strict=True):
        if item[0] in forms:
            members.setdefault(group, []).append(item)
    by_size = Counter(gold[item] for items in members.values() for item in items if item in gold).most_common()
    letter_of = {name: letter for (name, _), letter in zip(by_size, letters(), strict=False)}

    groups, first_with = [], dict[str, int]()
    for number, items in enumerate(sorted(members.values(), key=len, reverse=True), start=1):
        judged = [letter_of[gold[item]] if item in gold else "" for item in items]
        usual = max(filter(None, judged), key=judged.count, default="")
        whole = [sounds_of(forms[form].segments, forms[form].text, scope.dataset.alphabet) for form, _ in items]
        parts = [
            [word[at] for at in span if at < len(word)] or word for word, (_, span) in zip(whole, items, strict=True)
        ]
        words = [
            Word(forms[form].language.name, forms[form].text, row, letter, letter not in ("", usual))
            for (form, _), row, letter in zip(items, align_words(parts, scope.dataset.alphabet), judged, strict=True)
        ]
        words.sort(key=lambda word: (word.is_misplaced, word.judged))
        groups.append(Group(words, first_with.get(usual)))
        if usual:
            first_with.setdefault(usual, number)
    return groups
