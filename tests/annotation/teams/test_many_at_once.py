"""Races between members. SQLite lets one writer in at a time, and so would hide them."""

import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from threading import Barrier

import pytest
from django.db import connection, transaction

from annotation.access.models import Role
from annotation.errors import Conflict
from annotation.exchange.snapshots import snapshot_wordlist, take_snapshot
from annotation.history.draft import TABLES
from annotation.history.models import Edit, Touch
from annotation.history.undo import undo_edit
from annotation.review import judging, marks
from annotation.review.board import Board
from annotation.teams import invitations, members, workflow
from annotation.wordlists import words
from annotation.wordlists.steady import steady_reading
from tests.site import add_member, board_of, key_of, make_user, seen
from tests.team import concept_ids

pytestmark = [
    pytest.mark.skipif(connection.vendor != "postgresql", reason="needs Postgres"),
    pytest.mark.django_db(transaction=True),
]

CLIENTS, EDITS_EACH = 20, 100
UNLOGGED = {"letters"}


def at_once(work, arguments):
    """Each in a thread, with a connection of its own."""
    start = Barrier(len(arguments))

    def run(argument):
        start.wait()
        try:
            return work(argument)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(arguments)) as threads:
        return list(threads.map(run, arguments))


def unless_conflict(action):
    try:
        return action()
    except Conflict as conflict:
        return conflict


def possible_edits(scope, board, chance):
    """Each is valid, and changes something, on the board that was seen."""
    saw, row = seen(board), chance.choice(list(board.rows.values()))
    own = board.group_of[row]
    yield lambda: marks.toggle_doubt(scope, saw, [row.key])
    yield lambda: marks.toggle_loan(scope, saw, [row.key])
    yield lambda: words.correct_form(scope, row.form.pk, row.form.version, note=str(chance.random()))
    if len(own.rows) > 1:
        yield from [lambda: judging.split(scope, saw, [row.key])] * 2
    if others := [group.letter for group in board.groups if group is not own]:
        yield lambda: judging.move(scope, saw, [row.key], chance.choice(others))
        yield lambda: judging.merge(scope, saw, own.letter, chance.choice(others))
    if board.sheet.status == "open":
        yield lambda: judging.accept(scope, saw)
    elif board.sheet.status == "reviewed":
        yield lambda: workflow.approve(scope, {saw.concept_id: saw.version})


def stored_rows():
    return {
        (table, row["id"]): {name: value for name, value in row.items() if name not in UNLOGGED}
        for table, model in TABLES.items()
        for row in model.all_objects.values()
    }


def replay(rows, edits):
    for edit in edits:
        for change in edit.changes:
            new_row = {"id": change["id"], "created_in": edit.number, "removed": True}
            row = rows.setdefault((change["table"], change["id"]), new_row)
            assert {name: row[name] for name in change["before"]} == change["before"], "an update was lost"
            row.update(change["after"], version=edit.number)
        touched = {touch.subject_id for touch in edit.touches.all() if touch.subject == Touch.Subject.CONCEPT}
        for (table, _), row in rows.items():
            if table == "sheet" and row["concept_id"] in touched:
                row["version"] = edit.number
    return rows


def test_each_of_2000_edits_by_20_clients_is_applied_or_refused_and_the_history_replays(judged):
    concepts = concept_ids(judged, "tooth", "hand", "dog", "water")
    start = stored_rows()

    def work(scope):
        chance, outcomes, undoable = random.Random(scope.user.username), [], None
        for _ in range(EDITS_EACH):
            if undoable and chance.random() < 0.2:
                version, outcome = None, unless_conflict(lambda edit=undoable: undo_edit(scope, edit))
                undoable = None
            else:
                with steady_reading():
                    board = Board(scope, chance.choice(concepts))
                version = board.concept.pk, board.sheet.version
                outcome = unless_conflict(chance.choice(list(possible_edits(scope, board, chance))))
                undoable = outcome if isinstance(outcome, Edit) else undoable
            outcomes.append((version, outcome))
        return outcomes

    clients = [add_member(judged, f"client{number}", Role.CURATOR) for number in range(CLIENTS)]
    outcomes = [outcome for of_client in at_once(work, clients) for outcome in of_client]

    applied = [(version, outcome) for version, outcome in outcomes if not isinstance(outcome, Conflict)]
    assert len(outcomes) == 2000
    assert 100 < len(applied) < 1900
    edits = list(Edit.objects.order_by("number").prefetch_related("touches"))
    assert [edit.number for edit in edits] == list(range(1, len(applied) + 1))
    built_on = Counter(version for version, outcome in applied if version and isinstance(outcome, Edit))
    assert max(built_on.values()) == 1, "two edits of one state were both applied"
    assert replay(start, edits) == stored_rows()


def test_a_snapshot_taken_within_a_write_holds_one_moment_though_someone_edits_meanwhile(judged):
    """As the API takes it when the request has an idempotency key."""
    board, meddling = board_of(judged, "hand"), []

    def edit_after_the_sets_are_read(execute, sql, *arguments):
        if "review_judgment" in sql and not meddling:
            split = partial(judging.split, judged, seen(board))
            meddling.append(threads.submit(at_once, split, [[key_of(board, "Dutch")]]))
            wait(meddling, timeout=0.3)
        return execute(sql, *arguments)

    with (
        ThreadPoolExecutor() as threads,
        transaction.atomic(),
        connection.execute_wrapper(edit_after_the_sets_are_read),
    ):
        snapshot = take_snapshot(judged, "Now")
    assert meddling[0].result()
    assert (snapshot.revision, len(snapshot_wordlist(snapshot).sets)) == (0, 9)


def test_two_owners_who_leave_at_once_leave_one_behind(scope):
    owners = [scope, add_member(scope, "second", Role.OWNER)]
    at_once(lambda owner: unless_conflict(lambda: members.remove_member(owner, owner.user.pk)), owners)
    assert [member.role for member in members.members_of(scope)] == [Role.OWNER]


def test_an_invitation_that_many_accept_at_once_admits_one(scope):
    invitation, _ = invitations.invite(scope, Role.VIEWER)
    guests = [make_user(f"guest{number}") for number in range(8)]
    at_once(lambda guest: unless_conflict(lambda: invitations.accept_invitation(invitation, guest)), guests)
    assert members.members_of(scope).count() == 2
