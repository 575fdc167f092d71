"""Sound classes: each segment, in IPA or ASJP code, falls into a class of three systems.

The systems are ASJP code (Brown et al. 2008), classes in the manner of SCA (List 2012), and Dolgopolsky's (1964).
"""

import unicodedata
from functools import lru_cache
from typing import NamedTuple

from engine.wordlist import BOUNDARIES, Transcription


class Sound(NamedTuple):
    asjp: str  # empty for tones, boundaries and unknown sounds, which ASJP code does not write
    sca: str
    dolgopolsky: str


UNKNOWN = Sound("", "0", "0")
BOUNDARY = Sound("", "+", "+")

# The first row with an ASJP symbol also says what that symbol means in a list written in ASJP code.
# Besides IPA, the rows hold the Sinological, Americanist, Cyrillic and Greek letters that wordlists use.
_LETTERS = {
    Sound("p", "P", "P"): "pƥпπ",
    Sound("p", "B", "P"): "ɸ",
    Sound("b", "P", "P"): "bɓʙб",
    Sound("b", "B", "P"): "βƀ",
    Sound("f", "B", "P"): "fфφ",
    Sound("v", "B", "W"): "vⱱв",
    Sound("v", "W", "W"): "ʋ",
    Sound("w", "W", "W"): "wʍɥɰƕ",
    Sound("m", "M", "M"): "mɱмμ",
    Sound("8", "D", "T"): "θðþδđ",
    Sound("t", "T", "T"): "tʈƭȶтτ",
    Sound("d", "T", "T"): "dɖɗᶑȡᴅд",
    Sound("s", "S", "S"): "sßсσς",
    Sound("z", "S", "S"): "zᴢзζ",
    Sound("S", "S", "S"): "ʃʂɕɧʆšśшщ",
    Sound("Z", "S", "S"): "ʒʐʑʓžźżж",
    Sound("c", "C", "K"): "ʦʣц",
    Sound("C", "C", "K"): "ʧʨčćч",
    Sound("j", "C", "K"): "ʤʥǰǯ",
    Sound("T", "C", "K"): "cɟʄ",
    Sound("n", "N", "N"): "nɳнν",
    Sound("5", "N", "N"): "ɲȵñńň",
    Sound("N", "N", "N"): "ŋɴң",
    Sound("l", "L", "R"): "lлλ",
    Sound("L", "L", "R"): "ɭʎʟɫłɬɮȴƛ",
    Sound("r", "R", "R"): "rɾɹɻɽɺʀɼрρ",
    Sound("y", "J", "J"): "jʝй",
    Sound("k", "K", "K"): "kƙкκ",
    Sound("g", "K", "K"): "gɡɠǥг",
    Sound("x", "G", "K"): "xɣçγхғ",
    Sound("q", "K", "K"): "qқ",
    Sound("G", "K", "K"): "ɢʛ",
    Sound("X", "G", "K"): "χ",
    Sound("X", "R", "R"): "ʁ",
    Sound("X", "H", "H"): "ħʕʜʢ",
    Sound("h", "H", "H"): "hɦһ",
    Sound("7", "H", "H"): "ʔʡɂˀʻʼʾʿ'’",
    Sound("!", "!", "K"): "ǃǀǁǂʘ!",
    Sound("i", "I", "V"): "iɪɩıиіιη",
    Sound("i", "Y", "V"): "yʏʮʯүυ",
    Sound("e", "E", "V"): "eᴇеэ",
    Sound("e", "Y", "V"): "øө",
    Sound("E", "E", "V"): "ɛæεә",
    Sound("E", "Y", "V"): "œɶ",
    Sound("3", "E", "V"): "əǝɘɜɚɝъь",
    Sound("3", "I", "V"): "ɨᵻɿʅы",
    Sound("3", "U", "V"): "ʉ",
    Sound("3", "O", "V"): "ɵɞ",
    Sound("a", "A", "V"): "aɐɑᴀαая",
    Sound("u", "U", "V"): "uʊɷᵿую",
    Sound("u", "I", "V"): "ɯ",
    Sound("o", "O", "V"): "oɔɒↄоοω",
    Sound("o", "E", "V"): "ɤʌ",
}
_BY_LETTER = {letter: sound for sound, letters in _LETTERS.items() for letter in letters}
_BY_ASJP = {sound.asjp: sound for sound in reversed(_LETTERS)} | {"4": Sound("n", "N", "N")}
_AFFRICATES = {"ts": "c", "tz": "c", "ds": "c", "dz": "c", "tS": "C", "dS": "C", "TS": "C", "dZ": "j", "tZ": "j"}

