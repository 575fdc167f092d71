"""The segments that fall into no sound class, and so match nothing when words are compared."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from engine.sounds.classes import UNKNOWN, classify
from engine.wordlist import Form, Transcription


@dataclass(frozen=True, slots=True)
class UnknownSound:
    sound: str
    forms: list[Form]

    @property
    def description(self) -> str:
        """Its code points by name, since it may be invisible or look like a known letter."""
        return ", ".join(f"U+{ord(char):04X} {unicodedata.name(char, '').lower()}".strip() for char in self.sound[:5])


def unknown_sounds(forms: Sequence[Form], transcription: Transcription = "ipa") -> list[UnknownSound]:
    """Each with its words, the commonest first."""
    inventory = set(chain.from_iterable(form.segments for form in forms))
    unknown = {sound for sound in inventory if classify(sound, transcription) == UNKNOWN}
    if not unknown:
        return []
    found: dict[str, list[Form]] = {}
    for form in forms:
        for sound in dict.fromkeys(form.segments):
            if sound in unknown:
                found.setdefault(sound, []).append(form)
    return sorted((UnknownSound(*item) for item in found.items()), key=lambda unknown: -len(unknown.forms))
