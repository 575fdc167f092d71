"""Training examples: cuts of the corpus's lists, of several sizes so that the detector meets short and narrow lists."""

import zlib
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from engine.cognates.items import encode
from engine.cognates.learned.spelling import Spelling, spell
from engine.wordlist import Wordlist
from training.corpus import Entry, Judged, gold_labels

# At most so many languages and concepts, and the cut's share of its list's weight.
CUTS = ((36, 220, 0.45), (80, 50, 0.15), (14, 40, 0.2), (5, 220, 0.2))


@dataclass(frozen=True)
class Example(Judged):
    weight: float
    spelling: Spelling


def cut(wordlist: Wordlist, languages: int, concepts: int, random: np.random.Generator) -> Wordlist:
    """A random part of a wordlist, with at most so many languages and concepts."""
    language_ids = set(random.permutation([one.id for one in wordlist.languages])[:languages].tolist())
    concept_ids = set(random.permutation([one.id for one in wordlist.concepts])[:concepts].tolist())
    forms = [form for form in wordlist.forms if form.language in language_ids and form.concept in concept_ids]
    kept = replace(wordlist, forms=forms, languages=[one for one in wordlist.languages if one.id in language_ids])
    return judged_only(kept, concept_ids)


def judged_only(wordlist: Wordlist, concepts: Collection[str]) -> Wordlist:
    """The same words with the judgments of only these concepts."""
    forms = {form.id for form in wordlist.forms if form.concept in concepts}
    return replace(wordlist, judgments=[judgment for judgment in wordlist.judgments if judgment.form in forms])


@cache
def cuts_of(entry: Entry) -> list[Example]:
    wordlist = entry.read()
    random = np.random.default_rng(zlib.crc32(entry.name.encode()))
    examples = []
    for languages, concepts, share in CUTS:
        part = cut(wordlist, languages, concepts, random)
        items = encode(part)
        examples.append(Example(entry, items, gold_labels(part, items), share, spell(items, part.transcription)))
    return examples


def balanced(examples: Sequence[Example]) -> list[Example]:
    """A list weighs more the more words it has, and less the more lists its family has."""
    lists = Counter(entry.families for entry in {example.entry for example in examples})
    return [
        replace(one, weight=one.weight * min(len(one.items), 3000) ** 0.5 / lists[one.entry.families] ** 0.4)
        for one in examples
    ]
