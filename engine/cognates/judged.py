"""People's judgments, by the items that a run groups."""

from engine.wordlist import Span, Wordlist, morpheme_spans

# The judged set of each item that has one.
Judged = dict[tuple[str, Span], str]


def judged_sets(wordlist: Wordlist, morphemes: bool = False) -> Judged:
    """An item in several sets counts for the first."""
    if not morphemes:
        return {(form, ()): sets[0] for form, sets in wordlist.word_sets().items()}
    by_morpheme: Judged = {}
    segments = {form.id: form.segments for form in wordlist.forms}
    for judgment in wordlist.judgments:
        spans = morpheme_spans(segments[judgment.form])
        touched = [span for span in spans if set(span) & set(judgment.span)] if spans else [()]
        for span in touched:
            by_morpheme.setdefault((judgment.form, span), judgment.cognate_set)
    return by_morpheme


def gold_sets(wordlist: Wordlist, morphemes: bool = False) -> Judged:
    """What a run is scored against. Words judged only by their morphemes are cognate where all of those are."""
    judged = judged_sets(wordlist, morphemes)
    if morphemes:
        return judged
    whole = {judgment.form for judgment in wordlist.judgments if not judgment.span}
    sets = wordlist.word_sets()
    return {item: name if item[0] in whole else " + ".join(sorted(sets[item[0]])) for item, name in judged.items()}
