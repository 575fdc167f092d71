"""Editing and exploring in Chromium."""

import re

from playwright.sync_api import expect

from annotation.wordlists import words
from annotation.wordlists.ordering import language_order


def test_a_word_is_corrected_in_place_refused_in_its_dialog_and_undone(page, judged):
    german, form = judged.dataset.languages.get(name="German"), judged.dataset.forms.get(text="hʊnt")
    page.goto(judged.url("language", german.pk))
    page.get_by_role("button", name="Edit hʊnt").press("Enter")
    page.get_by_label("Form", exact=True).fill("<b>hund")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Edit <b>hund")).to_be_focused()
    page.get_by_role("button", name="Undo").click()

    page.get_by_role("button", name="Edit hʊnt").click()
    page.get_by_label("Note").fill("mine")
    words.correct_form(judged, form.pk, None, note="someone else’s")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#dialog .notice")).to_contain_text("“Note on the word” is now “someone else’s”")
    expect(page.get_by_label("Note")).to_have_value("mine")

    page.context.clear_cookies(name="cognateweb_session")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#dialog .notice")).to_contain_text("logged out")


def test_languages_are_ordered_and_grouped_by_keyboard(page, judged):
    page.goto(judged.url("languages"))
    page.get_by_role("button", name="Move Italian").press("Space")
    page.get_by_role("button", name="Move Spanish").focus()
    for key in ("Space", "Home", "ArrowDown", "Tab", "Tab", "Tab"):
        page.keyboard.press(key)
    page.keyboard.type("Romance")
    page.keyboard.press("Enter")
    expect(page.locator(".done")).to_contain_text("Ordered and grouped the languages")
    assert list(language_order(judged.dataset).values())[:4] == [
        ("English", ""),
        ("Italian", "Romance"),
        ("Spanish", "Romance"),
        ("German", ""),
    ]


def test_the_heat_map_leads_to_a_correspondence_and_that_to_its_word(page, judged):
    page.goto(judged.url("shared-cognates"))
    page.locator("#heat-map").press("ArrowRight")
    expect(page.locator("#pair")).to_have_text("English and Dutch80%: 4 of 5 concepts")
    page.keyboard.press("Enter")
    page.locator(".match[href*='a=h&b=h']").click()
    expect(page.locator("#examples h2")).to_contain_text("English h ~ Dutch h")
    page.get_by_role("link", name="hɑnt").click()
    expect(page.locator(".word.cursor")).to_contain_text("Dutch")


def test_a_search_follows_the_typing_and_a_removed_word_is_restored_from_the_history(page, judged):
    page.goto(judged.url("words"))
    page.keyboard.type("KAN")
    expect(page.locator("#results tbody tr")).to_have_count(1)
    expect(page).to_have_url(re.compile("q=KAN"))
    page.get_by_role("button", name="Edit kane").click()
    page.get_by_role("button", name="Remove the word").click()
    expect(page.get_by_role("heading", name="No word has that spelling")).to_be_visible()

    page.get_by_role("link", name="History").click()
    page.get_by_role("button", name="Restore to here").click()
    expect(page.locator("#dialog")).to_contain_text("Word added")
    page.get_by_role("button", name="Restore", exact=True).click()
    expect(page.locator(".timeline")).to_contain_text("Restored the dataset as it was uploaded")
    assert judged.dataset.forms.filter(text="kane").exists()
