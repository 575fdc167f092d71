"""The aligned words of a list, in the flat arrays that kernels over sound correspondences take."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.align.pairwise import Floats
from engine.cognates.items import Items
from engine.cognates.learned.comparison import Comparison
from engine.cognates.learned.spelling import CLASSES, TONE_KIND, Spelling
from engine.sounds.encoding import Indices, offsets_of

PLACES = 3  # first, inner or last in the word
_GAP_SHARE = 0.25  # of sounds in alignments of unrelated words


class Layout(NamedTuple):
    """A `sound` is a letter of one language; each language has a gap too."""

    concepts: Indices
    concept_offsets: Indices
    pair_offsets: Indices
    languages: Indices
    offsets: Indices
    partners: NDArray[np.int8]
    partner_offsets: NDArray[np.int64]
    sound_offsets: Indices  # each language's first sound, which is its gap
    # For each position:
    sounds: Indices
    places: Indices
    kinds: Indices
    surprisal: Floats
    # For each sound:
    classes: Indices
    shares: Floats  # its chance of standing against a sound of an unrelated word
    class_shares: Floats  # the same for its class, in its language


def lay_out(items: Items, spelling: Spelling, comparison: Comparison) -> Layout:
    owners = spelling.sequences.owners
    language_count, width = len(items.language_ids), int(spelling.letters.max(initial=0)) + 2
    gaps = np.arange(language_count) * width
    keys, numbers = np.unique(
        np.concatenate([items.languages[owners].astype(np.int64) * width + spelling.letters + 1, gaps]),
        return_inverse=True,
    )
    sounds, languages = numbers[: len(owners)].astype(np.int32), keys // width
    classes = np.zeros(len(keys), dtype=np.int32)
    classes[sounds] = spelling.classes
    counts = np.bincount(sounds, minlength=len(keys)) + 0.5
    shares = np.where(classes > 0, (1 - _GAP_SHARE) * counts / np.bincount(languages, counts)[languages], _GAP_SHARE)
    class_keys = languages * CLASSES + classes
    at = np.arange(len(owners))
    is_last = at + 1 + np.append(spelling.kinds[1:] == TONE_KIND, False)[: len(at)] >= spelling.offsets[owners + 1]
    return Layout(
        concepts=items.concepts,
        concept_offsets=items.concept_offsets,
        pair_offsets=items.pair_offsets,
        languages=items.languages,
        offsets=spelling.offsets,
        partners=comparison.partners,
        partner_offsets=comparison.partner_offsets,
        sound_offsets=offsets_of(np.bincount(languages)),
        sounds=sounds,
        places=np.where(at == spelling.offsets[owners], 0, 1 + is_last).astype(np.int32),
        kinds=spelling.kinds,
        surprisal=spelling.surprisal,
        classes=classes,
        shares=shares.astype(np.float32),
        class_shares=np.bincount(class_keys, shares)[class_keys].astype(np.float32),
    )
