"""Keeping a word's segments in step with its spelling."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher

from engine.sounds.profiles import Profile, Rule
from engine.sounds.segmentation import tidy
from engine.wordlist import BOUNDARIES, GAP

Word = tuple[str, ...]
Segmenter = Callable[[str], Word]


def respell(old_text: str, text: str, segments: Word, usual: Segmenter, relatives: Iterable[Word]) -> Word | None:
    """The segments for a corrected spelling, or `None` where the present ones cannot be read off either spelling.

    They are cut in the first way that explains the present ones: the `usual`, by the sounds that the `relatives` in its
    language have, or by the word's own. Boundaries that the spelling does not show stay between their sounds.
    """
    if segments == usual(old_text):
        return usual(text)
    cuts = (usual, cutting_into(relatives).segment, cutting_into([segments]).segment)
    for cut in cuts:
        old = cut(old_text)
        if _sounds(old) == _sounds(segments):
            return cut(text) if old == segments else _with_boundaries(_sounds(cut(text)), segments)
    return segments if any(_sounds(cut(text)) == _sounds(segments) for cut in cuts) else None


def cutting_into(words: Iterable[Word]) -> Profile:
    """A profile that finds these words' segments where a text spells them out. `á/a` is spelt `á`."""
    inventory = Counter(sound for word in words for sound in word if sound not in BOUNDARIES)
    return Profile(Rule(sound.partition("/")[0] or sound, (sound,)) for sound, _ in inventory.most_common())


def is_phonetic(words: Sequence[tuple[str, Word]]) -> bool:
    """Whether most of these spellings spell their segments out, so that a new word's can be read off its spelling."""
    cut = cutting_into(segments for _, segments in words).segment
    spelt_out = sum("".join(_sounds(cut(text))) == "".join(_sounds(segments)) for text, segments in words)
    return 2 * spelt_out >= len(words)


def follow_alignment(alignment: Sequence[str], old: Word, new: Word) -> Word | None:
    """The row with the new sounds in the places of the old, or `None` unless they map one to one."""
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    fits = not alignment or tuple(cell for cell in alignment if cell != GAP) == old
    if not fits or any(
        old_end - old_start != new_end - new_start for _, old_start, old_end, new_start, new_end in steps
    ):
        return None
    sounds = iter(new)
    return tuple(cell if cell == GAP else next(sounds) for cell in alignment)


def _sounds(word: Word) -> Word:
    return tuple(sound for sound in word if sound not in BOUNDARIES)


def _with_boundaries(sounds: Word, model: Word) -> Word:
    """Each of the model's boundaries goes before the sound that has taken the place of the one after it."""
    places: dict[int, int] = {}
    for _, old_start, old_end, start, end in SequenceMatcher(
        None, _sounds(model), sounds, autojunk=False
    ).get_opcodes():
        places |= {old: min(start + old - old_start, end) for old in range(old_start, old_end)}
    word = list(sounds)
    for position in reversed(range(len(model))):
        if model[position] in BOUNDARIES:
            word.insert(places.get(len(_sounds(model[:position])), len(sounds)), model[position])
    return tidy(word)
