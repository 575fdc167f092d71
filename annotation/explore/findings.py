"""The consistency checks. Each finds things that are worth a second look, and says how to show one of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from annotation.explore.outlook import Outlook, WordLink
from annotation.review.models import Judgment, read_span
from annotation.tags import percent
from engine.cognates.judged import judged_sets
from engine.cognates.members import Member
from engine.sounds.unknown import UnknownSound, unknown_sounds
from engine.wordlist import Form

if TYPE_CHECKING:
    from engine.cognates.second_opinion import Doubt

WORDS_SHOWN = 6
DOUBTED_ONE_IN = 20  # further down its ranking, the second opinion mostly shows the detector's own limits
DOUBTED_AT_LEAST = 50


@dataclass(frozen=True, slots=True)
class Finding:
    words: list[WordLink]
    remark: str = ""
    others: Sequence[WordLink] = ()  # the words that the remark ends with


@dataclass(frozen=True, slots=True)
class Check:
    title: str
    explanation: str
    find: Callable[[Outlook], Sequence[Any]]
    show: Callable[[Outlook, Any], Finding]
    counts_proposals: bool = False


def run_checks(outlook: Outlook) -> dict[str, Sequence[Any]]:
    comparison = outlook.comparison
    if not comparison.findings:
        comparison.findings = {name: check.find(outlook) for name, check in CHECKS.items()}
    return comparison.findings


def _find_doubts(outlook: Outlook) -> "list[Doubt]":
    from engine.cognates.second_opinion import second_opinion

    survey = outlook.survey
    if survey.detection is None:
        return []
    judged = judged_sets(survey.wordlist, survey.detection.settings.morphemes)
    return second_opinion(survey.detection.concepts, judged, max(len(judged) // DOUBTED_ONE_IN, DOUBTED_AT_LEAST))


def _show_doubt(outlook: Outlook, doubt: "Doubt") -> Finding:
    sets = outlook.survey.judged_only.sets
    own = [one for one in sets[doubt.cognate_set].members if one.form.id == doubt.form]
    word = outlook.member(next((one for one in own if set(one.judgment.span) & set(doubt.span)), own[0]))
    present = "Stands alone" if doubt.fit is None else f"Fits its set at {percent(doubt.fit)}"
    if doubt.better_set is None:
        mates = [one for one in sets[doubt.cognate_set].members if one.form.id != doubt.form]
        return Finding([word], f"{present}, and would do better apart from", _examples(outlook, mates, doubt.concept))
    others = _examples(outlook, sets[doubt.better_set].members, doubt.concept)
    return Finding([word], f"{present}, but has {percent(doubt.better_fit)} with the set of", others)


def _examples(outlook: Outlook, members: list[Member], concept: str) -> list[WordLink]:
    return [outlook.member(one) for one in members if one.form.concept == concept][:2]


def _find_equal(outlook: Outlook) -> list[list[Member]]:
    from engine.cognates.consistency import equal_but_apart

    return equal_but_apart(outlook.comparison.sets.values())


def _show_equal(outlook: Outlook, members: list[Member]) -> Finding:
    one_of_each = {one.home: one for one in reversed(members)}
    words = [outlook.member(one) for one in reversed(one_of_each.values())]
    return Finding(words[:WORDS_SHOWN], f"{len(members)} words have {' '.join(members[0].segments)}")


def _find_unlike(outlook: Outlook) -> list[tuple[Member, Member]]:
    from engine.cognates.consistency import unlike_their_sets

    return unlike_their_sets(outlook.comparison.sets.values(), outlook.scope.dataset.alphabet)


def _show_unlike(outlook: Outlook, found: tuple[Member, Member]) -> Finding:
    word, nearest = found
    remark = f"The nearest of the {len(word.home.members) - 1} others is"
    return Finding([outlook.member(word)], remark, [outlook.member(nearest)])


def _find_stale(outlook: Outlook) -> list[tuple[Member, str]]:
    from engine.cognates.consistency import misfit_alignments

    sets = outlook.survey.judged_only.sets
    stale = Judgment.objects.filter(layer=outlook.scope.layer, stale=True).order_by("pk")
    marked = [
        (one, "The word or its set has changed since it was aligned or sliced")
        for name, form, span in stale.values_list("cognate_set__identifier", "form__identifier", "span")
        for one in (sets[name].members if name in sets else [])
        if one.form.id == form and one.judgment.span == read_span(span)
    ]
    misfits = misfit_alignments(sets.values())
    return marked + [(one, f"{' '.join(one.judgment.alignment)} does not fit the word or its set") for one in misfits]


def _show_stale(outlook: Outlook, found: tuple[Member, str]) -> Finding:
    return Finding([outlook.member(found[0])], found[1])


def _find_left_behind(outlook: Outlook) -> list[Form]:
    stale = set(outlook.scope.dataset.forms.filter(stale=True).values_list("identifier", flat=True))
    return [form for form in outlook.survey.wordlist.forms if form.id in stale]


def _show_left_behind(outlook: Outlook, form: Form) -> Finding:
    return Finding([outlook.word(form)], f"Its segments are still {' '.join(form.segments)}")


def _find_twins(outlook: Outlook) -> list[list[Form]]:
    from engine.cognates.consistency import entered_twice

    return entered_twice(outlook.survey.wordlist.forms)


def _show_twins(outlook: Outlook, forms: list[Form]) -> Finding:
    members = outlook.comparison.members
    words = [outlook.member(members[form.id][0]) if form.id in members else outlook.word(form) for form in forms]
    return Finding(words[:WORDS_SHOWN], f"Entered {len(forms)} times")


def _find_unknown(outlook: Outlook) -> list[UnknownSound]:
    return unknown_sounds(outlook.survey.wordlist.forms, outlook.scope.dataset.alphabet)


def _show_unknown(outlook: Outlook, unknown: UnknownSound) -> Finding:
    count = len(unknown.forms)
    remark = f"{unknown.sound} ({unknown.description}) is in {count} word{'s' * (count != 1)}"
    return Finding([outlook.word(form) for form in unknown.forms[:WORDS_SHOWN]], remark)


CHECKS = {
    "second-opinion": Check(
        "Second opinion",
        "The judgments that the detector most doubts, up to one in twenty, the most doubtful first. It changes none.",
        _find_doubts,
        _show_doubt,
    ),
    "equal": Check(
        "Equal forms in different sets",
        "Words or morphemes of one concept with the same segments, but no set in common. Loans are passed over.",
        _find_equal,
        _show_equal,
        counts_proposals=True,
    ),
    "unlike": Check(
        "Unlike all of its set",
        "Words that resemble none of the two or more others in their set. Sound change does that too.",
        _find_unlike,
        _show_unlike,
        counts_proposals=True,
    ),
    "stale": Check(
        "Stale alignments",
        "A person’s alignment or slice that no longer fits. The machine’s is shown and used until it is made anew.",
        _find_stale,
        _show_stale,
    ),
    "segments": Check(
        "Segments left behind",
        "Words whose form was corrected, and whose segments could not follow. Correct them, or say that they fit.",
        _find_left_behind,
        _show_left_behind,
    ),
    "twice": Check("Words entered twice", "The same form, in the same language and concept.", _find_twins, _show_twins),
    "unknown": Check(
        "Unknown sounds",
        "Segments that fall into no sound class, and so match nothing when words are compared.",
        _find_unknown,
        _show_unknown,
    ),
}
