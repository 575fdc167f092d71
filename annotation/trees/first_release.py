"""What can be told of the trees that the first release built. Their fingerprints leave out some of what they read."""

import hashlib
from collections import defaultdict

from annotation.detection.runs import latest_run
from annotation.review.models import Judgment
from annotation.trees.models import Analysis
from engine.trees.settings import TreeSettings
from engine.wordlist import Wordlist


def is_of_first_release(analysis: Analysis) -> bool:
    return any(isinstance(fingerprint, str) for fingerprint in analysis.fingerprints.values())


def first_fingerprints(wordlist: Wordlist, settings: TreeSettings) -> dict[str, str]:
    judged = defaultdict(list)
    if settings.uses_sets and settings.sets != "proposed":
        for judgment in wordlist.judgments:
            judged[judgment.form].append((judgment.cognate_set, judgment.span, judgment.doubt))
    languages, concepts = set(settings.languages), set(settings.concepts)
    words = defaultdict(list)
    for form in wordlist.forms:
        if (not languages or form.language in languages) and (not concepts or form.concept in concepts):
            sounds = form.segments or form.text
            words[form.concept].append((form.id, form.language, sounds, form.loan, sorted(judged[form.id])))
    return {
        concept: hashlib.blake2b(repr(sorted(found)).encode(), digest_size=8).hexdigest()
        for concept, found in words.items()
    }


def may_have_changed(analysis: Analysis) -> bool:
    """Whether anything has happened to what they leave out: proposals, and the judgments of a tree of sounds."""
    settings = analysis.settings
    if not is_of_first_release(analysis) or settings.sets == "proposed":
        return False
    run = latest_run(analysis.layer, morphemes=False)
    is_replaced = run and run.job.ended and run.job.ended > analysis.created
    if is_replaced and analysis.report["proposed_words"] and not settings.detector:
        return True
    edited = Judgment.all_objects.filter(layer=analysis.layer_id, version__gt=analysis.revision)
    return not settings.uses_sets and edited.exists()
