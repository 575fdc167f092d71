"""Orthography profiles in the tab-separated format of the `segments` library."""

import csv
import io

from engine.errors import InputError
from engine.formats import limits
from engine.formats.columns import plain
from engine.formats.text import read_sheet
from engine.sounds.profiles import Profile, Rule

SILENT = "NULL"
SOUND_HEADERS = ("ipa", "bipa", "clts", "mapping", "segments")


def read_profile(data: bytes) -> Profile:
    """The sounds are those of the IPA column. Without one, each grapheme is a segment as it stands."""
    limits.check_size(len(data), limits.PROFILE_BYTES, "The profile")
    rows = read_sheet(data).rows
    header = [plain(cell) for cell in rows[0][1]] if rows else []
    if "grapheme" not in header:
        raise InputError("This is not an orthography profile: its first row must name the columns Grapheme and IPA.")
    graphemes = header.index("grapheme")
    sounds = next((header.index(name) for name in SOUND_HEADERS if name in header), graphemes)
    padded = [(number, cells + [""] * len(header)) for number, cells in rows[1:]]
    return parse_rules([(number, cells[graphemes], cells[sounds]) for number, cells in padded])


def parse_rules(rows: list[tuple[int, str, str]]) -> Profile:
    """From each rule's row number, grapheme, and sounds with spaces between them."""
    limits.check(len(rows), limits.PROFILE_RULES, "rules in the profile")
    rules: dict[str, Rule] = {}
    for number, grapheme, sounds in rows:
        if not grapheme:
            if sounds in ("", "_", "+", SILENT):  # a rule for the space, which always parts words
                continue
            raise InputError(f"Row {number} of the profile has sounds, but no grapheme.")
        rule = Rule(grapheme, () if sounds == SILENT else tuple(sounds.split()))
        limits.check_word(grapheme, rule.sounds, f"Row {number} of the profile")
        if rules.setdefault(grapheme, rule) != rule:
            raise InputError(f"Row {number} of the profile reads “{grapheme}” in a second way. Keep one.")
    return Profile(rules.values())


def write_profile(profile: Profile) -> bytes:
    text = io.StringIO()
    rows = [[rule.grapheme, " ".join(rule.sounds) or SILENT] for rule in profile.rules]
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows([["Grapheme", "IPA"], *rows])
    return text.getvalue().encode()
