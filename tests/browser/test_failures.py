"""A write that fails keeps its text, says what happened, and goes through later."""

from django.conf import settings
from playwright.sync_api import expect

from annotation.access.models import Role
from annotation.history.models import Edit
from annotation.review.models import Judgment
from annotation.teams.models import Comment
from tests import site
from tests.browser.test_concept_page import GERMANIC, ROMANCE, sets_on, show
from tests.browser.typist import press


def log_in_from(notice):
    with notice.page.context.expect_page() as opened:
        notice.get_by_role("link", name="Log in in a new tab").click()
    tab = opened.value
    tab.get_by_label("Username").fill("owner")
    tab.get_by_label("Password").fill(site.PASSWORD)
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("button", name="Log out")).to_be_visible()
    tab.close()


def test_a_comment_outlasts_the_session(page, judged):
    press(show(page, judged), "@", *"Mine")
    page.context.clear_cookies(name=settings.SESSION_COOKIE_NAME)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#toast")).to_contain_text("Not saved. You have been logged out.")
    expect(page.locator("#save-state")).to_have_text("Not saved")
    log_in_from(page.locator("#toast"))
    expect(page.get_by_label("Comment", exact=True)).to_have_value("Mine")
    page.get_by_role("button", name="Comment").click()
    expect(page.locator("#thread")).to_contain_text("Mine")
    expect(page.locator("#toast")).to_be_hidden()
    expect(page.locator("#save-state")).to_have_text("Saved")
    assert Comment.objects.count() == 1


def test_a_dialog_outlasts_a_cut_network_and_the_session(page, judged):
    notice = page.locator("dialog [role=alert]")
    press(show(page, judged), '"', *"Mine")
    page.context.set_offline(True)
    press(page, "Enter")
    expect(notice).to_have_text("Not saved. The server cannot be reached.")
    page.context.set_offline(False)
    page.context.clear_cookies(name=settings.SESSION_COOKIE_NAME)
    press(page, "Enter")
    log_in_from(notice)
    page.get_by_role("button", name="Save").click()
    expect(page.locator("dialog")).to_be_hidden()
    assert Judgment.objects.exclude(note="").get().note == "Mine"


def test_a_note_typed_with_the_server_down_waits_and_moves_nothing(page, judged):
    show(page, judged).context.set_offline(True)
    press(page, '"', *"bad")
    press(page, *" b")
    expect(page.get_by_label("What you type waits here")).to_have_value("bad b")
    page.context.set_offline(False)
    press(page, "Enter")
    expect(page.get_by_label("Note on")).to_have_value("bad b")
    press(page, "Enter")
    assert sets_on(page) == {"A": GERMANIC, "B": ROMANCE}
    assert (Edit.objects.count(), Judgment.objects.exclude(note="").get().note) == (1, "bad b")


def test_a_refused_tree_and_refused_rules_stay_as_they_were_typed(page, judged):
    page.goto(judged.url("trees"))
    page.get_by_text("Add a reference tree").first.click()
    page.locator("form[action*=reference] textarea").fill("((English,German)")
    page.locator("form[action*=reference] button").click()
    expect(page.locator("#toast")).to_contain_text("Not saved.")
    expect(page.locator("form[action*=reference] textarea")).to_have_value("((English,German)")

    page.goto(judged.url("profile", judged.dataset.languages.first().pk))
    for place, sounds in enumerate(("p", "q")):
        page.locator("[name=grapheme]").nth(place).fill("zz")
        page.locator("[name=sounds]").nth(place).fill(sounds)
    page.get_by_role("button", name="Save and segment").click()
    expect(page.locator(".notice.error:visible").first).to_contain_text("zz")
    expect(page.locator("[name=sounds]").nth(1)).to_have_value("q")


def test_a_form_that_has_lost_its_token_says_so_and_goes_through_next_time(page, judged):
    page.goto(judged.url("exports"))
    page.get_by_label("Name of the snapshot").fill("First")
    page.context.clear_cookies(name=settings.CSRF_COOKIE_NAME)
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("Send it once more.")
    page.keyboard.press("Enter")
    expect(page.get_by_role("rowheader", name="First")).to_be_visible()


def test_a_page_that_was_left_open_does_not_write_as_the_next_person(open_page, judged):
    page, student = open_page(judged.user), site.add_member(judged, "student", Role.ANNOTATOR)
    press(show(page, judged), "@", *"Mine")
    page.context.add_cookies(open_page(student.user).context.cookies())
    page.keyboard.press("Control+Enter")
    expect(page.locator("#toast")).to_contain_text("Not saved. This browser is now logged in as student.")
    assert not Comment.objects.exists()
