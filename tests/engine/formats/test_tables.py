import pandas as pd
import pytest

from engine.errors import InputError
from engine.formats import Options, read_bytes, survey
from engine.formats.frames import from_frame, to_frame
from tests.engine.formats.samples import partition, read_text, tsv, words, workbook

LONG = "Language,Concept,Form,Cognate\nUp,fire,api,1\nCoast,fire,afi,1\nUp,net,dala,1\nCoast,net,kupe,2\n"
WORDS = [("Up", "fire", "api"), ("Coast", "fire", "afi"), ("Up", "net", "dala"), ("Coast", "net", "kupe")]
SETS = [["afi", "api"], ["dala"], ["kupe"]]

SAME_LIST = {
    "plain": LONG.encode(),
    "semicolons, a mark and CRLF": LONG.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
    "Excel's Unicode text": LONG.replace(",", "\t").encode("utf-16"),
    "titles and empty rows": ("sep=,\nMy list,,,\n,,,\n" + LONG + ",,,\nTotal,,,4\n").encode(),
    "spaces and other headers": LONG.replace("Language,Concept,Form", " doculect , GLOSS, Word (IPA)").encode(),
    "all quoted": "".join('"' + line.replace(",", '"\t"') + '"\n' for line in LONG.splitlines()).encode(),
    "numbers as programs save them": LONG.replace("afi,1", "afi,1.0").replace("api,1", "api,１").encode(),
    "a mistyped concept": LONG.replace("Coast,fire", "Coast,Fire.").encode(),
    "wide": b"Concept,Up,Up cognate,Coast,Coast cognate,Remarks\nfire,api,A,afi,A,ok\nnet,dala,A,kupe,B,\n",
    "wide, numbered": b"No.,Gloss,Up,cog,Coast,cog\n1,fire,api,1,afi,1\n2,net,dala,1,kupe,2\n",
    "wide, two header rows": b",Up,,Coast,\nConcept,form,cognate,form,cognate\nfire,api,1,afi,1\nnet,dala,1,kupe,2\n",
    "workbook": workbook(["My list"], [], *(line.split(",") for line in LONG.splitlines())),
    "workbook with merged concepts": workbook(
        ["Concept", "Language", "Form", "Cognate"],
        ["fire", "Up", "api", 1],
        [None, "Coast", "afi", "1"],
        ["net", "Up", "dala", 1.0],
        [None, "Coast", "kupe", 2],
        prepare=lambda book: [book.active.merge_cells(cells) for cells in ("A2:A3", "A4:A5")],
    ),
    "workbook with a cover sheet": workbook(
        *(line.split(",") for line in LONG.splitlines()),
        prepare=lambda book: book.create_sheet("About", 0).append(["Collected in 2001"]),
    ),
}


@pytest.mark.parametrize("saved_as", SAME_LIST)
def test_a_list_reads_the_same_however_it_was_saved(saved_as):
    wordlist = read_bytes(SAME_LIST[saved_as], "list").wordlist
    assert words(wordlist) == WORDS
    assert partition(wordlist) == SETS


def test_languages_in_rows_may_have_concepts_that_sound_like_headers():
    wordlist = read_text("Language,Glottocode,fire,net,long,word,sun\nUp,abcd1234,api,dala,anu,kata,?\n").wordlist
    assert [concept for _, concept, _ in words(wordlist)] == ["fire", "net", "long", "word"]
    assert wordlist.languages[0].glottocode == "abcd1234"


def test_synonyms_are_split_but_not_at_a_space_or_inside_brackets():
    wordlist = read_text('Concept,Up,Up cognate,Coast\nsit,"a ba; ko / mi (old, rare)","1, 2, 1",-\n').wordlist
    assert partition(wordlist) == [["a ba", "mi (old, rare)"], ["ko"]]
    assert [form.segments for form in wordlist.forms] == [("a", "_", "b", "a"), ("k", "o"), ("m", "i")]


def test_words_that_look_like_missing_values_or_formulas_are_words():
    wordlist = read_text("Language,Concept,Form\nnan,NA,null\nnan,None,-ka\nnan,of,=ni\n").wordlist
    assert words(wordlist) == [("nan", "NA", "null"), ("nan", "None", "-ka"), ("nan", "of", "=ni")]


def test_text_is_composed_but_modifier_letters_survive():
    wordlist = read_text("Language,Concept,Form\nRi\u0301o,sun,kʷa\u0303\nRío,net,tʰa\n").wordlist
    assert words(wordlist) == [("Río", "sun", "kʷã"), ("Río", "net", "tʰa")]


def test_forms_with_spaces_between_their_sounds_are_taken_as_segmented():
    wordlist = read_text("Language,Concept,IPA\nUp,fire,a p i\nUp,net,ts a l ai\n").wordlist
    assert wordlist.forms[1].segments == ("ts", "a", "l", "ai")


