"""Wordlists of any size, for the benchmarks that must run without outside data."""

import random
from itertools import count

from engine.formats import to_bytes
from engine.wordlist import CognateSet, Concept, Form, Judgment, Language, Wordlist

CONSONANTS, VOWELS = "pbfvmtdsznrlkgxŋ", "aeiou"
REPLACED = 0.06  # of the words, on each branch

Lexicon = list[tuple[int, list[str]]]  # the set and the sounds of each concept's word


def made_up_wordlist(languages: int, concepts: int, judged: float = 0, seed: int = 0) -> Wordlist:
    """A family that splits again and again, with a regular sound change and some new words on each branch.

    The share `judged` of its concepts comes with the true sets.
    """
    chance, sets = random.Random(seed), count(1)

    def new_word() -> tuple[int, list[str]]:
        return next(sets), [chance.choice(VOWELS if place % 2 else CONSONANTS) for place in range(chance.randint(3, 7))]

    def daughter(mother: Lexicon) -> Lexicon:
        sounds = chance.choice([CONSONANTS, VOWELS])
        place = chance.randrange(len(sounds))
        change = {sounds[place]: sounds[place - 1]}
        return [
            new_word() if chance.random() < REPLACED else (number, [change.get(sound, sound) for sound in word])
            for number, word in mother
        ]

    family = [[new_word() for _ in range(concepts)]]
    while len(family) < languages:
        mother = family.pop(0)
        family += [daughter(mother), daughter(mother)]

    names = [f"Language {number + 1}" for number in range(languages)]
    meanings = [f"meaning {number + 1}" for number in range(concepts)]
    forms, judgments = [], []
    for name, lexicon in zip(names, family, strict=True):
        for place, (number, word) in enumerate(lexicon):
            forms.append(Form(str(len(forms) + 1), name, meanings[place], "".join(word), tuple(word)))
            if place < judged * concepts:
                judgments.append(Judgment(forms[-1].id, str(number)))
    wordlist = Wordlist([Language(name, name) for name in names], [Concept(name, name) for name in meanings], forms)
    wordlist.judgments = judgments
    wordlist.sets = [CognateSet(label) for label in dict.fromkeys(one.cognate_set for one in judgments)]
    return wordlist


def made_up_file(languages: int, concepts: int, judged: float = 0) -> bytes:
    return to_bytes(made_up_wordlist(languages, concepts, judged), "tsv")
