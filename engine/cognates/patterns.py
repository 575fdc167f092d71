"""Sound correspondences, read off the columns of the sets' alignments.

Loans, morpheme boundaries and the columns that a person has left out take no part. Nor do words whose sounds are
only guessed from their spelling, unless `guessed` asks for them.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from engine.cognates.evidence import plain_sound
from engine.cognates.members import FilledSet, Member, alignments_of
from engine.wordlist import BOUNDARIES, GAP

Sounds = dict[str, str]  # by language; GAP where it has lost or never had the sound

_RARE_BELOW = 0.5  # as a share of the language's commonest reflex


@dataclass(frozen=True, slots=True)
class Site:
    """One column of one set's alignment, and the words that it was read from."""

    home: FilledSet
    column: int
    members: list[Member]


@dataclass(eq=False, slots=True)
class Pattern:
    sounds: Sounds
    sites: list[Site] = field(default_factory=list)

    @property
    def commonest_sound(self) -> str:
        return _commonest(self.sounds.values())


def pair_correspondences(sets: Iterable[FilledSet], left: str, right: str, *, guessed: bool = False) -> list[Pattern]:
    """Of two languages, the commonest first. Synonyms in one set count once for each sound that they show."""
    found: dict[tuple[str, str], Pattern] = {}
    for home, rows in _aligned_words(sets, {left, right}, guessed):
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


def correspondence_patterns(
    sets: Iterable[FilledSet], languages: Collection[str], *, guessed: bool = False
) -> list[Pattern]:
    """Columns that agree wherever both have a word, gathered greedily in the manner of List (2019); commonest first.

    A column joins a pattern that it contradicts nowhere and shares two sounds with: the largest of those with its own
    commonest sound, if any. Regular columns come first, so that one odd word does not fix a large pattern's sound.
    """
    patterns: list[Pattern] = []
    # Sets of patterns are the bits of an integer, which makes the search for one column a few operations a language.
    having: dict[tuple[str, str], int] = defaultdict(int)
    filled: dict[str, int] = defaultdict(int)
    founded_on: dict[str, int] = defaultdict(int)
    # A sound that one language of many has is an affix more often than not. Of two languages, one may have lost it.
    needed = 2 if len(languages) > 2 else 1
    for column in _most_regular_first(list(_columns(sets, set(languages), needed, guessed))):
        once = twice = clashing = 0
        for language, sound in column.sounds.items():
            agreeing = having.get((language, sound), 0)
            clashing |= filled[language] ^ agreeing
            if sound != GAP:
                twice |= once & agreeing
                once |= agreeing
        fitting = (twice if needed == 2 else once) & ~clashing
        candidates = _bits(fitting & founded_on[column.commonest] or fitting)
        number = max(candidates, key=lambda place: len(patterns[place].sites), default=len(patterns))
        if number == len(patterns):
            patterns.append(Pattern({}))
            founded_on[column.commonest] |= 1 << number
        patterns[number].sites.append(column.site)
        known = patterns[number].sounds
        for language in column.sounds.keys() - known.keys():
            known[language] = column.sounds[language]
            having[language, known[language]] |= 1 << number
            filled[language] |= 1 << number
    return sorted(patterns, key=lambda pattern: (-len(pattern.sites), -len(pattern.sounds)))


class _Column(NamedTuple):
    sounds: Sounds
    commonest: str
    site: Site


def _columns(sets: Iterable[FilledSet], languages: set[str], needed: int, guessed: bool) -> Iterator[_Column]:
    """Those with enough sounds. Of a language's synonyms in one set, the first counts."""
    for home, rows in _aligned_words(sets, languages, guessed):
        firsts = {member.form.language: (member, sounds) for member, sounds in reversed(rows)}
        members = [member for member, _ in firsts.values()]
        for column, sounds in enumerate(zip(*(sounds for _, sounds in firsts.values()), strict=True)):
            if len(firsts) > 1 and len(sounds) - sounds.count(GAP) >= needed:
                yield _Column(dict(zip(firsts, sounds, strict=True)), _commonest(sounds), Site(home, column, members))


def _most_regular_first(columns: list[_Column]) -> list[_Column]:
    """By how many of a column's sounds are rare for their language, among columns of the same commonest sound."""
    reflexes: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for column in columns:
        reflexes[column.commonest].update(column.sounds.items())
    rare: dict[str, set[tuple[str, str]]] = {}
    for commonest, counts in reflexes.items():
        most = {language: count for (language, _), count in reversed(counts.most_common())}
        rare[commonest] = {reflex for reflex, count in counts.items() if count < _RARE_BELOW * most[reflex[0]]}
    return sorted(
        columns, key=lambda one: (len(rare[one.commonest].intersection(one.sounds.items())), -len(one.sounds))
    )


def _commonest(sounds: Iterable[str]) -> str:
    """Of several as common, the first in the alphabet."""
    present = [sound for sound in sounds if sound != GAP]
    return max(sorted(set(present)), key=present.count)


def _aligned_words(
    sets: Iterable[FilledSet], languages: set[str], guessed: bool
) -> Iterator[tuple[FilledSet, list[tuple[Member, list[str]]]]]:
    """A word that is judged both whole and by its morphemes counts by its morphemes, so that it counts once."""
    relevant = [home for home in sets if len(home.languages & languages) > 1]
    sliced = {member.form.id for home in relevant for member in home.members if member.judgment.span}
    for home, alignment in zip(relevant, alignments_of(relevant), strict=True):
        rows = []
        for member, row in zip(home.members, alignment.rows, strict=True):
            form = member.form
            counts = form.language in languages and not form.loan and (guessed or not form.guessed)
            if counts and (member.judgment.span or form.id not in sliced):
                sounds = list(map(_counted_as, row))
                for column in alignment.ignored:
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
