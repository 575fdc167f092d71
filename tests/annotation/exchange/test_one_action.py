"""After any one action, the CLDF export of a published dataset differs only in the rows that its summary names."""

import random
from dataclasses import dataclass, field

import pytest

from annotation.review import alignments, judging, marks, morphemes
from annotation.review.board import Board
from annotation.wordlists import words
from engine.errors import InputError
from tests.annotation.exchange.files import imported
from tests.needs import shared
from tests.published import exported_tables
from tests.site import seen

LARGE = ["savelyevturkic", "iecor", "uralex", "liusinitic", "mixtecansubgrouping", "seabor"]


@dataclass
class Named:
    """What an action's summary must name, and so may change."""

    names: list[str]
    forms: set[str] = field(default_factory=set)
    sets: set[str] = field(default_factory=set)


def word(board, row):
    return Named([board.describe([row])], {row.form.identifier})


def whole(*groups):
    """The sets' own rows, and their words under any concept."""
    sets = [group.cognate_set for group in groups]
    forms = {name for one in sets for name in one.judgments.values_list("form__identifier", flat=True)}
    return Named([group.letter for group in groups], forms, {one.identifier for one in sets})


def actions(scope, board, row, other, far):
    """`other` is another set of the concept, and `far` a set of another concept."""
    own, keys, now, form = board.group_of[row], [row.key], seen(board), row.form
    spelt = Named([f"{board.language_name(row)} {form.text}"], {form.identifier})
    linked = whole(own)
    linked.names.append(f"set {far.identifier}")
    linked.sets.add(far.identifier)
    described = Named([f"set {own.letter}"], sets={own.cognate_set.identifier})
    return {
        "move": (word(board, row), lambda: judging.move(scope, now, keys, other.letter)),
        "split": (word(board, row), lambda: judging.split(scope, now, keys, singly=True)),
        "also put": (word(board, row), lambda: judging.also_put(scope, now, keys, other.letter)),
        "unjudge": (word(board, row), lambda: judging.unjudge(scope, now, keys)),
        "doubt": (word(board, row), lambda: marks.toggle_doubt(scope, now, keys)),
        "loan": (word(board, row), lambda: marks.toggle_loan(scope, now, keys)),
        "note": (word(board, row), lambda: marks.annotate_word(scope, now, row.key, note="new")),
        "describe": (described, lambda: marks.describe_set(scope, now, own.letter, proto_form="*new")),
        "merge": (whole(own, other), lambda: judging.merge(scope, now, own.letter, other.letter)),
        "link": (linked, lambda: judging.join_set(scope, now, own.letter, far.pk)),
        "gap": (whole(own), lambda: alignments.add_gap(scope, now, keys, 0)),
        "realign": (whole(own), lambda: alignments.realign(scope, now, own.letter)),
        "boundary": (spelt, lambda: morphemes.toggle_boundary(scope, now, row.key, 1)),
        "correct": (spelt, lambda: words.correct_form(scope, form.pk, None, text=form.text + "a")),
        "remove": (spelt, lambda: words.remove_form(scope, form.pk, None)),
        "add": (Named(["zzz"]), lambda: words.add_form(scope, form.language_id, form.concept_id, "zzz")),
        "reopen": (Named([board.concept.name]), lambda: judging.reopen(scope, now)),
    }


def situation(scope, chance):
    """Half the time with a word that is alone in its set, as emptying a set does the most."""
    concepts = list(scope.dataset.concepts.order_by("pk").values_list("pk", flat=True))
    boards = (Board(scope, concept, None) for concept in chance.sample(concepts, len(concepts)))
    board = next(one for one in boards if len(one.sets_shown) > 1)
    smallest = min(board.sets_shown, key=lambda group: len(group.rows))
    own = smallest if chance.random() < 0.5 else chance.choice(board.sets_shown)
    other = chance.choice([group for group in board.sets_shown if group is not own])
    far = chance.choice(list(scope.layer.sets.exclude(pk__in=board.sets).order_by("pk")[:50]))
    return board, chance.choice(own.rows), other, far


def unnamed_differences(before, after, named):
    referred = {row.get("Cognateset_ID") for rows in after.values() for row in rows}
    for table in before.keys() | after.keys():
        old, new = ({frozenset(row.items()) for row in tables.get(table, [])} for tables in (before, after))
        for row in map(dict, old ^ new):
            is_set = table == "cognatesets.csv"
            subjects = {row.get(column) for column in ("ID", "Form_ID", "Target_Form_ID", "Source_Form_ID")}
            # A set that is nothing but an ID comes and goes with the rows that refer to it.
            is_bare = is_set and len(row) == 1 and (frozenset(row.items()) in new or row["ID"] not in referred)
            if not is_bare and subjects.isdisjoint(named.sets if is_set else named.forms):
                yield table, row


@pytest.mark.parametrize("name", ["carvalhopurus", *(pytest.param(name, marks=pytest.mark.sweep) for name in LARGE)])
def test_an_action_changes_only_the_rows_that_its_summary_names(user, name):
    scope, chance = imported(user, shared(f"cldf/{name}.zip").read_bytes()), random.Random(name)
    if name == "carvalhopurus":  # which has one set for each concept
        for concept in scope.dataset.concepts.order_by("pk")[:30]:
            board = Board(scope, concept.pk, None)
            judging.split(scope, seen(board), [row.key for row in board.rows.values()][:1])
    before, done = exported_tables(scope), 0
    for kind in list(actions(scope, *situation(scope, chance))) * 2:
        named, act = actions(scope, *situation(scope, chance))[kind]
        revision = scope.dataset.revision
        try:
            result = act()
        except InputError:  # such as a boundary in a word of one sound
            continue
        if scope.dataset.revision > revision:
            summary, done = scope.dataset.edits.latest("number").summary, done + 1
            assert all(one in summary for one in named.names), summary
        if kind == "add":
            named.forms.add(result.identifier)
        after = exported_tables(scope)
        assert list(unnamed_differences(before, after, named))[:3] == [], kind
        before = after
    assert done > 25
