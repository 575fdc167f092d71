from engine.cognates.evidence import LanguagePair
from engine.wordlist import Form

WORDS = {
    "tooth": ("t uː θ", "ts aː n"),
    "two": ("ˈt uː", "ts v aɪ"),
    "ten": ("t ɛ n", "z/ts eː n"),
    "stone": ("s t oʊ n", "ʃ t aɪ n"),
    "tree": ("t r iː", "b aʊ m"),
}
ENGLISH = [Form(f"en-{name}", "en", name, "", tuple(pair[0].split())) for name, pair in WORDS.items()]
GERMAN = [Form(f"de-{name}", "de", name, "", tuple(pair[1].split())) for name, pair in WORDS.items()]
SETS = {form.id: form.concept for form in ENGLISH + GERMAN} | {"de-tree": "beam"}


def test_a_correspondence_is_counted_in_the_cognates_of_other_concepts():
    columns = LanguagePair(ENGLISH, GERMAN, SETS, judged={"en-ten", "de-ten", "en-two"}).explain(ENGLISH[0], GERMAN[0])
    first = columns[0]
    assert (first.left, first.right, first.count, first.judged_count, first.out_of) == ("t", "ts", 2, 1, 3)
    assert [example.left.concept for example in first.examples] == ["ten", "two"]
    assert [column.left for column in columns if column.left != "-"] == ["t", "uː", "θ"]


def test_synonyms_do_not_count_twice():
    twin = Form("de-zwo", "de", "two", "", ("ts", "v", "oː"))
    first = LanguagePair(ENGLISH, [*GERMAN, twin], SETS | {twin.id: "two"}).explain(ENGLISH[0], GERMAN[0])[0]
    assert (first.left, first.right, first.count) == ("t", "ts", 2)


def test_words_without_sets_or_segments_give_an_alignment_without_support():
    columns = LanguagePair(ENGLISH, GERMAN, {}).explain(ENGLISH[1], Form("x", "de", "two", "zwei"))
    assert [(column.left, column.right, column.count) for column in columns] == [("t", "-", 0), ("uː", "-", 0)]
