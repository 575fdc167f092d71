import pytest
from playwright.sync_api import expect

from annotation.access.models import Role
from annotation.history.models import Edit
from annotation.review.models import Judgment, Loan
from annotation.wordlists.models import Form
from engine.cognates.settings import Settings
from tests import site
from tests.browser.typist import press, settle

GERMANIC, ROMANCE = ["English", "German", "Dutch", "Swedish"], ["Italian", "Spanish"]
MARKUP = '<img src=x onerror="alert(1)"><b>"bold"</b>'


def show(page, scope, concept="hand"):
    page.goto(scope.url("concept", scope.dataset.concepts.get(name=concept).pk, order="list"))
    settle(page)
    return page


def sets_on(page):
    settle(page)
    sets = page.locator(".set").all()
    return {one.get_attribute("data-letter"): one.locator(".language").all_text_contents() for one in sets}


def word(page, language):
    return page.locator(".word", has_text=language)


def test_keys_move_split_merge_and_undo_across_a_reload(page, judged):
    press(show(page, judged), "ArrowDown", "b")
    assert sets_on(page) == {"A": ["English", "Dutch", "Swedish"], "B": ["German", *ROMANCE]}
    expect(word(page, "German")).to_be_focused()
    press(page, "Home", " ", "ArrowDown", " ", "+")
    assert sets_on(page)["C"] == ["English", "Dutch"]
    press(page, "Shift+B")
    page.reload()
    assert sets_on(page) == {"A": ["Swedish"], "B": ["English", "German", "Dutch", *ROMANCE]}
    press(page, "Control+z", "Control+z", "Control+z")
    assert sets_on(page) == {"A": GERMANIC, "B": ROMANCE}
    press(page, "Control+Shift+Z")
    assert sets_on(page)["B"] == ["German", *ROMANCE]


def test_the_mouse_does_the_same(page, judged):
    word(show(page, judged), "German").drag_to(word(page, "Italian"))
    assert sets_on(page)["B"] == ["German", *ROMANCE]
    word(page, "Dutch").click()
    word(page, "Swedish").click(modifiers=["Control"])
    page.get_by_role("button", name="Split off").click()
    assert sets_on(page)["C"] == ["Dutch", "Swedish"]
    page.get_by_role("button", name="Merge into").click()
    page.locator("[data-letter=A] .letter").click()
    assert sets_on(page)["A"] == ["English", "Dutch", "Swedish"]
    page.locator("[data-letter=B] .letter").drag_to(word(page, "English"))
    assert sets_on(page) == {"A": GERMANIC + ROMANCE}
    page.get_by_role("button", name="Undo").click()
    assert len(sets_on(page)) == 2


def test_enter_accepts_and_opens_the_next_and_undo_leads_back(page, scope):
    site.propose(scope)
    expect(show(page, scope).locator(".set.judged")).to_have_count(0)
    expect(page.locator("#evidence")).to_contain_text("Proposed for set A")
    press(page, "Enter")
    expect(page.locator("h1")).to_have_text("dog")
    expect(page.locator(".queue-progress")).to_contain_text("1 of 5 done")
    assert Judgment.objects.count() == 6
    press(page, "Control+z")
    expect(page.locator("h1")).to_have_text("hand")
    expect(page.locator(".queue-progress")).to_contain_text("0 of 5 done")


def test_a_newer_run_does_not_change_the_page_under_the_reviewer(page, scope):
    site.propose(scope)
    before = sets_on(show(page, scope))
    site.propose(scope, Settings(method="edit", threshold=1))
    press(page, "<")
    assert sets_on(page) == before
    press(page, "Enter")
    assert site.sets_on(site.board_of(scope, "hand")) == before


def test_text_typed_ahead_of_a_dialog_goes_into_it_and_moves_nothing(page, judged):
    held = []
    page.route("**/dialog/**", lambda route: held.append(route))
    show(page, judged)
    with page.expect_request("**/dialog/**"):
        page.keyboard.type('"bad match')
    page.keyboard.press("Enter")
    page.keyboard.press("?")
    held[0].continue_()
    assert sets_on(page) == {"A": GERMANIC, "B": ROMANCE}
    assert list(Judgment.objects.filter(doubt=True).values_list("note", flat=True)) == ["bad match"]


def test_alignment_boundaries_search_and_heat_map(page, judged):
    site.propose(judged)
    press(show(page, judged), "/", *"dut", "Enter", "ArrowRight", "ArrowRight", "-")
    expect(word(page, "Dutch").locator("i")).to_have_text(["h", "-", "ɑ", "n", "t"])
    press(page, "End", "ArrowRight", "ArrowRight", "|", "\\", "\\")
    expect(page.locator(".grid-word", has_text="Spanish").locator(".ipa")).to_have_text(["man", "o"])
    press(page, "\\", ":")
    page.locator("canvas").click(position={"x": 190 + 26 * 1.5, "y": 13})
    expect(page.locator("#evidence")).to_contain_text("Beside German")
    press(page, "/", *"wat", "Enter")
    expect(page.locator("h1")).to_have_text("water")


