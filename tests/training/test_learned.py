from dataclasses import replace

import numpy as np
import pytest

from engine.cognates.evaluation import count_corrections
from engine.cognates.items import encode
from engine.cognates.learned.learner import Learner
from engine.cognates.learned.spelling import spell
from tests import needs
from tests.engine.cognates.learned.family import f_score, family, reviewed
from training.corpus import Entry, entries, gold_labels
from training.learned import train
from training.learned.certainty import correction_shares, misplaced
from training.learned.descent import Recipe
from training.learned.examples import Example
from training.learned.folds import FOLDS


def test_weights_trained_from_nothing_detect_cognates(monkeypatch):
    monkeypatch.setattr(train, "_SAMPLE_SIZE", 5000)
    wordlist = family(100)
    items = encode(wordlist)
    source = Entry("made up", frozenset({"none"}), "train", False)
    example = Example(source, items, gold_labels(wordlist, items), 1, spell(items, "ipa"))
    weights = train.train([example], replace(Recipe(), steps=200))
    other = family(40, length=6)
    assert f_score(other, Learner(other, weights=weights).propose(reviewed(other, 0))) > 0.95


def test_every_list_is_held_out_whole_by_one_fold():
    needs.shared("corpus")
    assert all(sum(entry.families <= fold for fold in FOLDS) == 1 for entry in entries())


def test_the_words_shares_add_up_to_the_corrections():
    random = np.random.default_rng(0)
    for _ in range(50):
        gold, groups = (np.unique(random.integers(4, size=9), return_inverse=True)[1] for _ in range(2))
        ties_go_low = (9 - gold).tolist()
        assert correction_shares(gold, groups).sum() == pytest.approx(count_corrections(ties_go_low, groups.tolist()))


def test_the_smaller_half_of_a_split_set_is_misplaced():
    assert misplaced(np.array([0, 0, 0, 1]), np.array([0, 0, 1, 2])).tolist() == [False, False, True, False]
