import random

from engine.cognates.consistency import equal_but_apart, misfit_alignments, unlike_their_sets
from engine.cognates.members import fill_sets, members_by_form, shared_cognates
from engine.cognates.patterns import correspondence_patterns, pair_correspondences
from engine.wordlist import GAP, CognateSet, Concept, Form, Judgment, Language, Wordlist

LANGUAGES = ["A", "B", "C", "D"]


def aligned(*sets):
    """Each set is a concept of its own, given as a row for each language, or None."""
    wordlist = Wordlist([Language(name, name) for name in LANGUAGES], [], [])
    for number, rows in enumerate(sets):
        name = str(number)
        wordlist.concepts.append(Concept(name, name))
        wordlist.sets.append(CognateSet(name))
        for language, row in zip(LANGUAGES, rows, strict=False):
            if row:
                sounds = tuple(cell for cell in row.split() if cell != GAP)
                wordlist.forms.append(Form(language + name, language, name, "".join(sounds), sounds))
                wordlist.judgments.append(Judgment(language + name, name, alignment=tuple(row.split())))
    return wordlist


def pairs(wordlist):
    found = pair_correspondences(fill_sets(wordlist).values(), "A", "B")
    return {(one.sounds["A"], one.sounds["B"]): len(one.sites) for one in found}


def patterns(wordlist):
    found = correspondence_patterns(fill_sets(wordlist).values(), LANGUAGES)
    return [("".join(one.sounds.get(name, "?") for name in LANGUAGES), len(one.sites)) for one in found]


def test_a_pair_leaves_out_loans_boundaries_stress_and_left_out_columns():
    wordlist = aligned(["p a + t", "f a - -"], ["p ˈi", "ph/f i"], ["k u", "k o"], ["m a", "m e"])
    wordlist.forms[4].loan = True
    wordlist.sets[3].ignored_columns = (1,)
    assert pairs(wordlist) == {("p", "f"): 2, ("a", "a"): 1, ("t", "-"): 1, ("i", "i"): 1, ("m", "m"): 1}


def test_a_word_judged_both_whole_and_by_morpheme_counts_once():
    wordlist = aligned(["p a", "f a"])
    wordlist.sets.append(CognateSet("root"))
    wordlist.judgments += [Judgment(form.id, "root", (0, 1)) for form in wordlist.forms]
    assert pairs(wordlist) == {("p", "f"): 1, ("a", "a"): 1}


def test_compatible_columns_fill_one_pattern_and_a_clash_founds_another():
    wordlist = aligned(["p", "f", "p", None], [None, "f", "p", "h"], ["p", "f"], ["p", "p", "p", "p"])
    assert patterns(wordlist) == [("pfph", 3), ("pppp", 1)]


def test_one_odd_word_does_not_fix_a_large_patterns_sound():
    wordlist = aligned(["r", "r", "r", "k"], *[["r", "r", "r"]] * 3, *[[None, "r", "r", "r"]] * 3)
    assert patterns(wordlist) == [("rrrr", 6), ("rrrk", 1)]


def test_one_chance_resemblance_does_not_join_two_patterns():
    wordlist = aligned(["b", "b", "p", "p"], *[["b", "b"]] * 3, ["f", "p", "p", "p"], *[[None, None, "p", "p"]] * 2)
    assert patterns(wordlist) == [("bbpp", 4), ("fppp", 3)]


def test_every_column_lies_in_one_pattern_that_it_agrees_with():
    chance = random.Random(1)
    sets = [[chance.choice([None, "p", "p", "f", "b"]) for _ in LANGUAGES] for _ in range(200)]
    found = correspondence_patterns(fill_sets(aligned(*sets)).values(), LANGUAGES)
    homes = sorted(int(site.home.cognate_set.id) for one in found for site in one.sites)
    assert homes == [number for number, rows in enumerate(sets) if rows.count(None) < 3]
    for one in found:
        assert all(one.sounds[word.form.language] == word.form.text for site in one.sites for word in site.members)


def test_synonyms_count_once_and_loans_as_missing_in_shared_cognates():
    wordlist = aligned(["p", "f", "p"], ["t", "t"])
    wordlist.forms[2].loan = True
    wordlist.forms.append(Form("synonym", "A", "0", "b", ("b",)))
    wordlist.judgments.append(Judgment("synonym", "0"))
    wordlist.sets.append(CognateSet("apart"))
    wordlist.judgments[4].cognate_set = "apart"
    sets = fill_sets(wordlist).values()
    shared, compared = shared_cognates(members_by_form(sets), LANGUAGES)
    assert (shared[0].tolist(), compared[0].tolist()) == ([2, 1, 0, 0], [2, 2, 0, 0])
    assert [[one.form.id for one in equal] for equal in equal_but_apart(sets)] == [["A1", "B1"]]


def test_only_a_word_that_resembles_no_other_of_its_set_is_unlike_it():
    alike, halves = ["h a n d"] * 4, ["h a n d", "h a n t", "l i m u", "l i m o"]
    assert unlike_their_sets(fill_sets(aligned(alike)).values(), "ipa") == []
    sets = fill_sets(aligned(alike, halves, ["h a n d", "h a n t", "ʃ i p u l"])).values()
    assert [member.form.id for member, _ in unlike_their_sets(sets, "ipa")] == ["C2"]


def test_an_alignment_of_another_width_than_its_set_is_a_misfit():
    sets = fill_sets(aligned(["p a", "f a", "p - a"])).values()
    assert [one.form.language for one in misfit_alignments(sets)] == ["C"]
