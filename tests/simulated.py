"""Wordlists that have evolved down a known tree."""

import random
from dataclasses import dataclass
from itertools import count

from engine.trees.tree import Node
from engine.wordlist import CognateSet, Concept, Form, Judgment, Language, Wordlist

AWKWARD_NAMES = ["Old Norse", "K'iche'", 'Hmong "Daw" (white)', "ǃXóõ [east]", "ǂʼAmkoe; 1,2:3", "2", "普通话", "<b>&"]
CONSONANTS, VOWELS = "ptkbdɡmnŋsʃlrwjh", "aeiou"


@dataclass
class Family:
    tree: Node
    wordlist: Wordlist
    births: dict[str, Node]  # the branch on which each set arose


def random_tree(names, seed=0, most_children=2):
    chance = random.Random(seed)
    nodes = [Node(name, chance.uniform(0.08, 0.2)) for name in names]
    while len(nodes) > 1:
        chance.shuffle(nodes)
        size = chance.randint(2, most_children)
        nodes[:size] = [Node(length=chance.uniform(0.08, 0.2), children=nodes[:size])]
    return nodes[0]


def evolve(names=8, concepts=120, seed=0):
    """On each branch a word is replaced by a new one, or has one sound changed, or stays."""
    names = [f"L{number}" for number in range(names)] if isinstance(names, int) else names
    chance, tree, numbers = random.Random(seed), random_tree(names, seed), count(1)
    births, forms, judgments = {}, [], []

    def new_word(node):
        births[label := str(next(numbers))] = node
        return label, [chance.choice(sounds) for sounds in (CONSONANTS, VOWELS, CONSONANTS, VOWELS, CONSONANTS)]

    for concept in range(concepts):
        words = {tree: new_word(tree)}
        for node in tree.top_down():
            label, sounds = words[node]
            for child in node.children:
                words[child] = new_word(child) if chance.random() < child.length else (label, list(sounds))
                if chance.random() < child.length:
                    words[child][1][chance.choice((1, 3))] = chance.choice(VOWELS)
            if not node.children:
                forms.append(Form(str(len(forms) + 1), node.name, f"c{concept}", "".join(sounds), tuple(sounds)))
                judgments.append(Judgment(forms[-1].id, label))
    wordlist = Wordlist(
        [Language(name, name) for name in names],
        [Concept(f"c{number}", f"concept {number}") for number in range(concepts)],
        forms,
        [CognateSet(label) for label in dict.fromkeys(judgment.cognate_set for judgment in judgments)],
        judgments,
        name="Simulated",
    )
    return Family(tree, wordlist, births)
