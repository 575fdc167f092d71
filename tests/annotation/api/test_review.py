"""A concept's page, through the API."""

import pytest

from engine.cognates.settings import Settings
from tests import site


class Page:
    """Acts as a script would: always on the sheet that the last answer gave."""

    def __init__(self, api, concept, **query):
        self.api, self.path = api, f"sheets/{api.rows('concepts/', name=concept)[0]['id']}/"
        self.sheet = api.get(self.path, **query)

    def act(self, action, status=None, **fields):
        seen = {name: self.sheet[name] for name in ("version", "proposal", "morphemes")}
        answer = self.api.post(f"{self.path}{action}/", status, **seen | fields)
        self.sheet = answer.get("sheet", self.sheet)
        return answer

    def row(self, language):
        return next(row for group in self.sheet["sets"] for row in group["rows"] if row["language"] == language)

    def keys(self, *languages):
        return [self.row(language)["key"] for language in languages]

    @property
    def sets(self):
        return {group["letter"]: {row["language"] for row in group["rows"]} for group in self.sheet["sets"]}


@pytest.fixture
def run(scope):
    return site.propose(scope, Settings(method="turchin"))


@pytest.fixture
def hand(judged_api):
    return Page(judged_api, "hand")


def test_accepting_signs_the_proposal_that_was_read(api, scope, run):
    page = Page(api, "hand")
    proposal, sets = page.sheet["proposal"], page.sets
    site.propose(scope, Settings(method="edit", threshold=0))
    page.act("accept")
    assert (page.sheet["status"], page.sheet["reviewer"], page.sets) == ("reviewed", "owner", sets)
    assert {judgment["proposal"] for judgment in api.rows("judgments/")} == {proposal}
    page.act("reopen")
    assert page.sheet["status"] == "open"


def test_an_action_on_a_stale_sheet_gets_the_newer_one(api, run):
    first, second = Page(api, "hand"), Page(api, "hand")
    first.act("confirm", letter="A")
    assert second.act("accept", 409)["current"] == first.sheet


def test_the_certain_concepts_are_accepted_in_one_edit(api, run):
    floor = sorted(entry["lowest_certainty"] for entry in api.rows("sheets/"))[-2]
    certain = api.rows("sheets/", certainty=floor)
    sheets = [{name: entry[name] for name in ("concept", "version", "proposal")} for entry in certain]
    assert api.post("sheets/accept/", sheets=sheets) == {"edit": 1}
    assert [entry["name"] for entry in api.rows("sheets/", only="bulk")] == [entry["name"] for entry in certain]
    assert 2 <= api.get("")["reviewed"] < 5


def test_without_a_proposal_words_start_in_no_set(api):
    page = Page(api, "two")
    assert page.sets == {None: set(site.LANGUAGES)}
    page.act("split", rows=page.keys("Italian", "Spanish"), singly=True)
    assert (page.sets["A"], page.sets["B"]) == ({"Italian"}, {"Spanish"})


def test_words_are_moved_split_merged_and_unjudged(hand):
    hand.act("move", rows=hand.keys("Dutch"), into="B")
    hand.act("split", rows=hand.keys("English", "German"))
    assert hand.sets == {"A": {"Swedish"}, "B": {"Dutch", "Italian", "Spanish"}, "C": {"English", "German"}}
    hand.act("merge", letter="C", into="A")
    hand.act("also-put", rows=hand.keys("Dutch"), into="A")
    hand.act("unjudge", rows=hand.keys("Spanish"))
    assert hand.sets == {None: {"Spanish"}, "A": set(site.LANGUAGES[:4]), "B": {"Dutch", "Italian"}}


def test_a_linked_set_spans_concepts(hand, judged_api):
    other = Page(judged_api, "dog").sheet["sets"][0]["set"]
    hand.act("link", letter="B", into=other)
    assert other in [row["id"] for row in judged_api.rows("sets/", concept=hand.sheet["concept"])]


def test_marks_and_notes_are_stored(hand, judged_api):
    hand.act("toggle-doubt", rows=hand.keys("Dutch"))
    hand.act("toggle-loan", rows=hand.keys("Swedish"))
    hand.act("annotate", row=hand.row("Spanish")["key"], note="late", sources=[], loan=True, lender="Latin")
    hand.act("describe", letter="A", proto_form="*handuz", note="", sources=[])
    assert [row["form"] for row in judged_api.rows("judgments/", doubt=True)] == [hand.row("Dutch")["form"]]
    assert [loan["lender"] for loan in judged_api.rows("loans/")] == ["", "Latin"]
    assert judged_api.get(f"judgments/{hand.row('Spanish')['judgment']}/")["note"] == "late"
    assert judged_api.get(f"sets/{hand.sheet['sets'][0]['set']}/")["proto_form"] == "*handuz"


def test_an_alignment_is_edited_and_handed_back(hand, judged_api):
    rows = hand.keys("English")
    hand.act("add-gap", rows=rows, column=0)
    assert hand.row("English")["alignment"] == ["-", "h", "æ", "n", "d"]
    hand.act("remove-gap", rows=rows, column=0)
    hand.act("toggle-column", rows=rows, column=3)
    assert hand.sheet["sets"][0]["ignored_columns"] == [3]
    hand.act("realign", letter="A")
    stored = f"judgments/{hand.row('English')['judgment']}/"
    assert judged_api.get(stored)["alignment"] == []
    hand.act("keep-alignment", rows=rows)
    assert judged_api.get(stored)["alignment"] == ["h", "æ", "n", "d"]


def test_morphemes_are_cut_judged_and_made_into_word_sets(api):
    page = Page(api, "hand", morphemes=True)
    page.act("toggle-boundary", row=page.row("Italian")["key"], index=3)
    rows = page.sheet["sets"][0]["rows"]
    assert [row["span"] for row in rows if row["language"] == "Italian"] == [[0, 1, 2], [4]]
    page.act("split", rows=[row["key"] for row in rows])
    page.act("derive", strict=True)
    assert sorted(map(len, Page(api, "hand").sets.values())) == [1, 5]
