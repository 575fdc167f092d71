"""A run's sets as `Wordlist.proposals`, ready to be written out."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from engine.cognates.judged import judged_sets
from engine.cognates.result import Detection
from engine.wordlist import CognateSet, Judgment, Wordlist, morpheme_spans


def with_proposals(wordlist: Wordlist, detection: Detection) -> Wordlist:
    """A copy in which each unjudged word has the run's proposal, in a judged set or in a new one with an unused id.

    The wordlist may have changed since the run. Words judged, removed or added since then get no proposal.
    """
    judged = judged_sets(wordlist, detection.settings.morphemes)
    method = f"cognateweb {detection.settings.method}-{detection.settings.partition}"
    forms = {form.id: form for form in wordlist.forms}
    present = {(forms[judgment.form].concept, judgment.cognate_set) for judgment in wordlist.judgments}
    proposals, new_sets, unused = [], [], _unused_ids(wordlist)
    for concept, proposal in detection.concepts.items():
        targets = {group: name for group, name in proposal.anchors.items() if (concept, name) in present}
        for form_id, span, group in zip(proposal.forms, proposal.spans, proposal.groups.tolist(), strict=True):
            form = forms.get(form_id)
            if form is None or form.concept != concept or (form_id, span) in judged:
                continue
            if span and span not in morpheme_spans(form.segments):
                continue
            if group not in targets:
                targets[group] = next(unused)
                new_sets.append(CognateSet(targets[group]))
            proposals.append(Judgment(form_id, targets[group], span, method=method))

    replaced = {proposal.form for proposal in proposals}
    kept = [proposal for proposal in wordlist.proposals if proposal.form not in replaced]
    emptied = {one.cognate_set for one in wordlist.proposals} - {one.cognate_set for one in kept + wordlist.judgments}
    sets = [one for one in wordlist.sets if one.id not in emptied]
    return replace(wordlist, sets=sets + new_sets, proposals=kept + proposals)


def without_sets(wordlist: Wordlist) -> Wordlist:
    """A copy with the words alone, to be filled by a run that ignored the judgments."""
    return replace(wordlist, sets=[], judgments=[], proposals=[])


def _unused_ids(wordlist: Wordlist) -> Iterator[str]:
    taken = {one.id for one in wordlist.sets} | {one.cognate_set for one in wordlist.judgments + wordlist.proposals}
    highest = max((int(name) for name in taken if name.isascii() and name.isdecimal() and len(name) < 10), default=0)
    return (name for name in map(str, count(highest + 1)) if name not in taken)