@pytest.mark.parametrize(
    ("forms", "transcription"),
    [("ma7a kw~Et t3N aSi pu7 lima", "asjp"), ("ma55 ku33 ta35 pi53 lo44 Na55", "ipa"), ("Tag Nacht Sonne", "ipa")],
)
def test_asjp_code_is_recognised_but_tone_digits_and_capitals_are_not_taken_for_it(forms, transcription):
    text = "Concept,Up\n" + "".join(f"c{number},{form}\n" for number, form in enumerate(forms.split()))
    assert read_text(text).wordlist.transcription == transcription
    assert read_text(text, transcription="ipa").wordlist.transcription == "ipa"


def test_lingpy_comments_quotes_loans_and_unjudged_words():
    text = tsv(
        "# a comment",
        "@title: x",
        "ID|Taxon|Gloss|IPA|Tokens|CogID",
        '4|Up|fire|"api"|" a p i "|7',
        "#5|Up|fire|old|o l d|7",
        "9|Coast|fire|afi, ahi|a f/h i|-7",
        "10|Isle|fire|ai|a.i|0",
    )
    wordlist = read_text(text).wordlist
    assert [(form.id, form.loan) for form in wordlist.forms] == [("4", False), ("9", True), ("10", False)]
    assert partition(wordlist) == [['"api"', "afi, ahi"]]
    assert wordlist.forms[1].segments == ("a", "f/h", "i")


def test_morpheme_sets_count_apart_from_word_sets_and_share_out_the_alignment():
    text = tsv(
        "ID|DOCULECT|CONCEPT|TOKENS|COGID|COGIDS|ALIGNMENT",
        "1|Up|tear|m a + s u|1|1 2|m a - + s u",
        "2|Coast|tear|k o + m a t|2|0 1|k o + m a t",
    )
    judgments = read_text(text).wordlist.judgments
    assert [(each.cognate_set, each.span, each.alignment) for each in judgments] == [
        ("1", (), ()),
        ("m1", (0, 1), ("m", "a", "-")),
        ("m2", (3, 4), ("s", "u")),
        ("2", (), ()),
        ("m1", (3, 4, 5), ("m", "a", "t")),
    ]


def test_a_ragged_alignment_is_dropped_and_its_judgment_kept():
    rows = ["1|A|x|a p|1|a p ( - )", "2|B|x|a f i|1|a f ( i )", "3|C|x|a|1|a -"]
    reading = read_text(tsv("ID|DOCULECT|CONCEPT|TOKENS|COGID|ALIGNMENT", *rows))
    assert [each.alignment for each in reading.wordlist.judgments] == [("a", "p", "-"), ("a", "f", "i"), ()]
    assert reading.wordlist.sets[0].ignored_columns == (2,)
    assert "ID 3" in " ".join(reading.warnings)


def test_dataset_wide_labels_may_span_concepts_and_the_reading_can_be_switched():
    text = "Language,Concept,Form,COGID\nUp,arm,lima,14\nUp,hand,lima2,14\nUp,net,dala,15\n"
    assert partition(read_text(text).wordlist) == [["dala"], ["lima", "lima2"]]
    assert len(partition(read_text(text, labels="concept").wordlist)) == 3
    assert "restarting" in " ".join(read_text(LONG).warnings)
    assert partition(read_text(LONG, labels="dataset").wordlist) == [["afi", "api", "dala"], ["kupe"]]


@pytest.mark.parametrize(
    ("labels", "scope"),
    [
        ("1 2|1 2|2", "concept"),
        ("1|1", "concept"),
        ("B|B C", "concept"),
        ("3 7|3|3 9|3|3 4", "concept"),
        ("1 2|1 3", "dataset"),
        ("1 2|1|3 4|5", "dataset"),
        ("hand|hand arm", "dataset"),
    ],
)
def test_labels_restart_only_where_the_concepts_show_it(labels, scope):
    concepts = enumerate(labels.split("|"))
    rows = [f"L{label},c{concept},ka,{label}\n" for concept, cell in concepts for label in cell.split()]
    assert read_text("Language,Concept,Form,Cognate\n" + "".join(rows)).labels == scope


def test_doubt_may_be_written_in_the_label():
    reading = read_text("Language,Concept,Form,Cognate\nUp,fire,api,3\nCoast,fire,afi,3?\nIsle,fire,ai,(3)\n")
    assert [(each.cognate_set, each.doubt) for each in reading.wordlist.judgments] == [("3", False), *[("3", True)] * 2]
    assert "row 4" in reading.warnings[0]


