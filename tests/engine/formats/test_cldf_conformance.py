"""What CLDF and CSVW allow, and the usual dataset does not use. pycldf says what is valid."""

import io
import zipfile

import pycldf
import pytest

from engine.formats import read, read_bytes, to_bytes
from engine.wordlist import CognateSet, Form, Judgment, Language
from tests.engine.formats.samples import TERMS, assert_valid_cldf, described_table, essence, words, zipped

ID, LANGUAGE = ("ID", "id", {}), ("Language_ID", "languageReference", {})
WORD = [("Parameter_ID", "parameterReference", {}), ("Form", "form", {})]
JUDGMENT = [ID, ("Form_ID", "formReference", {}), ("Cognateset_ID", "cognatesetReference", {})]
FORMS = "ID,Language_ID,Parameter_ID,Form\n1,up,fire,api\n"


def dataset(*tables, columns=(ID, LANGUAGE, *WORD), forms=FORMS, **properties):
    """Each table is its file name, component, columns and text."""
    tables = [("forms.csv", "FormTable", columns, forms), *tables]
    metadata = {"@context": "http://www.w3.org/ns/csvw", "dc:conformsTo": TERMS + "Wordlist", **properties}
    metadata["tables"] = [described_table(*table[:3]) for table in tables]
    return {"cldf-metadata.json": metadata} | {url: text for url, _, _, text in tables}


def wordlist_of(files):
    return read_bytes(zipped(files), "data.zip").wordlist


def exported(wordlist, folder):
    """As pycldf reads it, once it is known to be valid and to import to the same dataset."""
    data = to_bytes(wordlist, "cldf")
    assert_valid_cldf(data, folder)
    assert essence(read_bytes(data, "x").wordlist) == essence(wordlist)
    return pycldf.Dataset.from_metadata(folder / "cldf-metadata.json")


def test_virtual_columns_give_the_language_and_its_glottocode(tmp_path):
    language = ("Language_ID", "languageReference", {"virtual": True, "valueUrl": "abcd1234"})
    glottocode = ("Glottocode", "glottocode", {"virtual": True, "valueUrl": "{ID}"})
    languages = ("languages.csv", "LanguageTable", [ID, glottocode], "ID\nabcd1234\n")
    wordlist = wordlist_of(dataset(languages, columns=[ID, *WORD, language], forms="ID,Parameter_ID,Form\n1,fire,api"))
    assert words(wordlist) == [("abcd1234", "fire", "api")]
    assert wordlist.languages[0].glottocode == "abcd1234"
    exported(wordlist, tmp_path)


def test_a_default_comes_before_null():
    language = ("Language_ID", "languageReference", {"default": "up", "null": ["", "?"]})
    wordlist = wordlist_of(dataset(columns=[ID, language, *WORD], forms=FORMS.replace("up", "")))
    assert words(wordlist) == [("up", "fire", "api")]


def test_a_backslash_is_a_letter_where_nothing_is_quoted():
    files = dataset(forms=FORMS.replace("api", r"ar\i"), dialect={"quoteChar": None, "doubleQuote": False})
    assert wordlist_of(files).forms[0].text == r"ar\i"


def test_new_rows_are_valid_where_an_empty_cell_is_not_null(tmp_path):
    languages = ("languages.csv", "LanguageTable", [ID, ("Glottocode", "glottocode", {})], "ID,Glottocode\nup,?\n")
    columns = [ID, LANGUAGE, *WORD, ("Loan", "", {"datatype": "boolean"}), ("Rank", "", {"datatype": "integer"})]
    forms = "ID,Language_ID,Parameter_ID,Form,Loan,Rank\n1,up,fire,api,?,?\n"
    wordlist = wordlist_of(dataset(languages, columns=columns, forms=forms, null="?"))
    wordlist.languages.append(Language("co", "co"))
    wordlist.forms.append(Form("2", "co", "fire", "afi", ("a", "f", "i")))
    assert [row["Rank"] for row in exported(wordlist, tmp_path)["FormTable"]] == [None, None]


def test_a_new_word_that_is_spelled_like_null_stays_a_word(tmp_path):
    wordlist = wordlist_of(dataset(forms=FORMS + "2,up,net,nan\n", null="nan"))
    wordlist.forms.append(Form("3", "up", "fire", "nan", ("n", "a", "n")))
    assert [row["Form"] for row in exported(wordlist, tmp_path)["FormTable"]] == ["api", None, "nan"]


