"""Sound correspondences, read off the columns of the sets' alignments.

Loans, morpheme boundaries and the columns that a person has left out take no part.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from engine.cognates.evidence import plain_sound
from engine.cognates.members import FilledSet, Member
from engine.wordlist import BOUNDARIES, GAP


@dataclass(frozen=True, slots=True)
class Site:
    """One column of one set's alignment, and the words that it was read from."""

    home: FilledSet
    column: int
    members: list[Member]


@dataclass(eq=False, slots=True)
class Pattern:
    sounds: dict[str, str]  # by language; GAP where it has lost or never had the sound
    sites: list[Site] = field(default_factory=list)

    @property
    def commonest_sound(self) -> str:
        return Counter(sound for sound in self.sounds.values() if sound != GAP).most_common(1)[0][0]


def pair_correspondences(sets: Iterable[FilledSet], left: str, right: str) -> list[Pattern]:
    """Of two languages, the commonest first. Synonyms in one set count once for each sound that they show."""
    found: dict[tuple[str, str], Pattern] = {}
    for home, rows in _aligned_words(sets, {left, right}):
        words: dict[tuple[int, str, str], dict[Member, None]] = defaultdict(dict)
        lefts, rights = ([row for row in rows if row[0].form.language == language] for language in (left, right))
        for one, its_sounds in lefts:
            for other, other_sounds in rights:
                for column, sounds in enumerate(zip(its_sounds, other_sounds, strict=True)):
                    if sounds != (GAP, GAP):
                        words[column, *sounds].update({one: None, other: None})
        for (column, a, b), members in words.items():
            found.setdefault((a, b), Pattern({left: a, right: b})).sites.append(Site(home, column, list(members)))
    return sorted(found.values(), key=lambda pattern: -len(pattern.sites))


def correspondence_patterns(sets: Iterable[FilledSet], languages: Collection[str]) -> list[Pattern]:
    """Columns that agree wherever both have a word, gathered greedily in the manner of List (2019); commonest first.

    The best attested columns found the patterns. Each other joins the largest pattern that it contradicts nowhere and
    agrees with in two languages, one of them with a sound.
    """
    patterns: list[Pattern] = []
    # Sets of patterns are the bits of an integer, which makes the search for one column a few operations a language.
    having: dict[tuple[str, str], int] = defaultdict(int)
    filled: dict[str, int] = defaultdict(int)
    for sounds, site in sorted(_columns(sets, set(languages)), key=lambda column: -len(column[0])):
        once = twice = sounding = clashing = 0
        for language, sound in sounds.items():
            agreeing = having.get((language, sound), 0)
            clashing |= filled[language] ^ agreeing
            twice |= once & agreeing
            once |= agreeing
            sounding |= agreeing if sound != GAP else 0
        number = max(_bits(twice & sounding & ~clashing), key=lambda n: len(patterns[n].sites), default=len(patterns))
        if number == len(patterns):
            patterns.append(Pattern({}))
        patterns[number].sites.append(site)
        bit, known = 1 << number, patterns[number].sounds
        for language in sounds.keys() - known.keys():
            known[language] = sounds[language]
            having[language, sounds[language]] |= bit
            filled[language] |= bit
    return sorted(patterns, key=lambda pattern: (-len(pattern.sites), -len(pattern.sounds)))


def _columns(sets: Iterable[FilledSet], languages: set[str]) -> Iterator[tuple[dict[str, str], Site]]:
    """Of a language's synonyms in one set, the first. A sound that one of many has is an affix more often than not."""
    for home, rows in _aligned_words(sets, languages):
        firsts = {member.form.language: (member, sounds) for member, sounds in reversed(rows)}
        members = [member for member, _ in firsts.values()]
        least = 1 if len(firsts) <= 3 else 2
        for column, sounds in enumerate(zip(*(sounds for _, sounds in firsts.values()), strict=True)):
            if len(firsts) > 1 and len(sounds) - sounds.count(GAP) >= least:
                yield dict(zip(firsts, sounds, strict=True)), Site(home, column, members)


def _aligned_words(
    sets: Iterable[FilledSet], languages: set[str]
) -> Iterator[tuple[FilledSet, list[tuple[Member, list[str]]]]]:
    """A word that is judged both whole and by its morphemes counts by its morphemes, so that it counts once."""
    relevant = [home for home in sets if len(home.languages & languages) > 1]
    sliced = {member.form.id for home in relevant for member in home.members if member.judgment.span}
    for home in relevant:
        rows, ignored = [], home.alignment.ignored
        for member, row in zip(home.members, home.alignment.rows, strict=True):
            form = member.form
            if form.language in languages and not form.loan and (member.judgment.span or form.id not in sliced):
                sounds = list(map(_counted_as, row))
                for column in ignored:
                    sounds[column] = GAP
                rows.append((member, sounds))
        yield home, rows


@lru_cache(maxsize=8192)
def _counted_as(cell: str) -> str:
    sound = plain_sound(cell)
    return GAP if sound in BOUNDARIES else sound


def _bits(number: int) -> Iterator[int]:
    while number:
        lowest = number & -number
        yield lowest.bit_length() - 1
        number ^= lowest
