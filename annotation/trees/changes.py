"""Whether what a tree was built from has changed since."""

from collections.abc import Iterable

from annotation.access.scope import Scope
from annotation.history.models import Touch
from annotation.trees.models import Analysis
from annotation.wordlists.models import Concept
from annotation.wordlists.store import load_wordlist
from engine.trees.selection import fingerprints


def changed_concepts(scope: Scope, analyses: Iterable[Analysis]) -> dict[int, int]:
    """For each finished analysis, in how many of its concepts the words, judgments or loans are no longer the same."""
    outdated = [one for one in analyses if one.is_done and one.revision not in (None, scope.dataset.revision)]
    if not outdated:
        return {}
    edited = _edited_since(scope, min(one.revision or 0 for one in outdated))
    wordlist = load_wordlist(scope.layer, whole=False, of_concepts=edited.keys())
    changed, now = {}, {}
    for analysis in outdated:
        settings = analysis.settings
        choice = (settings.languages, settings.concepts, settings.reads_judgments)
        if choice not in now:
            now[choice] = fingerprints(wordlist, settings)
        changed[analysis.pk] = sum(now[choice].get(name) != analysis.fingerprints.get(name) for name in edited.values())
    return changed


def _edited_since(scope: Scope, revision: int) -> dict[int, str]:
    """The identifiers of the only concepts that can differ, by their ids."""
    edits = scope.dataset.edits.filter(number__gt=revision)
    touches = Touch.objects.filter(subject=Touch.Subject.CONCEPT, edit__in=edits)
    return dict(Concept.all_objects.filter(pk__in=touches.values("subject_id")).values_list("pk", "identifier"))
