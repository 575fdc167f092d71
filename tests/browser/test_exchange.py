from pathlib import Path

import pytest
from playwright.sync_api import expect

from annotation.jobs.models import Job
from annotation.wordlists.models import Dataset
from engine.formats import read
from tests.annotation.exchange.files import imported
from tests.engine.formats.samples import partition, words

pytestmark = pytest.mark.django_db(transaction=True)


def choose_file(page, text):
    page.locator("[type=file]").set_input_files({"name": "list.csv", "mimeType": "text/csv", "buffer": text.encode()})


def figure(page, name):
    return page.locator(".figures > div", has=page.get_by_text(name, exact=True)).locator("dd")


def test_a_sheet_is_corrected_in_the_preview_imported_added_to_and_exported(page, worker):
    page.goto("/")
    choose_file(page, "Sprache,Gloss,Wort,Sippe\nUp,fire,api,1\nCoast,fire,afi,1\nUp,net,dala,1\nCoast,net,kupe,2\n")
    expect(page.get_by_role("alert")).to_be_visible()
    expect(page.get_by_role("button", name="Import")).to_be_disabled()
    page.get_by_label("Layout").select_option("long")
    expect(page.get_by_role("alert")).to_contain_text("no language column")
    page.get_by_label("What Sprache holds").select_option("language")
    expect(page.get_by_role("alert")).to_contain_text("no form column")
    page.get_by_label("What Wort holds").select_option("form")
    expect(figure(page, "words")).to_have_text("4")
    page.get_by_label("What Sippe holds").select_option("set")
    expect(figure(page, "cognate sets")).to_have_text("3")
    page.get_by_label("A set’s label holds").select_option(label="across the whole file")
    expect(figure(page, "cognate sets")).to_have_text("2")
    page.get_by_label("Name of the dataset").fill("Valley")
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("heading", name="Valley")).to_be_visible()
    assert Job.objects.filter(kind="detect", dataset=Dataset.objects.get()).exists()

    page.get_by_role("link", name="Data", exact=True).click()
    page.get_by_label("Name of the snapshot").fill("Before")
    page.get_by_role("button", name="Take a snapshot").click()
    expect(page.get_by_role("rowheader", name="Before")).to_be_visible()
    page.get_by_role("link", name="Add from a file").click()
    choose_file(page, "Concept,Up,Isle\nfire,apːi,ai\n")
    expect(figure(page, "corrected")).to_have_text("1")
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_text("Imported list.csv (1 new word, 1 corrected)")).to_be_visible(timeout=120_000)

    page.get_by_role("link", name="Export", exact=True).click()
    assert words(download(page))[-1] == ("Isle", "fire", "ai")
    page.get_by_label("State").select_option(label="Snapshot: Before")
    assert partition(download(page)) == [["afi", "api", "dala"], ["kupe"]]


def download(page):
    with page.expect_download() as started:
        page.get_by_role("button", name="CLDF").click()
    return read(Path(started.value.path())).wordlist


def test_an_unknown_sound_is_put_right_by_a_profile_with_a_live_preview(page, user):
    scope = imported(user, "Language,Concept,Form\nUp,fire,sha§\nUp,net,dala\n")
    page.goto(scope.url("unknown-sounds"))
    expect(page.get_by_text("U+00A7 section sign")).to_be_visible()
    page.get_by_role("link", name="Up", exact=True).click()
    page.get_by_label("Sounds of §").fill("ʔ")
    expect(page.get_by_text("1 of 2 words would change")).to_be_visible()
    page.get_by_label("Grapheme").last.fill("al")
    page.locator("[name=sounds]").nth(-2).fill("o")
    expect(page.get_by_text("2 of 2 words would change")).to_be_visible()
    page.get_by_role("button", name="Save and segment").click()
    expect(page.get_by_text("2 words segmented anew")).to_be_visible()
    assert sorted(scope.dataset.forms.values_list("segments", flat=True)) == ["d o a", "s h a ʔ"]
