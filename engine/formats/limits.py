"""How much a file may hold. docs/formats.md states the same figures."""

from collections import Counter
from collections.abc import Iterable

from engine.errors import InputError
from engine.wordlist import Wordlist

MEGABYTE = 1_000_000
FILE_BYTES = 200 * MEGABYTE
UNPACKED_BYTES = 500 * MEGABYTE
FILES_IN_ARCHIVE = 20_000
TABLES = 200
ROWS = 2_000_000
COLUMNS = 16_384
CELLS = 50_000_000
WORD_CHARACTERS = 500
WORD_SEGMENTS = 200
NAME_CHARACTERS = 250
WORDS_IN_CELL = 100
WORDS_IN_CONCEPT = 10_000
PROFILE_BYTES = 5 * MEGABYTE
PROFILE_RULES = 5_000


def check(amount: int, limit: int, what: str, where: str = "") -> None:
    if amount > limit:
        place = f"{where}: too" if where else "Too"
        raise InputError(f"{place} many {what} ({amount:,}). The limit is {limit:,}.")


def check_size(size: int, limit: int, what: str = "The file") -> None:
    if size > limit:
        raise InputError(f"{what} is too large ({size / MEGABYTE:,.0f} MB). The limit is {limit // MEGABYTE} MB.")


def check_word(text: str, segments: tuple[str, ...], where: str) -> None:
    if len(text) > WORD_CHARACTERS or len(segments) > WORD_SEGMENTS:
        raise InputError(
            f"{where}: the word “{text[:20]}…” is too long. "
            f"The limit is {WORD_CHARACTERS} characters and {WORD_SEGMENTS} segments."
        )


def check_wordlist(wordlist: Wordlist) -> None:
    names = [item.name for item in wordlist.languages] + [item.name for item in wordlist.concepts]
    for items in (wordlist.languages, wordlist.concepts, wordlist.forms, wordlist.sets, wordlist.judgments):
        names += [item.id for item in items]
    longest = max(names, key=len, default="")
    check(len(longest), NAME_CHARACTERS, f"characters in the name or ID “{longest[:20]}…”")
    check_concepts(form.concept for form in wordlist.forms)


def check_concepts(concept_of_each_word: Iterable[str]) -> None:
    for concept, words in Counter(concept_of_each_word).most_common(1):
        check(words, WORDS_IN_CONCEPT, f"words for the concept “{concept}”")
