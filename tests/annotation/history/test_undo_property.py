"""Any sequence of edits, undone, gives back the start and, redone, the end."""

import random

import pytest

from annotation.history.models import Edit
from annotation.history.undo import redo_last, undo_last
from annotation.review import alignments, judging, marks, morphemes
from annotation.review.models import CognateSet, Sheet, Status
from annotation.wordlists import words
from annotation.wordlists.store import load_wordlist
from engine.errors import InputError
from tests import site

EDITS = 45


def random_edit(scope, chance):
    board = site.board_of(scope, chance.choice(["hand", "dog"]), morphemes=chance.random() < 0.25)
    if not board.rows:
        return
    seen = site.seen(board)
    keys = chance.sample(list(board.rows), min(len(board.rows), chance.choice([1, 1, 2, 3])))
    one, other = (chance.choice(board.groups).letter for _ in range(2))
    form, number, text = board.row(keys[0]).form, chance.randrange(4), chance.choice(["", "ba", "kʰo+ti"])
    elsewhere = chance.choice([0, *CognateSet.objects.order_by("pk").values_list("pk", flat=True)])
    chance.choice(
        [
            lambda: judging.accept(scope, seen),
            lambda: judging.reopen(scope, seen),
            lambda: judging.move(scope, seen, keys, one),
            lambda: judging.also_put(scope, seen, keys, one),
            lambda: judging.merge(scope, seen, one, other),
            lambda: judging.split(scope, seen, keys),
            lambda: judging.split(scope, seen, keys, singly=True),
            lambda: judging.join_set(scope, seen, one, elsewhere),
            lambda: judging.unjudge(scope, seen, keys),
            lambda: marks.toggle_doubt(scope, seen, keys),
            lambda: marks.toggle_loan(scope, seen, keys),
            lambda: marks.annotate_word(scope, seen, keys[0], note=text, sources=[], loan=False, loan_source=text),
            lambda: marks.describe_set(scope, seen, one, proto_form=text, note=text, sources=[]),
            lambda: alignments.add_gap(scope, seen, keys, number),
            lambda: alignments.remove_gap(scope, seen, keys, number),
            lambda: alignments.toggle_column(scope, seen, keys, number),
            lambda: alignments.realign(scope, seen, one),
            lambda: morphemes.toggle_boundary(scope, seen, keys[0], number),
            lambda: morphemes.derive_word_sets(scope, seen, strict=number > 1),
            lambda: words.add_form(scope, form.language_id, form.concept_id, text),
            lambda: words.correct_form(scope, form.pk, form.version, text=text, segments=list(text)),
            lambda: words.remove_form(scope, form.pk, form.version),
        ]
    )()


def state(scope):
    wordlist = load_wordlist(scope.layer)
    members = [(one.form, one.span, one.cognate_set) for one in wordlist.judgments]
    assert len(members) == len(set(members))
    return wordlist, list(Sheet.objects.order_by("pk").values_list("status", "reviewer"))


@pytest.mark.parametrize("seed", range(9))
def test_undo_gives_back_each_earlier_state_and_redo_each_later_one(user, seed):
    scope = site.make_dataset(user, site.small_wordlist(judged=seed % 3 > 0))
    site.propose(scope)
    if seed % 3 == 2:
        Sheet.objects.update(status=Status.APPROVED)
    chance, states = random.Random(seed), [state(scope)]
    for _ in range(EDITS):
        try:
            random_edit(scope, chance)
        except InputError:
            assert state(scope) == states[-1]
        if Edit.objects.count() == len(states):
            states.append(state(scope))
    assert len(states) > EDITS / 3

    for earlier in reversed(states[:-1]):
        undo_last(scope)
        assert state(scope) == earlier
    with pytest.raises(InputError, match="nothing to undo"):
        undo_last(scope)
    for later in states[1:]:
        redo_last(scope)
        assert state(scope) == later
