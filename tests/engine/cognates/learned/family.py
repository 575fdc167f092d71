"""A made-up language family with regular sound changes, whose true sets are known."""

import random
from dataclasses import replace

from engine.cognates.evaluation import score_partition
from engine.wordlist import Concept, Form, Judgment, Language, Wordlist

CONSONANTS, VOWELS = "ptkmnslrw", "aiu"
CHANGES = [{}, {"p": "f", "u": "o"}, {"t": "d", "k": "g"}, {"s": "h", "i": "e"}, {"r": "l", "w": "v"}, {"k": "x"}]


def family(concepts=60, changes=CHANGES, length=5, suffix_splits=False):
    """Each concept has three roots. With `suffix_splits`, half of the words have a suffix and a set apart for it."""
    chance = random.Random(1)
    forms, judgments = [], []
    for concept in range(concepts):
        roots = [[chance.choice(VOWELS if at % 2 else CONSONANTS) for at in range(length)] for _ in range(3)]
        for language, change in enumerate(changes):
            root = chance.choice([0, 0, 0, 1, 2])
            suffix = ["+", "a", "n"] if suffix_splits and chance.random() < 0.5 else []
            segments = tuple(change.get(sound, sound) for sound in roots[root] + suffix)
            forms.append(Form(f"{concept}-{language}", f"L{language}", f"C{concept}", "".join(segments), segments))
            judgments.append(Judgment(forms[-1].id, f"{concept}/{root}/{bool(suffix)}"))
    return Wordlist(
        [Language(f"L{number}", f"L{number}") for number in range(len(changes))],
        [Concept(f"C{number}", f"C{number}") for number in range(concepts)],
        forms,
        judgments=judgments,
    )


def reviewed(wordlist, count):
    """Only the first concepts keep their judgments."""
    return replace(wordlist, judgments=[one for one in wordlist.judgments if int(one.form.split("-")[0]) < count])


def f_score(wordlist, detection, since=0):
    sets = wordlist.word_sets()
    found = {
        form: (name, int(group))
        for name, proposal in detection.concepts.items()
        for form, group in zip(proposal.forms, proposal.groups, strict=True)
        if int(name[1:]) >= since
    }
    return score_partition([sets[form] for form in found], list(found.values())).f
