"""A small project with a little of everything in it, and a way to tell whether it has arrived whole."""

from dataclasses import asdict

import orjson

from annotation.access.models import Role
from annotation.access.scope import open_scope
from annotation.exchange.snapshots import snapshot_wordlist, snapshots_of, take_snapshot
from annotation.history.models import Touch
from annotation.history.selectors import edits_of, edits_touching
from annotation.history.undo import undo_last
from annotation.review import alignments, judging, marks
from annotation.teams import discussion, rounds, workflow
from annotation.wordlists import words
from annotation.wordlists.store import load_wordlist
from engine.cognates.settings import Settings
from tests.site import add_member, board_of, finish_jobs, key_of, make_dataset, propose, seen, small_wordlist


def make_project(user):
    """Returns the owner's scope. A colleague, named after the owner, does some of the work."""
    wordlist = small_wordlist()
    wordlist.bibliography = "@book{Notes2026, title={Field notes}}"
    wordlist.forms[0].extra = {"Zeta": "z", "Alpha": "a"}
    scope = make_dataset(user, wordlist)
    colleague = add_member(scope, f"{user}-colleague", Role.ANNOTATOR)
    propose(scope, Settings(method="turchin"))
    _review(scope, colleague)
    take_snapshot(scope, "First draft")
    _change_words(scope)
    _hold_round(scope, colleague)
    finish_jobs()
    return scope


def _review(scope, colleague):
    hand = board_of(scope, "hand").concept.pk
    workflow.assign(scope, [hand], [colleague.user.pk])
    judging.accept(colleague, seen(board_of(colleague, "hand")))
    workflow.approve(scope, {hand: None})
    judging.accept(scope, seen(board_of(scope, "dog")))
    judging.merge(scope, seen(board_of(scope, "dog")), "A", "B")
    board = board_of(scope, "dog")
    judging.split(scope, seen(board), [key_of(board, "Dutch")])
    undo_last(scope)
    board = board_of(scope, "dog")
    marks.toggle_loan(scope, seen(board), [key_of(board, "Spanish")])
    board = board_of(scope, "dog")
    marks.toggle_doubt(scope, seen(board), [key_of(board, "Italian")])
    alignments.add_gap(scope, seen(board_of(scope, "dog")), [key_of(board, "German")], 1)
    marks.describe_set(scope, seen(board_of(scope, "dog")), "B", proto_form="*hundaz", note="A “note”", sources=[])
    discussion.add_comment(
        colleague, hand, f"Is this a loan, @{scope.user}?", form_id=board_of(scope, "hand").forms[0].pk
    )


def _change_words(scope):
    board = board_of(scope, "water")
    words.add_form(scope, board.forms[0].language_id, board.concept.pk, "ˈwɒtə")
    words.remove_form(scope, board.forms[1].pk, None)


def _hold_round(scope, colleague):
    people = [scope.user.pk, colleague.user.pk]
    blind = rounds.open_round(scope, "Teeth", [board_of(scope, "tooth").concept.pk], people, with_proposals=True)
    finish_jobs()
    for layer in blind.layers.order_by("pk"):
        own = open_scope(layer.owner, scope.dataset.pk, layer_id=layer.pk)
        judging.accept(own, seen(board_of(own, "tooth")))
    board = board_of(own, "tooth")
    judging.split(own, seen(board), [key_of(board, "Dutch")])
    rounds.close_round(scope, blind.pk)


def portrait(scope):
    """All that people have made in a dataset, as plain JSON without the site's own numbers."""
    layers = [_layer(scope.in_layer(layer.pk)) for layer in scope.layers.order_by("pk")]
    held = [
        [
            one.name,
            list(one.cases.order_by("pk").values_list("concept__name", "differences", "settled", "edit__number")),
        ]
        for one in rounds.rounds_of(scope)
    ]
    return orjson.loads(orjson.dumps({"layers": layers, "rounds": held}))


def _layer(scope):
    sheets = scope.layer.sheets.select_related("concept").order_by("pk")
    return {
        "name": scope.layer.name,
        "words": asdict(load_wordlist(scope.layer)),
        "sheets": [[one.concept.name, one.status, one.version, _name(one.assignee)] for one in sheets],
        "edits": [[one.number, _name(one.author), one.created, one.summary] for one in edits_of(scope)],
        "edits by concept": [
            [edit.number for edit in edits_touching(scope, Touch.Subject.CONCEPT, one.concept_id)] for one in sheets
        ],
        "comments": [[_name(one.author), one.about, one.text] for one in discussion.comments_of(scope)],
        "snapshots": [[one.name, asdict(snapshot_wordlist(one, proposals=True))] for one in snapshots_of(scope)],
    }


def _name(user):
    return user and user.username.partition(" (archive")[0]
