"""A worker's calls to the engine."""

from collections import OrderedDict
from collections.abc import Collection, Hashable

import numpy as np

from annotation.wordlists.models import Dataset
from engine.align.linkage import average_linkage
from engine.cognates.detect import detect
from engine.cognates.learned.learner import Learner
from engine.cognates.pairs import upper_triangle
from engine.cognates.registry import METHODS
from engine.cognates.result import Detection
from engine.cognates.settings import Settings
from engine.progress import Progress, part_of
from engine.wordlist import Wordlist

LEARNERS_KEPT = 3

# A learner has done all that judgments cannot change, so it serves until the words do.
_learners: OrderedDict[Hashable, Learner] = OrderedDict()


def propose(
    dataset: Dataset, wordlist: Wordlist, settings: Settings, concepts: Collection[str] | None, progress: Progress
) -> Detection:
    """For these concepts, or for all."""
    if not METHODS[str(settings.method)].learns:
        detection = detect(wordlist, settings, progress=progress)
        if concepts is not None:
            detection.concepts = {name: one for name, one in detection.concepts.items() if name in concepts}
        return detection
    key = (dataset.words_key, settings)
    if key not in _learners:
        _learners[key] = Learner(wordlist, settings, progress=part_of(progress, 0, 0.8))
    _learners.move_to_end(key)
    if len(_learners) > LEARNERS_KEPT:
        _learners.popitem(last=False)
    return _learners[key].propose(wordlist, concepts, part_of(progress, 0.8, 1))


def branch_order(wordlist: Wordlist, detection: Detection) -> list[str]:
    """The languages as the leaves of a rough tree, from the share of concepts in which they have a set in common."""
    names = [language.id for language in wordlist.languages]
    places = {name: place for place, name in enumerate(names)}
    language_of = {form.id: places[form.language] for form in wordlist.forms}
    common, compared = np.zeros((2, len(names), len(names)), np.float32)
    for proposal in detection.concepts.values():
        languages = [language_of[form] for form in proposal.forms]
        cells = np.ix_(languages, languages)
        common[cells] += proposal.groups[:, None] == proposal.groups
        compared[cells] += 1
    distances = 1 - common / np.maximum(compared, 1)
    branches = {place: [name] for place, name in enumerate(names)}
    for kept, absorbed in average_linkage(distances[upper_triangle(len(names))], len(names))[0].tolist():
        branches[kept] += branches.pop(absorbed)
    return branches.get(0, [])