def test_a_new_judgment_does_not_take_the_columns_defaults(tmp_path):
    columns = [*JUDGMENT, ("Doubt", "", {"default": "true"}), ("Cognate_Detection_Method", "", {"default": "lexstat"})]
    text = "ID,Form_ID,Cognateset_ID,Doubt,Cognate_Detection_Method\nm,1,auto,,\n"
    wordlist = wordlist_of(dataset(("cognates.csv", "CognateTable", columns, text)))
    wordlist.sets, wordlist.judgments = [CognateSet("f")], [Judgment("1", "f")]
    rows = exported(wordlist, tmp_path)["CognateTable"]
    assert [(row["Doubt"], row["Cognate_Detection_Method"]) for row in rows] == [("true", "lexstat"), (None, None)]


def test_a_new_table_can_refer_to_integer_ids(tmp_path):
    wordlist = wordlist_of(dataset(columns=[("ID", "id", {"datatype": "integer"}), LANGUAGE, *WORD]))
    wordlist.sets, wordlist.judgments = [CognateSet("f")], [Judgment("1", "f")]
    exported(wordlist, tmp_path)


@pytest.mark.parametrize(("span", "sounds"), [((3, 4), ["s", "u"]), ((3,), ["s"])])
def test_slices_count_morphemes_where_those_are_the_items_of_segments(span, sounds, tmp_path):
    sliced = [*JUDGMENT, ("Segment_Slice", "segmentSlice", {"separator": " "})]
    cognates = ("cognates.csv", "CognateTable", sliced, "ID,Form_ID,Cognateset_ID,Segment_Slice\n1,1,water,2\n")
    columns = [ID, LANGUAGE, *WORD, ("Segments", "segments", {"separator": "+"})]
    forms = "ID,Language_ID,Parameter_ID,Form,Segments\n1,up,tear,masu,m a+s u\n"
    wordlist = wordlist_of(dataset(cognates, columns=columns, forms=forms))
    assert (wordlist.forms[0].segments, wordlist.judgments[0].span) == (("m", "a", "+", "s", "u"), (3, 4))
    wordlist.judgments[0].span = span
    result = exported(wordlist, tmp_path)
    assert [result.get_subsequence(row) for row in result["CognateTable"]] == [sounds]


@pytest.mark.parametrize(("source", "cited"), [(None, "Field2001"), ("", "Field2001"), ("sources.bib", "field2001")])
def test_citations_keep_their_bibliography(source, cited, tmp_path):
    columns = [ID, LANGUAGE, *WORD, ("Source", "source", {"separator": ";"})]
    forms = f"ID,Language_ID,Parameter_ID,Form,Source\n1,up,fire,api,{cited}[4]\n"
    files = dataset(columns=columns, forms=forms, **{"dc:source": source})
    result = exported(wordlist_of(files | {"sources.bib": "@book{Field2001,\n title = {Notes}\n}\n"}), tmp_path)
    assert result["FormTable", "source"].name == "Source"
    assert [entry["title"] for entry in result.sources] == ["Notes"]


@pytest.mark.parametrize("url", ["file:///audio/a%20(1).txt", "./audio/a%20(1).txt"])
def test_local_media_files_come_back(url, tmp_path):
    columns = [ID, ("Media_Type", "mediaType", {}), ("Download_URL", "downloadUrl", {})]
    media = ("media.csv", "MediaTable", columns, f"ID,Media_Type,Download_URL\n1,text/plain,{url}\n")
    exported(wordlist_of(dataset(media) | {"audio/a (1).txt": "api"}), tmp_path)
    assert (tmp_path / "audio" / "a (1).txt").read_text() == "api"


def test_the_base_of_the_context_is_the_tables_folder(tmp_path):
    files = dataset(**{"@context": ["http://www.w3.org/ns/csvw", {"@base": "tables/"}]})
    files["tables/forms.csv"] = files.pop("forms.csv")
    exported(wordlist_of(files), tmp_path)


@pytest.mark.parametrize("has_metadata", [True, False])
def test_a_folder_is_read_as_its_zip_is(has_metadata, tmp_path):
    files = {"cldf/forms.csv.zip": zipped({"README.txt": "Notes", "forms.csv": FORMS})}
    if has_metadata:
        files["cldf/wordlist.json"] = dataset()["cldf-metadata.json"]
        files["cldf/Generic-metadata.json"] = {"dc:conformsTo": TERMS + "Generic", "tables": []}
    zipfile.ZipFile(io.BytesIO(zipped(files))).extractall(tmp_path / "valley.v1")
    in_folder = read(tmp_path / "valley.v1").wordlist
    assert words(in_folder) == words(wordlist_of(files)) == [("up", "fire", "api")]
    assert in_folder.name == "valley.v1"
