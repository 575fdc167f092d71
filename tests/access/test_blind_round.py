"""Nothing that Ann does in a blind round reaches Bo, who is in it too, or the owner, who is not."""

import difflib
import re

import pytest

from annotation.access.models import Role
from annotation.access.rules import ADMIN, PUBLIC
from annotation.detection.runs import detection_of
from annotation.history.selectors import edits_of
from annotation.review import judging
from annotation.wordlists import words
from annotation.wordlists.models import Dataset
from engine.cognates.settings import Settings
from tests.access.addresses import Visitor, addresses
from tests.access.evidence import Guarded, all_rows, text_of
from tests.access.samples import fields_naming, furnish_dataset, furnish_layer
from tests.access.trespass import trespasses
from tests.api import Api
from tests.site import add_member, board_of, finish_jobs, key_of, propose, seen
from tests.team import GERMANIC, ROMANCE, blind_round, judge

SECRET = "qxqzvzq"  # long enough never to turn up in a random token
FIRST_REVISION = 770_000
# What differs from one moment to the next: times, CSRF tokens, and the count of edits, which all layers share.
PASSING = re.compile(
    r"\bnow\b|(an?|\d+)\s(second|minute)s?\sago|\d{4}-\d\d-\d\dT[\d:.]+|D:\d{14}|\b[A-Za-z0-9]{64}\b|\b770,?\d{3}\b"
)
SHARED_BY_ALL_LAYERS = {"concept_id", "form_id", "language_id"}


@pytest.fixture
def round_in_progress(user):
    """Ann, who has finished one concept, and for the others each visitor with their layer and its ids."""
    scope, ids = furnish_dataset(user, "team")
    Dataset.objects.update(revision=FIRST_REVISION)
    people = [add_member(scope, name, Role.CURATOR) for name in ("ann", "bo")]
    round_, ann, bo = blind_round(scope, people, "dog", "hand", with_proposals=True)
    finish_jobs()
    for person in (ann, bo):
        judge(person, "dog", GERMANIC, ROMANCE)
    ids["round_id"] = round_.pk
    return ann, [(Visitor(user), ids), (Visitor(bo.user), ids | furnish_layer(bo, "dog", "own"))]


def work_in_secret(ann):
    ids = furnish_layer(ann, "dog", SECRET)
    judge(ann, "hand", "English Italian", "German Spanish", accept=False)
    return {kind: pk for kind, pk in ids.items() if kind.endswith("_id") or kind == "number"}


def all_that_is_seen(visitor, ids):
    fields, pages = fields_naming(ids), {}
    for address in addresses():
        if address.rule in (PUBLIC, ADMIN) or (address.method != "GET" and address.name != "concept-pulse"):
            continue
        variants = [ids]
        if "format_name" in address.parameters:
            variants = [ids | {"format_name": name} for name in ("cldf", "tsv", "xlsx", "html", "mrbayes")]
        for number, variant in enumerate(variants):
            response = visitor.send(address, variant, fields, layer=ids["layer_id"])
            pages[str(address), number] = PASSING.sub("*", text_of(response))
    return pages


def test_every_page_and_answer_is_the_same_after_her_work_as_before(round_in_progress):
    ann, others = round_in_progress
    before = [all_that_is_seen(*other) for other in others]
    work_in_secret(ann)
    faults = []
    for other, earlier in zip(others, before, strict=True):
        for page, text in all_that_is_seen(*other).items():
            changes = difflib.unified_diff(earlier[page].splitlines(), text.splitlines(), n=0)
            if text != earlier[page]:
                faults.append(f"{page}: {''.join(changes)[:600]}")
    assert not faults, "\n".join(faults)
    assert sum(text.startswith("200") for text in before[1].values()) > 100


def test_the_ids_of_her_work_lead_nowhere(round_in_progress):
    ann, ((owner, ids), _) = round_in_progress
    before = all_rows()
    hers = {kind: pk for kind, pk in work_in_secret(ann).items() if kind not in SHARED_BY_ALL_LAYERS}
    faults = trespasses(owner, ids, hers, Guarded(before, all_rows()), SECRET)
    assert not faults, "\n".join(faults)


def test_nobody_elses_proposals_learn_from_her_and_hers_from_nobody_else(scope):
    def probabilities(person):
        proposed = detection_of(propose(person)).concepts["water"]
        return proposed.probabilities.tolist(), proposed.groups.tolist()

    def teach(person):
        for concept in ("tooth", "hand", "dog", "two"):
            judge(person, concept, "English Italian", "German Spanish", "Dutch", "Swedish")

    people = [add_member(scope, name, Role.ANNOTATOR) for name in ("ann", "bo")]
    _, ann, bo = blind_round(scope, people, "tooth", "hand", "dog", "two", "water", with_proposals=True)
    untaught = probabilities(scope)
    teach(ann)
    assert probabilities(ann) != untaught
    assert probabilities(bo) == probabilities(scope) == untaught
    teach(scope)
    assert probabilities(bo) == untaught


def test_an_evaluation_does_not_count_her_judgments(judged):
    def evaluation():
        return propose(judged, Settings(method="turchin", use_judgments=False)).evaluation.comparison

    before = evaluation()
    _, ann, _ = blind_round(judged, [add_member(judged, "ann", Role.ANNOTATOR), judged], "dog")
    judge(ann, "dog", GERMANIC, ROMANCE)
    assert before and evaluation() == before


def test_a_correction_that_moves_her_slices_does_not_show_them(scope, signed_in):
    _, ann, _ = blind_round(scope, [add_member(scope, "ann", Role.ANNOTATOR), scope], "dog")
    board = board_of(ann, "dog", morphemes=True)
    row = board.row(key_of(board, "German"))
    judging.split(ann, seen(board), [row.key])
    words.correct_form(scope, row.form.pk, None, segments=["a", "+", *row.segments])
    edit = edits_of(scope).get()
    assert {change["table"] for change in edit.changes} == {"form", "judgment"}
    assert [change["table"] for change in Api(scope).rows(f"edits/{edit.number}/changes/")] == ["form"]
    assert "Morpheme" not in signed_in.get(scope.url("history-edit", edit.number)).text
