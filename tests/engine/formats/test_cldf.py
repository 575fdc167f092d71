import io
import zipfile
from dataclasses import replace

import orjson
import pytest

from engine.errors import InputError
from engine.formats import Options, limits, read, read_bytes, to_bytes
from engine.wordlist import CognateSet, Concept, Form, Judgment, Language
from tests.engine.formats.samples import (
    assert_valid_cldf,
    cldf_files,
    essence,
    partition,
    rows_in,
    tables_in,
    words,
    zipped,
)
from tests.needs import shared

SETS = [["afi", "ai", "api"], ["dala", "dara"]]


def read_files(files, **options):
    return read_bytes(zipped(files), "data.zip", Options(**options))


def stored(wordlist):
    """As it comes back from a database."""
    return replace(wordlist, origin=orjson.loads(orjson.dumps(wordlist.origin, option=orjson.OPT_SORT_KEYS)))


def test_only_peoples_rows_are_judgments():
    reading = read_files(cldf_files())
    wordlist = reading.wordlist
    assert partition(wordlist) == SETS
    assert [each.form for each in wordlist.judgments if each.doubt] == ["is1"]
    assert [form.id for form in wordlist.forms if form.loan] == ["is2"]
    assert wordlist.forms[2].segments == ("a", "i")
    assert [name for name in ("lexstat", "row 5", "row 8") if name not in " ".join(reading.warnings)] == []


def test_every_cell_comes_back():
    data = zipped(cldf_files())
    assert tables_in(to_bytes(stored(read_bytes(data, "x").wordlist), "cldf")) == tables_in(data)


@pytest.mark.parametrize("name", ["carvalhopurus", "uralex"])
def test_every_cell_of_a_published_dataset_comes_back(name):
    path = shared(f"cldf/{name}.zip")
    assert tables_in(to_bytes(stored(read(path).wordlist), "cldf")) == tables_in(path.read_bytes())


def test_an_edited_dataset_is_valid_and_holds_nothing_stale(tmp_path):
    wordlist = stored(read_files(cldf_files()).wordlist)
    wordlist.forms = [form for form in wordlist.forms if form.id != "co2"]
    wordlist.forms[0] = replace(wordlist.forms[0], text="apu", segments=("a", "p", "u"))
    wordlist.forms[3].loan = False
    wordlist.languages.append(Language("Río Alto", "Río Alto", "not a code"))
    wordlist.concepts.append(Concept("sun", "sun", "1343"))
    wordlist.forms.append(Form("new 1", "Río Alto", "sun", "ra", ("r", "a"), sources=("Other2020[3]",)))
    wordlist.sets.append(CognateSet("s9", proto_form="*ra"))
    wordlist.judgments = [
        replace(wordlist.judgments[0], alignment=()),
        Judgment("is1", "f", alignment=("a", "-", "i")),
        Judgment("is2", "s9", span=(2, 3)),
        Judgment("new 1", "s9", doubt=True),
    ]
    wordlist.proposals = [Judgment("co1", "p1", method="sca")]
    data = to_bytes(wordlist, "cldf")
    assert_valid_cldf(data, tmp_path)
    assert essence(read_bytes(data, "x").wordlist) == essence(wordlist)
    cognacy = {row["ID"]: row["Cognacy"] for row in rows_in(data, "forms.csv")}
    assert cognacy == {"up1": "f (sure)", "co1": "", "is1": "f", "up2": "", "is2": "s9", "new 1": "s9"}
    cognates = {row["ID"]: row for row in rows_in(data, "cognates.csv")}
    assert {"m1", "m2"} < cognates.keys()
    assert "e2" not in cognates
    assert cognates["a"]["Form"] == "apu"
    assert rows_in(data, "borrowings.csv") == [{"ID": "b1", "Target_Form_ID": "is2", "Source_Form_ID": ""}]


def test_rows_about_a_removed_language_go_with_it(tmp_path):
    wordlist = read_files(cldf_files()).wordlist
    wordlist.languages = [language for language in wordlist.languages if language.id == "co"]
    wordlist.forms = [form for form in wordlist.forms if form.language == "co"]
    wordlist.judgments = [each for each in wordlist.judgments if each.form.startswith("co")]
    data = to_bytes(wordlist, "cldf")
    assert_valid_cldf(data, tmp_path)
    assert [len(rows_in(data, name)) for name in ("forms.csv", "cognates.csv", "borrowings.csv")] == [2, 2, 0]


