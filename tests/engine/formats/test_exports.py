import io
from dataclasses import replace

import openpyxl
import pytest

from engine.formats import FORMATS, Options, read, read_bytes, to_bytes, write
from engine.wordlist import CognateSet, Judgment
from tests.engine.formats.samples import (
    assert_valid_cldf,
    cldf_files,
    essence,
    partition,
    random_wordlist,
    read_text,
    tsv,
    zipped,
)


@pytest.mark.parametrize(("format_name", "seeds"), [("tsv", 100), ("csv", 20), ("cldf", 60), ("xlsx", 5)])
def test_every_export_imports_again_to_the_same_dataset(format_name, seeds):
    for seed in range(seeds):
        wordlist = random_wordlist(seed)
        assert essence(read_bytes(to_bytes(wordlist, format_name), "x").wordlist) == essence(wordlist), seed


@pytest.mark.parametrize("seed", range(4))
def test_cldf_made_from_a_table_is_valid(seed, tmp_path):
    wordlist = read_bytes(to_bytes(random_wordlist(seed), "tsv"), "x").wordlist
    wordlist.forms[0].extra = {"Gloss (French)": "feu", "Loan": "perhaps"}
    wordlist.forms[1].sources = ("Field notes, 1999: 23",)
    assert_valid_cldf(to_bytes(wordlist, "cldf"), tmp_path)


@pytest.mark.parametrize("format_name", FORMATS)
def test_the_same_wordlist_gives_the_same_bytes(format_name):
    assert to_bytes(random_wordlist(1), format_name) == to_bytes(random_wordlist(1), format_name)


def test_lingpy_loads_the_tsv(tmp_path):
    lingpy = pytest.importorskip("lingpy")
    wordlist = read_bytes(zipped(cldf_files()), "x").wordlist
    wordlist.forms[0].extra["Gloss"] = "not the concept"
    write(wordlist, tmp_path / "list.tsv")
    loaded = lingpy.Wordlist(str(tmp_path / "list.tsv"))
    assert (loaded.cols, loaded.rows) == (["Coast", "Island", "Upland"], ["fire", "net"])
    assert [loaded[row, "cogid"] for row in range(1, 6)] == [1, 1, 1, 2, -2]
    assert loaded[1, "form_id"] == "up1"


def test_a_workbook_holds_no_formula():
    wordlist = read_text("Language,Concept,Form,=Extra\n=A1,#N/A,=ka,=SUM(A1)\n").wordlist
    sheet = openpyxl.load_workbook(io.BytesIO(to_bytes(wordlist, "xlsx"))).active
    assert {cell.data_type for row in sheet.iter_rows() for cell in row} == {"s"}
    assert sheet["D2"].value == "=ka"


def test_a_workbook_keeps_markup_spaces_and_line_breaks_as_text():
    wordlist = read_text("Language,Concept,Form\nUp,fire,api\n").wordlist
    wordlist.forms[0].note = " </t><f>1 & 2\r\n"
    sheet = openpyxl.load_workbook(io.BytesIO(to_bytes(wordlist, "xlsx"))).active
    assert [cell.value for cell in sheet[2]][-1] == wordlist.forms[0].note


def test_the_etymological_list_shows_each_set_once_and_keeps_text_as_text():
    wordlist = read_text("Language,Concept,Form,COGID\nUp,arm,lima,14\nUp,hand,<b>,14\nUp,hand,tani,\n").wordlist
    wordlist.sets = [CognateSet("14", "*lima", "<script>")]
    page = to_bytes(wordlist, "html").decode()
    assert page.count("*lima") == 1
    assert "See also 1 (‘arm’)" in page
    assert "Not yet judged: Up <i>tani</i>" in page
    assert "<script>" not in page
    assert "<b>" not in page


@pytest.fixture
def filled(tmp_path):
    """A table after detection: two words proposed for a judged set and a new one."""
    rows = ["7|Up|fire|api|a p i|-40|x", "3|Coast|fire|afi|a f i||", "9|Isle|fire|ko|k o|0|", "8|Isle|net|||0|asked"]
    reading = read_text(tsv("id|Taxon|Gloss|IPA|Tokens|Cognate_Class|Mine", *rows))
    proposals = [Judgment("3", "40", method="cognateweb sca"), Judgment("9", "new", method="cognateweb sca")]
    write(replace(reading.wordlist, proposals=proposals), tmp_path / "out.tsv", like=reading)
    return tmp_path / "out.tsv"


def test_a_filled_table_keeps_the_inputs_rows_and_labels(filled):
    assert filled.read_text() == tsv(
        "ID|Taxon|Gloss|IPA|Tokens|COGID|Mine|PROPOSED",
        "7|Up|fire|api|a p i|-40|x|",
        "3|Coast|fire|afi|a f i|40||cognateweb sca: 40",
        "9|Isle|fire|ko|k o|41||cognateweb sca: 41",
        "8|Isle|net|||0|asked|",
    )


def test_proposals_become_judgments_only_when_a_person_changes_or_accepts_them(filled):
    assert partition(read(filled).wordlist) == [["api"]]
    assert partition(read(filled, Options(accept_proposals=True)).wordlist) == [["afi", "api"], ["ko"]]
    filled.write_text(filled.read_text().replace("k o\t41", "k o\t40"))
    assert partition(read(filled).wordlist) == [["api", "ko"]]
