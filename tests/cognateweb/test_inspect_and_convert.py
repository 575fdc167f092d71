import json
import shutil

import pytest

from cognateweb.cli import main


@pytest.fixture
def sheet(tmp_path):
    path = tmp_path / "list.csv"
    path.write_text("Concept,Up,Up cognate,Coast,Coast cognate\nfire,api,1,a§i,-1\nnet,dala,1,kupe,2\n", "utf-8")
    return path


def test_inspect_says_what_a_file_holds_and_what_is_wrong(sheet, capsys):
    assert main(["inspect", str(sheet)]) == 0
    said = capsys.readouterr().out
    assert [part for part in ("4 words", "a concept a row", "section sign", "restarting") if part not in said] == []


def test_a_missing_file_is_named_in_plain_words(tmp_path, capsys):
    assert main(["inspect", str(tmp_path / "words.tsv")]) == 1
    assert capsys.readouterr().err == f"cognateweb: {tmp_path / 'words.tsv'}: No such file or directory.\n"


def test_inspect_gives_the_same_forms_after_convert(sheet, tmp_path, capsys):
    assert main(["convert", str(sheet), str(tmp_path / "out.zip")]) == 0
    capsys.readouterr()
    assert main(["inspect", str(tmp_path / "out.zip"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["forms"][1] == {
        "id": "2",
        "language": "Coast",
        "concept": "fire",
        "form": "a§i",
        "segments": ["a", "§", "i"],
        "sets": ["fire-1"],
        "loan": True,
        "doubt": False,
    }


@pytest.mark.parametrize(("target", "cause"), [("list.csv", "named twice"), ("out.doc", "no format ends in .doc")])
def test_convert_refuses_a_target_that_it_should_not_write(sheet, target, cause, capsys):
    before = sheet.read_bytes()
    assert main(["convert", str(sheet), str(sheet.with_name(target))]) == 1
    assert cause in capsys.readouterr().err
    assert [path.read_bytes() for path in sheet.parent.iterdir()] == [before]


@pytest.mark.parametrize("source", ["cldf", "cldf/*metadata.json"])
def test_convert_overwrites_no_table_of_the_dataset_that_it_reads(sheet, tmp_path, source):
    assert main(["convert", str(sheet), str(tmp_path / "out.zip")]) == 0
    shutil.unpack_archive(tmp_path / "out.zip", tmp_path / "cldf")
    table = tmp_path / "cldf" / "forms.csv"
    before = table.read_bytes()
    assert main(["convert", str(next(tmp_path.glob(source))), str(table)]) == 1
    assert table.read_bytes() == before
