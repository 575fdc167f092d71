"""Plain IPA or ASJP text, cut into sounds."""

import re
import unicodedata

from engine.wordlist import BOUNDARIES, Transcription

TIE_BARS = "\u0361\u035c"
TONES = frozenset("0123456789⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉˥˦˧˨˩")
VOWELS = frozenset("aeiouyæøœɐɑɒɔɘəɚɛɜɝɞɤɨɩɪɯɵɶɷɿʅʉʊʌʏıᴀᴇ")
# Stress, syllable and intonation marks, brackets and punctuation stand for no sound.
SILENT = frozenset("ˈˌ.‿|‖↗↘ꜛꜜ*†()[]{}<>⟨⟩/,;…")
MORPHEME_BREAKS = frozenset("+-=‐‑–")
APOSTROPHES = frozenset("'’ʻ")
PRENASALS = frozenset("ᵐᶬⁿᶯᶮᵑᶰ")
# After a vowel and before a consonant these belong to the consonant.
PREGLOTTALS = frozenset("ʰʱˀ")

_REMARK = re.compile(r"\s[(\[][^()\[\]]*[)\]]|\s\?(?!\S)|^\?\s")
_VARIANTS = re.compile(r"(?:[,;]|\s[~∼/])\s.*", re.DOTALL)
_ASJP_SYMBOLS = frozenset("34578CEGLNSTXZ~$")
_ASJP_WORD = re.compile(r'[a-z34578CEGLNSTXZ!~$"*%, +_-]*')
_ASJP_SOUND = re.compile(r'(?:[^\s~$"*]["*]*){3}\$["*]*|(?:[^\s~$"*]["*]*){2}~["*]*|[^\s~$"*]["*]*|\s')


def segment(text: str, transcription: Transcription = "ipa") -> tuple[str, ...]:
    """The sounds of a word, with `+` between morphemes and `_` between words.

    A character that is no IPA becomes a segment of its own, so that the report of unknown sounds shows it.
    """
    text = without_remarks(text)
    if transcription == "asjp":
        return tidy([_boundary(sound) or sound for sound in _ASJP_SOUND.findall(text.lstrip("%"))])
    if text[1:].islower() or (text.isupper() and len(text) > 1):
        text = text.lower()
    return tidy(ipa_sounds(text))


def looks_like_asjp(words: list[str]) -> bool:
    """ASJP code has only ASCII, and digits and capitals for sounds, which no spelling and no tone marks mix so."""
    in_code = [word for word in words if _ASJP_WORD.fullmatch(word)]
    with_symbol = sum(not _ASJP_SYMBOLS.isdisjoint(word[1:]) for word in in_code)
    has_capitals = any(word[1:] != word[1:].lower() and not word.isupper() for word in in_code)
    return len(in_code) >= 0.98 * len(words) and with_symbol >= max(0.15 * len(words), 5) and has_capitals


def without_remarks(text: str) -> str:
    """The word alone, without what follows it in "Kopf (m.)", "tuli ?" or "ta ~ tai"."""
    return _VARIANTS.sub("", _REMARK.sub("", unicodedata.normalize("NFC", text).strip()))


def ipa_sounds(text: str) -> list[str]:
    """The sounds and boundaries of a stretch of IPA, yet to be tidied."""
    text = text.replace(":", "ː")
    sounds: list[str] = []
    waiting = ""  # marks that precede their sound
    previous = ""  # the letter that further marks would attach to
    for position, char in enumerate(text):
        if char in SILENT or (unicodedata.category(char) in ("Cf", "Cc") and not char.isspace()):
            if char in "ˈˌ.":
                previous = "" if _precedes_sound(text, position + 1, "") else previous
        elif boundary := _boundary(char):
            sounds += [waiting, boundary]
            waiting = previous = ""
        elif char in TONES:
            if sounds and sounds[-1][-1:] in TONES:
                sounds[-1] += char
            else:
                sounds += [waiting, char]
            waiting = previous = ""
        elif _is_mark(char, previous):
            if waiting or not previous or _precedes_sound(text, position, previous):
                waiting += char
            else:
                sounds[-1] += char
        else:
            if previous and sounds[-1][-1] in TIE_BARS:
                sounds[-1] += waiting + char
            else:
                sounds.append(waiting + char)
            waiting, previous = "", char
    return [*sounds, waiting]


def _boundary(char: str) -> str:
    if char in MORPHEME_BREAKS:
        return "+"
    return "_" if char.isspace() or char in BOUNDARIES else ""


def _is_vowel(letter: str) -> bool:
    return unicodedata.normalize("NFD", letter)[:1] in VOWELS


def _is_mark(char: str, previous: str) -> bool:
    if char in APOSTROPHES:  # an ejective after a consonant, and elsewhere a letter
        return bool(previous) and not _is_vowel(previous)
    return unicodedata.category(char) in ("Mn", "Mc", "Me", "Lm", "Sk")


def _precedes_sound(text: str, position: int, previous: str) -> bool:
    """Whether the mark at this position is a prenasal or preglottal one, as in kaᵐba."""
    mark, following = text[position : position + 1], text[position + 1 : position + 2]
    if not following or unicodedata.category(following) not in ("Ll", "Lo") or _is_vowel(following):
        return False
    return mark in PRENASALS or (mark in PREGLOTTALS and (not previous or _is_vowel(previous)))


def tidy(sounds: list[str]) -> tuple[str, ...]:
    """Without empty sounds, and without boundaries at either end or next to each other."""
    kept: list[str] = []
    for sound in sounds:
        if sound and (sound not in BOUNDARIES or (kept and kept[-1] not in BOUNDARIES)):
            kept.append(unicodedata.normalize("NFC", sound))
    if kept and kept[-1] in BOUNDARIES:
        kept.pop()
    return tuple(kept)
