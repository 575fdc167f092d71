from dataclasses import replace

import pytest

from engine.formats import read_bytes, to_bytes
from engine.formats.differences import Past, compare, continue_judgments
from engine.sounds.profiles import Profile, Rule
from tests.engine.formats.samples import read_text

HEADER = "Language,Concept,Form,Cognate\n"
PRESENT = HEADER + "Up,fire,api,1\nCoast,fire,afi,2\nUp,net,dala,1\nCoast,net,kupe,2\n"


def test_the_same_file_in_another_order_changes_nothing():
    reordered = HEADER + "".join(reversed(PRESENT.splitlines(keepends=True)[1:]))
    found = compare(read_text(PRESENT).wordlist, read_text(reordered))
    assert (found.unchanged, found.forms, found.corrections, found.languages) == (4, [], [], [])


@pytest.mark.parametrize("format_name", ["cldf", "tsv", "xlsx"])
def test_a_datasets_own_export_changes_nothing(format_name):
    present = read_text("Concept,Up,Coast,Remarks\nfire,api,afi,sure\n").wordlist
    present.forms[0].note = "two\nlines"
    present.forms[1].extra = {"Value": " a\u0301fi", "Gloss": "flame"}
    found = compare(present, read_bytes(to_bytes(present, format_name), "export"))
    assert (found.forms, found.corrections, found.languages, found.concepts) == ([], [], [], [])


def test_a_near_spelling_is_a_correction_and_another_word_is_new():
    found = compare(read_text(PRESENT).wordlist, read_text(HEADER + "up,net,daːla,\nCoast,net,ura,\nIsle,sun,ra,\n"))
    assert [(before.text, after.text, after.id) for before, after in found.corrections] == [("dala", "daːla", "3")]
    assert [(form.id, form.text) for form in found.forms] == [("5", "ura"), ("6", "ra")]
    assert [item.name for item in found.languages + found.concepts] == ["Isle", "sun"]
    assert found.absent == 3


def test_an_id_marks_a_correction_only_within_its_language_and_concept():
    newer = read_text("ID,Language,Concept,Form\n1,Up,fire,lom\n2,Isle,fire,ai\n")
    found = compare(read_text(PRESENT).wordlist, newer)
    assert [after.text for _, after in found.corrections] == ["lom"]
    assert [form.id for form in found.forms] == ["5"]


def test_segments_made_by_a_profile_stay_and_new_words_get_them_too():
    present = read_text(PRESENT).wordlist
    present.forms[0].segments = ("a", "pʰ", "i")
    found = compare(present, read_text(PRESENT + "Up,sun,pa,\n"), {"Up": Profile([Rule("p", ("pʰ",))])})
    assert (found.corrections, found.forms[0].segments) == ([], ("pʰ", "a"))


def test_new_words_continue_present_sets_unless_the_file_disagrees_with_them():
    present = read_text(PRESENT).wordlist
    rows = "Up,fire,api,A\nCoast,fire,afi,A\nIsle,fire,ai,A\nUp,net,dala,B\nIsle,net,dara,B\nIsle,net,ura,A\n"
    found = compare(present, read_text(HEADER + rows))
    sets, judgments = continue_judgments(present, found)
    texts = {form.id: form.text for form in found.forms}
    assert {texts[each.form]: each.cognate_set for each in judgments} == {"dara": "net-1", "ura": "net-A"}
    assert [cognate_set.id for cognate_set in sets] == ["net-A"]


@pytest.mark.parametrize(
    ("corrected", "slices"),
    [("m a t a + h a ɾ i", {"1": (0, 1, 2, 3), "2": (5, 6, 7, 8)}), ("h a r i", {"2": (0, 1, 2, 3)})],
)
def test_a_files_slices_follow_segments_that_were_corrected_since(corrected, slices):
    file = "ID,Language,Concept,Form,Segments,COGIDS\n1,Up,sun,matahari,m a t a + h a r i,1 2\n"
    present = read_text(file).wordlist
    (old,) = present.forms
    present.forms = [replace(old, segments=tuple(corrected.split()))]
    found = compare(present, read_text(file), past=Past(forms=[old]))
    assert {each.cognate_set: each.span for each in found.judgments} == slices
    assert [each.id for each in found.sets] == list(slices)


@pytest.mark.parametrize("with_ids", [True, False])
@pytest.mark.parametrize("rows", ["1=mata", "1=mata 9=mata", "9=mata 1=mata", "1=mato 9=mata", "9=mata"])
def test_a_word_keeps_a_spelling_that_another_word_once_had(rows, with_ids):
    def file(rows, with_ids):
        lines = [("ID", "Language,Concept,Form"), *(row.replace("=", "=Up,sun,").split("=") for row in rows.split())]
        return read_text("".join(f"{number}," * with_ids + f"{rest}\n" for number, rest in lines))

    present = file("1=mato 9=mata", True).wordlist
    found = compare(present, file(rows, with_ids), past=Past(forms=file("1=mata", True).wordlist.forms))
    assert (found.forms, found.corrections, found.unchanged) == ([], [], len(rows.split()))
