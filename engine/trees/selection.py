"""The part of a wordlist that a tree is built from."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from engine.errors import InputError
from engine.formats.long_export import distinct_names
from engine.trees.rooting import NOTHING_OUTSIDE
from engine.trees.settings import MATRIX_METHODS, MOST_LANGUAGES, TreeSettings
from engine.wordlist import Concept, Language, Wordlist


def select(wordlist: Wordlist, settings: TreeSettings) -> Wordlist:
    """The chosen languages and concepts. Each language's name becomes that of its leaf, which no other has."""
    names = distinct_names(wordlist.languages)
    named = replace(wordlist, languages=[replace(one, name=names[one.id]) for one in wordlist.languages])
    languages = chosen(named.languages, settings.languages, "language")
    return restricted(named, languages, chosen(wordlist.concepts, settings.concepts, "concept"))


def restricted(wordlist: Wordlist, languages: Collection[str], concepts: Collection[str]) -> Wordlist:
    forms = [form for form in wordlist.forms if form.language in languages and form.concept in concepts]
    kept = {form.id for form in forms}
    return replace(
        wordlist,
        languages=[language for language in wordlist.languages if language.id in languages],
        concepts=[concept for concept in wordlist.concepts if concept.id in concepts],
        forms=forms,
        judgments=[judgment for judgment in wordlist.judgments if judgment.form in kept],
        proposals=[proposal for proposal in wordlist.proposals if proposal.form in kept],
    )


def check_size(languages: int, settings: TreeSettings) -> None:
    if languages > MOST_LANGUAGES:
        raise InputError(f"A tree takes up to {MOST_LANGUAGES:,} languages, and these are {languages:,}. Choose some.")
    if languages < 3:
        raise InputError(f"A tree needs at least three languages with usable words, and here are {languages}.")
    if languages < 4 and settings.method in MATRIX_METHODS:
        raise InputError("RAxML and MrBayes need four languages with data. For three, use the default method.")


def listed(names: list[str], most: int = 12) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def chosen(items: Sequence[Language | Concept], wanted: Sequence[str], kind: str) -> set[str]:
    known = {item.name: item.id for item in items} | {item.id: item.id for item in items}
    if unknown := [name for name in wanted if name not in known]:
        raise InputError(f"There is no {kind} “{unknown[0]}”.")
    return {known[name] for name in wanted} or {item.id for item in items}


def chosen_outgroup(languages: Sequence[Language], wanted: Sequence[str], settings: TreeSettings) -> list[str]:
    """Its identifiers. One that could not root the tree is refused before that is built."""
    among = chosen(languages, settings.languages, "language")
    outgroup = chosen(languages, wanted, "language") if wanted else set()
    if outside := [language.name for language in languages if language.id in outgroup - among]:
        raise InputError(f"The outgroup must be among the chosen languages, which lack {listed(outside)}.")
    if outgroup and outgroup == among:
        raise InputError(NOTHING_OUTSIDE)
    return sorted(outgroup)