def test_a_lingpy_row_is_one_word_even_without_segments():
    assert words(read_text(tsv("ID|DOCULECT|CONCEPT|IPA", "1|Up|fire|api, ahi")).wordlist) == [
        ("Up", "fire", "api, ahi")
    ]


def test_language_codes_head_columns_of_words_and_remarks_are_exported_again():
    wordlist = read_text("No,Concept,lat,no,deu,Remarks\n1,fire,ignis,ild,Feuer,sure\n").wordlist
    assert [language.name for language in wordlist.languages] == ["lat", "no", "deu"]
    assert set(to_frame(wordlist)["CONCEPT_Remarks"]) == {"sure"}


def test_rows_that_repeat_but_for_their_id_are_kept_and_named():
    reading = read_text(tsv("ID|DOCULECT|CONCEPT|IPA", "1|Up|fire|api", "2|Up|fire|api"))
    assert len(reading.wordlist.forms) == 2
    assert "api (row 3)" in reading.warnings[0]


def test_unknown_columns_can_be_surveyed_and_then_corrected():
    data = b"Sprache,Bedeutung,Wort\nUp,fire,api\n"
    assert survey(data, "list.csv", Options()).roles == ["", "", ""]
    corrected = Options(columns={0: "language", 1: "concept", 2: "form"})
    assert words(read_bytes(data, "list.csv", corrected).wordlist) == [("Up", "fire", "api")]
    wide = read_text(",fire,net\nUp,api,dala\n", layout="languages-in-rows")
    assert words(wide.wordlist) == [("Up", "fire", "api"), ("Up", "net", "dala")]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"Language,Concept,Form\n", "no words"),
        (b"%PDF-1.7 ...", "PDF"),
        ("Concept;German\nfoot;Fuß\n".encode("cp1252"), "Line 2 is not UTF-8"),
        (b"ID\tDOCULECT\tIPA\n1\tUp\tapi\n", "no concept column"),
        (b"ID,Language,Concept,Form\n7,Up,fire,api\n7,Up,net,dala\n", "Rows 2 and 3 have the same ID, 7"),
        (b"Language,Concept,Form\nUp,fire,api\nUp,,dala\n", "Row 3 .*no concept"),
        (b"Concept,Up,Coast\nfire,api,afi\n,ahi,\n", "Row 3 .*no concept"),
        (b'Language,Concept,Form\nUp,fire,"api\nUp,net,dala\n', "Row 2 has a quotation mark"),
        (b"Language,Concept,Form\nUp,I, me,aku\nUp,net,dala\nUp,sun,ra\n", "more cells in row 2"),
        (b"Language,Concept,Form\nUp,of,#NAME?\n", "formula"),
        (b'Language,Concept,Form,COGID\nUp,of,ni,"1,200"\n', "one number or several"),
        (b",fire,net\nUp,api,dala\n", "corner cell"),
        (b"Concept,Sprache,Wort\nfire,Up,api\nfire,Coast,afi\nnet,Up,dala\nnet,Coast,kupe\n", "rows repeat"),
        (b"Language,Concept,Form\nUp,fire," + b"a" * 501, "Row 2: the word .* is too long"),
        (b"Language,Concept,Form\n" + b"Up,fire,a\n" * 10_001, "Too many words for the concept"),
        (b"\n" * 2_000_001, "Too many rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_file_and_the_cause(data, cause):
    with pytest.raises(InputError, match=f"^list.csv: .*{cause}"):
        read_bytes(data, "list.csv")


def test_a_data_frame_goes_in_and_out():
    frame = pd.DataFrame(
        {"doculect": ["Up", "nan"], "concept": "fire", "tokens": [["a", "p"], ["a"]], "cogid": [3, None]}
    )
    result = to_frame(from_frame(frame).wordlist)
    assert result[["DOCULECT", "TOKENS", "COGID"]].values.tolist() == [["Up", "a p", 3], ["nan", "a", 0]]


def test_a_row_that_begins_like_a_comment_is_a_word_or_is_reported():
    rows = ["Form|Language|Concept|Segments", "@ka|Up|fire|@ k a", "ta|Coast|fire|t a"]
    assert [form.text for form in read_text(tsv(*rows).replace("\t", ",")).wordlist.forms] == ["@ka", "ta"]
    assert read_text(tsv(*rows)).warnings == ["Rows that begin with # or @ were skipped as comments: row 2."]


def test_names_that_are_broken_over_lines_keep_their_order_and_notes():
    wordlist = read_text('Concept,Notes,German,"Old\nNorse"\n"to  eat",verb,essen,eta\n').wordlist
    assert [language.name for language in wordlist.languages] == ["German", "Old Norse"]
    assert [(concept.name, concept.extra) for concept in wordlist.concepts] == [("to eat", {"Notes": "verb"})]