_TONE_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉˩˨˧˦˥", "0123456789" * 2 + "12345")
LOW, RISING, FALLING, MID, HIGH, OTHER_TONE = TONE_CLASSES = ("1", "2", "3", "4", "5", "6")

ASJP_CLASSES = "".join(dict.fromkeys(sound.asjp for sound in _LETTERS))
SCA_CLASSES = "".join([*dict.fromkeys(sound.sca for sound in _LETTERS), *TONE_CLASSES, BOUNDARY.sca, UNKNOWN.sca])
DOLGOPOLSKY_CLASSES = "PTSKMNRWJHV1+0"


def as_spoken(segment: str) -> str:
    """A segment written `source/sound` is what stands after the slash."""
    source, _, sound = segment.partition("/")
    return sound or source


@lru_cache(maxsize=16384)
def classify(segment: str, transcription: Transcription = "ipa") -> Sound:
    """A diphthong is its first vowel."""
    text = as_spoken(segment)
    if text in BOUNDARIES:
        return BOUNDARY
    if transcription == "asjp":
        parts = [_BY_ASJP[letter] for letter in text if letter in _BY_ASJP]
    else:
        if tone := _tone(text):
            return tone
        parts = _ipa_parts(text)
    return _main_part(parts) if parts else UNKNOWN


def sound_kind(segment: str, transcription: Transcription = "ipa") -> str:
    """The Dolgopolsky class of a consonant; V for a vowel, 1 for a tone, + for a boundary, 0 for anything else."""
    return classify(segment, transcription).dolgopolsky


def _tone(text: str) -> Sound | None:
    digits = text.translate(_TONE_DIGITS)
    if not digits[:1].isdecimal() or any(unicodedata.category(letter) in ("Ll", "Lu") for letter in digits):
        return None
    levels = [int(digit) for digit in digits if digit.isdecimal()]
    first, last = levels[0], levels[-1]
    if not (min(levels) >= 1 and max(levels) <= 5) or levels not in (sorted(levels), sorted(levels, reverse=True)):
        shape = OTHER_TONE
    elif first != last:
        shape = RISING if first < last else FALLING
    else:
        shape = (LOW, LOW, MID, HIGH, HIGH)[first - 1]
    return Sound("", shape, "1")


def _ipa_parts(text: str) -> list[Sound]:
    """The sounds of the full letters or, where a segment has only raised ones such as ʰ, of those."""
    letters = unicodedata.normalize("NFC", text).lower()
    full = [letter for letter in letters if unicodedata.category(letter) in ("Ll", "Lo")]
    found = (
        _BY_LETTER.get(letter) or _BY_LETTER.get(unicodedata.normalize("NFKD", letter)[0]) for letter in full or letters
    )
    return [sound for sound in found if sound]


def _main_part(parts: list[Sound]) -> Sound:
    """What a complex segment counts as: ts is an affricate, mb and ʔb are stops, ja is a vowel."""
    first, *rest = parts
    if not rest:
        return first
    second = rest[0]
    if affricate := _AFFRICATES.get(first.asjp + second.asjp):
        return _BY_ASJP[affricate]
    is_onglide = first.sca in "JW" and second.dolgopolsky == "V"
    is_prenasal = first.sca in "MN" and second.sca in "PBTDSCK"
    is_preglottal = first.sca == "H" and second.sca != "H"
    return _main_part(rest) if is_onglide or is_prenasal or is_preglottal else first
