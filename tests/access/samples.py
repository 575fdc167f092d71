"""A dataset with one of everything that an address or a field can name."""

from dataclasses import replace

from annotation.access.models import Role
from annotation.accounts.services import create_token
from annotation.exchange.snapshots import take_snapshot
from annotation.review import alignments, judging, marks
from annotation.teams import discussion, invitations, publishing, rounds
from annotation.trees import analyses
from annotation.wordlists.datasets import delete_dataset
from engine.cognates.settings import Settings
from engine.trees.settings import TreeSettings
from tests import site
from tests.annotation.exchange.files import added, uploaded
from tests.team import GERMANIC, ROMANCE, blind_round, judge

WORDS = {
    "format_name": "tsv",
    "branch": 1,
    "moment": 1,
    "check": "equal",
    "dialog": "annotate",
    "subject": "set",
    "file_name": "svg",
    "key": "spent",
    "uidb64": "MQ",
    "token": "spent",
    "rest": "nowhere",
}


def furnish_dataset(owner, mark):
    """The owner's scope, and the ids. All that can hold text holds the mark."""
    wordlist = site.small_wordlist()
    wordlist.name = mark
    wordlist.bibliography = f"@book{{Notes, title={{{mark}}}}}"
    wordlist.forms = [replace(form, text=form.text + mark) for form in wordlist.forms]
    scope = site.make_dataset(owner, wordlist)
    colleague = site.add_member(scope, f"{mark}-colleague", Role.ANNOTATOR)
    added(scope, f"Concept,English\ntwo,twain{mark}\n")
    imported = scope.dataset.edits.get()

    round_, *people = blind_round(scope, [scope, colleague], "dog")
    judge(people[0], "dog", GERMANIC, ROMANCE)
    judge(people[1], "dog", f"{GERMANIC} {ROMANCE}")
    rounds.close_round(scope, round_.pk)
    judge(scope, "dog", GERMANIC, ROMANCE)
    ids = furnish_layer(scope, "dog", mark)
    publishing.publish(scope, ids["snapshot_id"])
    site.finish_jobs()

    discussion.add_comment(colleague, ids["concept_id"], f"@{owner} {mark}")
    create_token(owner, mark)
    deleted = site.make_dataset(owner, replace(site.small_wordlist(), name=mark))
    delete_dataset(deleted)
    return scope, ids | {
        "dataset_id": scope.dataset.pk,
        "deleted_id": deleted.dataset.pk,
        "edit_id": imported.pk,
        "invitation_id": invitations.invite(scope, Role.VIEWER, note=mark)[0].pk,
        "notice_id": owner.notices.latest("pk").pk,
        "own_upload_id": uploaded(owner, f"Concept,Up\nfire,{mark}\n").pk,
        "round_id": round_.pk,
        "token_id": owner.tokens.get().pk,
        "upload_id": uploaded(owner, f"Concept,Up\nfire,{mark}\n", scope.dataset).pk,
        "user_id": colleague.user.pk,
    }


def furnish_layer(scope, concept, mark):
    """Do some of each kind of work on a concept that is judged already. Returns the ids."""

    def seen():
        return site.seen(site.board_of(scope, concept))

    row = site.key_of(site.board_of(scope, concept), "Dutch")
    judging.split(scope, seen(), [row])
    marks.describe_set(scope, seen(), "A", proto_form=mark, note=mark, sources=[])
    alignments.add_gap(scope, seen(), [site.key_of(site.board_of(scope, concept), "German")], 1)
    marks.toggle_doubt(scope, seen(), [row])
    edit = marks.annotate_word(scope, seen(), row, note=mark, sources=[], loan=True, loan_source=mark)
    site.propose(scope, Settings(method="turchin"))
    run = site.propose(scope, Settings(method="edit", use_judgments=False))  # which is evaluated
    board = site.board_of(scope, concept)
    everyone = " ".join(f"@{member.user}" for member in scope.dataset.memberships.all())
    quick_tree = TreeSettings(method="nj-pmi", resamples=0)
    ids = WORDS | {
        "comment_id": discussion.add_comment(scope, board.concept.pk, f"{everyone} {mark}").pk,
        "concept_id": board.concept.pk,
        "curve_id": analyses.start_curve(scope, quick_tree, mark).pk,
        "form_id": int(row),
        "job_id": run.job_id,
        "judgment_id": board.row(row).judgment.pk,
        "language_id": board.row(row).form.language_id,
        "layer_id": scope.layer.pk,
        "number": edit.number,
        "proposal_id": board.proposal.pk,
        "run_id": run.pk,
        "set_id": board.group("A").cognate_set.pk,
        "snapshot_id": take_snapshot(scope, mark).pk,
        "tree_id": analyses.start_tree(scope, quick_tree, mark).pk,
        "version": board.sheet.version,
    }
    site.finish_jobs()
    return ids


def fields_naming(ids):
    """Values for the fields of queries, forms and JSON bodies, by the names that those go by."""
    named = {
        "concept_id": ["concept", "concepts"],
        "form_id": ["form", "word"],
        "judgment_id": ["id"],
        "language_id": ["language", "left", "order"],
        "notice_id": ["notices"],
        "number": ["edit", "seen", "revision"],
        "proposal_id": ["proposal"],
        "run_id": ["run"],
        "set_id": ["set", "into", "number"],
        "snapshot_id": ["snapshot"],
        "tree_id": ["like", "reference"],
        "user_id": ["person"],
        "dataset_id": ["dataset"],
        "version": ["version"],
    }
    return {name: ids[kind] for kind, names in named.items() for name in names} | {
        "row": str(ids["form_id"]),
        "rows": str(ids["form_id"]),
        "right": ids["language_id"] - 1,
        **dict.fromkeys(["name", "text", "reason", "note", "lender", "proto_form"], "walk"),
        "key": "Notes",
        **{"action": "link", "view": "words", "about": "set", "source": "B", "letter": "B", "q": "h"},
        **{"role": 2, "days": 1, "column": 1, "index": 1, "loan": True, "strict": True, "choices": {}, "sources": []},
    }