def test_a_release_zip_with_zipped_tables_and_its_own_dialect():
    files = cldf_files()
    files["cldf-metadata.json"]["tables"][2]["dialect"] = {"delimiter": ";", "quoteChar": "'", "skipRows": 1}
    files["cldf-metadata.json"]["tables"][3]["tableSchema"]["columns"][3]["null"] = "n"
    files["parameters.csv"] = "draft\nID;Name\n1;'fire; flame'\n2;net\n"
    files["forms.csv.zip"] = zipped({"forms.csv": files.pop("forms.csv")})
    litter = {"top/raw/forms.csv": "stale", "__MACOSX/top/cldf/._cldf-metadata.json": "cldf.clld.org"}
    wordlist = read_files({f"top/cldf/{name}": content for name, content in files.items()} | litter).wordlist
    assert words(wordlist)[0] == ("Upland", "fire; flame", "api")
    assert partition(wordlist) == SETS[:1]


def test_a_folder_and_a_lone_form_table_are_datasets(tmp_path):
    zipfile.ZipFile(io.BytesIO(zipped(cldf_files()))).extractall(tmp_path)
    assert partition(read(tmp_path).wordlist) == SETS
    lone = read(tmp_path / "forms.csv").wordlist
    assert words(lone)[0] == ("up", "1", "api")
    assert_valid_cldf(to_bytes(lone, "cldf"), tmp_path / "out")


def test_a_cognate_table_with_only_a_header_leaves_the_words_unjudged():
    files = cldf_files()
    files["cognates.csv"] = files["cognates.csv"].splitlines()[0]
    files["forms.csv"] = "ID,Language_ID,Parameter_ID,Form\nup1,up,1,api\nup2,up,,dala\n"
    reading = read_files(files)
    assert (len(reading.wordlist.forms), reading.wordlist.judgments) == (1, [])
    assert "a concept were kept for export only: row 3" in " ".join(reading.warnings)


@pytest.mark.parametrize(("slices", "spans"), [(("1", "2"), [(0, 1), (3, 4)]), (("1:2", "4:5"), [(0, 1), (3, 4)])])
def test_slices_count_segments_or_morphemes(slices, spans):
    files = {
        "forms.csv": "ID,Language_ID,Parameter_ID,Form,Segments\n1,up,tear,masu,m a + s u\n",
        "cognates.csv": "ID,Form_ID,Cognateset_ID,Segment_Slice\n1,1,eye,{}\n2,1,water,{}\n".format(*slices),
    }
    wordlist = read_files(files).wordlist
    assert [each.span for each in wordlist.judgments] == spans
    assert tuple(row["Segment_Slice"] for row in rows_in(to_bytes(wordlist, "cldf"), "cognates.csv")) == slices
    wordlist.judgments[0].span = (0,)
    assert read_bytes(to_bytes(wordlist, "cldf"), "x").wordlist.judgments == wordlist.judgments


@pytest.mark.parametrize("target", ["../secret.csv", "%2e%2e/secret.csv", "..\\secret.csv", "{path}", "{uri}"])
@pytest.mark.parametrize("key", ["url", "tableSchema", "dialect", "@base", "dc:source", "resource"])
def test_a_reference_that_leaves_the_upload_is_refused(key, target, tmp_path):
    secret = tmp_path / "secret.csv"
    secret.write_text("ID\n1\n")
    target = target.format(path=secret, uri=secret.as_uri())
    files = cldf_files()
    metadata = files["cldf-metadata.json"]
    if key == "@base":
        metadata["@context"] = [metadata["@context"], {key: target}]
    elif key == "resource":
        metadata["tables"][0]["tableSchema"]["foreignKeys"][0]["reference"][key] = target
    else:
        (metadata if key == "dc:source" else metadata["tables"][1])[key] = target
    with pytest.raises(InputError, match="outside the upload"):
        read_files(files | {"secret.csv": "ID\n1\n"})


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"cognates.csv": None}, "cognates.csv, which is missing"),
        ({"cldf-metadata.json": '{"dc:conformsTo": "http://cldf.clld.org/x#StructureDataset"}'}, "not a wordlist"),
        ({"cldf-metadata.json": '{"dc:conformsTo": "http://cldf.clld.org/'}, "not valid JSON"),
        ({"languages.csv": "ID,Name\nup,A\nup,B\n"}, "Rows 2 and 3 of languages.csv have the same ID"),
        ({"languages.csv": "ID,Name\nup,A,B\n"}, "languages.csv: Row 2 has more cells"),
    ],
)
def test_a_broken_dataset_is_refused_with_its_cause(change, cause):
    with pytest.raises(InputError, match=cause):
        read_files({name: content for name, content in (cldf_files() | change).items() if content})


@pytest.mark.parametrize("is_nested", [False, True])
def test_an_archive_that_unpacks_past_the_limit_is_refused(is_nested, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 100_000)
    filler = {"forms.csv": "0" * 100_001}
    with pytest.raises(InputError, match="unpacked archive is too large"):
        read_files({"forms.csv.zip": zipped(filler)} if is_nested else filler)
