"""Made-up language families, whose true cognate sets are known."""

from dataclasses import replace

import numpy as np

from engine.wordlist import CognateSet, Concept, Form, Judgment, Language, Wordlist

CONSONANTS, VOWELS = "ptkbdgmnlrswh", "aeiou"


def family(languages=6, concepts=40, seed=0, changes=None):
    """Each concept has three roots, and each language one of them with a vowel changed at random.

    `changes` gives a language's regular sound changes, as a mapping, by its number.
    """
    random = np.random.default_rng(seed)
    forms, judgments = [], []
    for concept in range(concepts):
        roots = [[str(random.choice(list(sounds))) for sounds in (CONSONANTS, VOWELS) * 3] for _ in range(3)]
        for language in range(languages):
            root = random.choice(3, p=(0.6, 0.25, 0.15))
            word = [(changes or {}).get(language, {}).get(sound, sound) for sound in roots[root]]
            word[random.choice((1, 3, 5))] = str(random.choice(list(VOWELS)))
            forms.append(Form(str(len(forms) + 1), f"L{language}", f"C{concept}", "".join(word), tuple(word)))
            judgments.append(Judgment(forms[-1].id, str(3 * concept + root + 1)))
    return _wordlist(forms, judgments)


def listed(*rows):
    """From rows of language, concept, segments and, if it is judged, set."""
    forms = [Form(str(number), *row[:2], "", tuple(row[2].split())) for number, row in enumerate(rows, start=1)]
    return _wordlist(forms, [Judgment(form.id, row[3]) for form, row in zip(forms, rows, strict=True) if row[3:]])


def unjudged(wordlist):
    return replace(wordlist, judgments=[], sets=[])


def sets_of(proposal):
    """The groups, as sets of form ids."""
    return {frozenset(np.array(proposal.forms)[proposal.groups == group].tolist()) for group in set(proposal.groups)}


def _wordlist(forms, judgments):
    return Wordlist(
        [Language(name, name) for name in dict.fromkeys(form.language for form in forms)],
        [Concept(name, name) for name in dict.fromkeys(form.concept for form in forms)],
        forms,
        [CognateSet(name) for name in dict.fromkeys(judgment.cognate_set for judgment in judgments)],
        judgments,
    )