def test_of_two_tabs_on_one_concept_the_later_edit_is_refused_and_told_so(open_page, judged):
    first, second = open_page(judged.user), open_page(judged.user)
    second.route("**/pulse/*", lambda route: route.abort())
    show(second, judged)
    press(show(first, judged), "b")
    press(second, "+")
    expect(second.locator("#alert")).to_contain_text(
        "Not saved. “hand” has just been changed by you, in another window"
    )
    assert sets_on(second) == sets_on(first)
    assert Edit.objects.count() == 1


def test_a_colleagues_edit_and_presence_appear_without_a_reload(open_page, judged):
    student = site.add_member(judged, "student", Role.ANNOTATOR)
    mine = show(open_page(judged.user), judged)
    press(show(open_page(student.user), student), "b")
    expect(mine.locator("[data-letter=B] .language")).to_have_text(["English", *ROMANCE])
    expect(mine.locator("#others")).to_have_text("Also here: student")


@pytest.mark.parametrize("reaches_server", [False, True])
def test_when_the_server_goes_away_in_mid_edit_the_page_says_so_and_saves_once_it_is_back(page, judged, reaches_server):
    def lose(route):
        if reaches_server:
            route.fetch()
        route.abort()

    page.route("**/act/*", lose)
    show(page, judged).keyboard.press("?")
    expect(page.locator("#alert")).to_contain_text("Your last change is not saved")
    expect(page.locator("#save-state")).to_have_text("Not saved")
    expect(page.locator(".badge", has_text="doubt")).to_have_count(0)
    page.unroute("**/act/*")
    expect(page.locator("#save-state")).to_have_text("Saved")
    expect(page.locator("#alert")).to_be_hidden()
    assert (Edit.objects.count(), Judgment.objects.filter(doubt=True).count()) == (1, 1)


def test_an_enter_typed_ahead_does_not_push_a_dialog_past_a_conflict(open_page, judged):
    first, second, held = open_page(judged.user), open_page(judged.user), []
    second.route("**/act/*", lambda route: held.append(route), times=1)
    press(show(second, judged), "#", *"mine")
    press(show(first, judged), "#", *"theirs", "Enter")
    with second.expect_request("**/act/*"):
        second.keyboard.press("Enter")
    second.keyboard.press("Enter")
    held[0].continue_()
    expect(second.locator("dialog [role=alert]")).to_contain_text("Not saved")
    settle(second)
    assert site.board_of(judged, "hand").group("A").cognate_set.proto_form == "theirs"


def test_a_refused_dialog_keeps_what_was_typed(page, judged):
    press(show(page, judged), "#")
    page.get_by_label("Proto-form").fill("*handuz")
    page.get_by_label("Citations").fill("Nobody2020")
    press(page, "Enter")
    expect(page.locator("dialog [role=alert]")).to_contain_text("no entry Nobody2020")
    expect(page.get_by_label("Proto-form")).to_have_value("*handuz")


def test_text_that_looks_like_html_stays_text(page, user):
    wordlist = site.small_wordlist(judged=True)
    wordlist.languages[0].name = wordlist.concepts[1].name = wordlist.name = MARKUP
    scope = site.make_dataset(user, wordlist)
    site.propose(scope)
    show(page, scope, MARKUP)
    for key, labels in (
        ("#", ["Proto-form", "Note"]),
        ('"', ["Note on", "Borrowed from"]),
        ("!", ["Form", "Segments"]),
    ):
        press(page, key)
        for label in labels:
            page.locator("dialog").get_by_label(label).fill(MARKUP)
        press(page, "Enter")
    expect(page.locator("#evidence .prose")).to_have_text(MARKUP)
    for selector in ("h1", ".cursor .form", ".cursor .language", ".set-head b", "#queue [aria-current] span"):
        expect(page.locator(selector)).to_have_text(MARKUP)
    press(page, "/", "i", "m")
    expect(page.locator("dialog li").first).to_contain_text(MARKUP)
    expect(page.locator("main img")).to_have_count(0)
    assert Loan.objects.get().source == Form.objects.get(identifier="7").text == MARKUP


def test_sets_past_z_are_reached_with_a_semicolon(page, user):
    wordlist = site.small_wordlist()
    for form in wordlist.forms:
        form.concept = "hand"
    press(show(page, site.make_dataset(user, wordlist)), "Control+a", "%", "Home", ";", "b")
    sets = sets_on(page)
    assert (len(sets), len(sets["B2"]), "A" in sets) == (29, 2, False)
