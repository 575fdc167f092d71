"""Walks over all pages: on a phone, and with the back button."""

import pytest
from playwright.sync_api import expect

from annotation.wordlists import words
from tests import site
from tests.browser.walks import furnished_pages
from tests.needs import program

WIDEST = """() => document.documentElement.scrollWidth <= innerWidth ? null : [...document.querySelectorAll("body *")]
  .findLast((one) => one.getBoundingClientRect().right >= document.documentElement.scrollWidth - 1)
  ?.outerHTML.slice(0, 120) ?? "?" """


@pytest.fixture(scope="module")
def browser(browser):
    """With the back/forward cache, which people have and Playwright switches off."""
    options = {"ignore_default_args": ["--disable-back-forward-cache"]}
    with browser.browser_type.launch(
        executable_path=program("chromium", "chromium-browser", "google-chrome"), **options
    ) as own:
        yield own


def go_back(page):
    page.evaluate("history.back()")  # Playwright's own waits for a load, which a cached page does not have


def test_no_page_scrolls_sideways_on_a_phone(page, user):
    page.set_viewport_size({"width": 390, "height": 800})
    too_wide = {}
    for path in furnished_pages(user, "A_long_name_without_any_space_to_break_at")[1]:
        page.goto(path)
        if widest := page.evaluate(WIDEST):
            too_wide[path] = widest
    assert not too_wide, "\n".join(f"{path} {widest}" for path, widest in too_wide.items())


@pytest.mark.sweep
def test_back_shows_every_page_as_it_is_now(page, user):
    for number, path in enumerate(furnished_pages(user)[1]):
        if path.startswith("/api/"):
            continue
        page.goto(path)
        page.goto("/healthz")
        user.username = f"renamed-{number}"
        user.save()
        go_back(page)
        expect(page.locator(".site-header"), path).to_contain_text(user.username)


def test_back_shows_neither_a_mended_slip_nor_a_missing_preview(page, judged):
    word = judged.dataset.forms.first()
    twin = words.add_form(judged, word.language_id, word.concept_id, word.text)
    page.goto(judged.url("checks", check="twice"))
    expect(page.locator(".word-link")).to_have_count(2)
    page.get_by_role("link", name="Overview").click()
    expect(page.locator("h1")).to_have_text("Small")
    words.remove_form(judged, twin.pk, None)
    go_back(page)
    expect(page.locator("h1")).to_have_text("Words entered twice")
    expect(page.locator(".word-link")).to_have_count(0)

    page.goto("/")
    page.locator("input[type=file]").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": b"Concept,Up,Down\nfire,pa,ba\n"}
    )
    page.get_by_role("button", name="Import").click()
    page.wait_for_url("**/jobs/*/")
    site.finish_jobs()
    expect(page.locator("h1")).to_have_text("a")
    go_back(page)
    expect(page.get_by_text("has been imported")).to_be_visible()
