"""Upload a published dataset, detect with a real worker, correct a concept, reload, export."""

import subprocess
import sys
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from annotation.wordlists.models import Form
from engine.formats import read
from tests.browser.typist import press, settle
from tests.needs import shared

SLOW = {"timeout": 240_000}


@pytest.mark.parametrize("name", ["savelyevturkic", pytest.param("iecor", marks=pytest.mark.sweep)])
def test_a_correction_comes_out_in_a_valid_export(page, worker, tmp_path, name):
    upload = shared(f"cldf/{name}.zip")
    page.goto("/")
    page.locator("[type=file]").set_input_files(upload)
    page.get_by_role("button", name="Import").click(**SLOW)
    expect(page.get_by_text("Sets proposed by")).to_be_visible(**SLOW)

    page.locator(".concept-map a").first.click()
    settle(page)
    expect(page.locator(".cursor .odds")).to_contain_text("%")
    moved = page.locator(".cursor").get_attribute("data-row")
    partner = page.locator("[data-letter=B] .word").first.get_attribute("data-row")
    press(page, "b")
    page.reload()
    expect(page.locator(f"[data-letter=B] [data-row='{moved}']")).to_have_count(1)

    page.get_by_role("link", name="Data", exact=True).click()
    with page.expect_download(**SLOW) as download:
        page.get_by_role("button", name="CLDF").click()
    download.value.save_as(tmp_path / "export.zip")
    with ZipFile(tmp_path / "export.zip") as archive:
        archive.extractall(tmp_path / "export")
    (metadata,) = (tmp_path / "export").rglob("*metadata.json")
    validation = subprocess.run([sys.executable, "-m", "pycldf", "validate", metadata], capture_output=True, text=True)
    assert validation.returncode == 0, validation.stdout + validation.stderr

    moved, partner = (Form.objects.get(pk=pk).identifier for pk in (moved, partner))
    before, after = (read(path).wordlist.word_sets() for path in (upload, tmp_path / "export.zip"))
    assert before[moved] != before[partner]
    assert after == before | {moved: before[partner]}
