from dataclasses import replace

from annotation.detection.runs import current_detection
from annotation.errors import Conflict
from annotation.wordlists.models import Layer
from annotation.wordlists.steady import steady_reading
from annotation.wordlists.store import load_wordlist
from engine.cognates.proposals import with_proposals
from engine.wordlist import Wordlist


def current_wordlist(layer: Layer, *, proposals: bool) -> Wordlist:
    """The whole layer at one moment, and if asked the proposals that its pages show, for words and for morphemes."""
    if not layer.dataset.ready:
        raise Conflict("The dataset is still being imported.")
    with steady_reading():
        wordlist = load_wordlist(layer)
        detections = [current_detection(layer, morphemes=level) for level in (False, True)] if proposals else []
    for detection in filter(None, detections):
        filled = with_proposals(replace(wordlist, proposals=[]), detection)
        wordlist = replace(filled, proposals=wordlist.proposals + filled.proposals)
    return wordlist
