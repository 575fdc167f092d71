import re
from dataclasses import replace

import numpy as np
import pytest

from engine.cognates.detect import detect
from engine.cognates.proposals import with_proposals
from engine.cognates.settings import Settings
from engine.errors import InputError
from engine.formats.newick import parse_newick, to_newick
from engine.trees.curve import Ladder, curve, with_sets
from engine.trees.evidence import gather
from engine.trees.fingerprints import fingerprints
from engine.trees.infer import build_tree, planned_runs
from engine.trees.paragraph import methods_paragraph
from engine.trees.quartets import quartet_distance
from engine.trees.settings import TreeSettings
from engine.wordlist import Judgment, Language
from tests.simulated import AWKWARD_NAMES, evolve
from tests.site import small_wordlist

QUICK = TreeSettings(resamples=20)


def unjudged(wordlist):
    return replace(wordlist, sets=[], judgments=[])


def supports(tree):
    return [node.support for node in tree.top_down() if node.support is not None]


@pytest.mark.parametrize("settings", [QUICK, replace(QUICK, method="nj-pmi"), replace(QUICK, sets="proposed")])
def test_a_simulated_tree_is_recovered_with_high_support(settings):
    family = evolve(12, 150)
    tree = build_tree(family.wordlist, settings).tree
    assert quartet_distance(family.tree, tree) == 0
    assert min(supports(tree)) > 0.7


def test_leaves_carry_the_languages_own_names_even_where_two_share_one():
    wordlist = evolve(AWKWARD_NAMES, 20).wordlist
    wordlist.languages[1].name = "Old Norse"
    names = build_tree(wordlist, QUICK).tree.leaf_names()
    assert sorted(names) == sorted(["Old Norse (Old Norse)", "Old Norse (K'iche')", *AWKWARD_NAMES[2:]])


def test_the_seed_and_not_the_threads_decides_the_result():
    wordlist = unjudged(evolve(8, 15).wordlist)
    one, two, other = (
        to_newick(build_tree(wordlist, replace(QUICK, seed=seed), threads=threads).tree)
        for seed, threads in ((0, 1), (0, 2), (1, 1))
    )
    assert one == two != other


def test_doubt_about_the_sets_lowers_support():
    wordlist = unjudged(evolve(8, 30).wordlist)
    detection = detect(wordlist, Settings("edit"))
    for proposal in detection.concepts.values():
        proposal.probabilities[:] = 0.3
    silent = replace(wordlist, forms=[replace(form, text="a", segments=("a",)) for form in wordlist.forms])
    given, redrawn = (
        build_tree(silent, replace(QUICK, sample_sets=sample), detection=detection) for sample in (False, None)
    )
    assert redrawn.report["settings"]["sample_sets"]
    assert np.mean(supports(redrawn.tree)) < np.mean(supports(given.tree)) / 2


def test_a_files_own_proposals_are_used_as_they_are():
    wordlist = unjudged(evolve(5, 12).wordlist)
    report = build_tree(with_proposals(wordlist, detect(wordlist, Settings("turchin"))), QUICK).report
    assert (report["proposed_words"], report["detector"], report["settings"]["sample_sets"]) == (60, None, False)


def test_chosen_languages_and_concepts_are_all_that_is_read():
    settings = replace(QUICK, languages=("L0", "L1", "L2", "L5"), concepts=("c0", "concept 3"))
    found = build_tree(evolve().wordlist, settings)
    assert sorted(found.tree.leaf_names()) == ["L0", "L1", "L2", "L5"]
    assert (found.report["concepts"], found.report["judged_words"]) == (2, 8)
    assert "fewer than 10 concepts" in found.report["notes"][0]


@pytest.mark.parametrize("method", ["combined", "nj-pmi"])
def test_three_languages_give_a_tree(method):
    tree = build_tree(evolve(3, 20).wordlist, replace(QUICK, method=method)).tree
    assert sorted(tree.leaf_names()) == ["L0", "L1", "L2"]


@pytest.mark.parametrize(
    ("languages", "settings", "message"),
    [
        (2, {}, "at least three"),
        (3, {"method": "raxml"}, "need four"),
        (5, {"languages": ("Klingon",)}, "no language “Klingon”"),
        (5, {"characters": "alignments"}, "Only raxml and mrbayes"),
        (5, {"sets": "judged", "sample_sets": True}, "can be sampled"),
        (5, {"resamples": 10**6}, "between 0 and 1,000"),
    ],
)
def test_what_cannot_give_a_tree_says_why(languages, settings, message):
    with pytest.raises(InputError, match=message):
        gather(evolve(languages, 5).wordlist, TreeSettings(**settings))


def test_a_language_without_judgments_is_placed_by_the_default_and_left_out_of_a_matrix():
    family = evolve(8, 150)
    wordlist = family.wordlist
    wordlist.judgments = [
        one for one, form in zip(wordlist.judgments, wordlist.forms, strict=True) if form.language != "L3"
    ]
    wordlist.languages.append(Language("empty", "Wordless"))
    for sets in ("both", "judged"):
        found = build_tree(wordlist, replace(QUICK, sets=sets))
        assert (len(found.tree.leaves()), quartet_distance(family.tree, found.tree)) == (8, 0)
        assert found.report["notes"] == ["Left out, with no usable words: Wordless."]
    assert gather(wordlist, TreeSettings("raxml")).notes == ["Left out, with no word in a cognate set: L3, Wordless."]


def test_sets_that_all_share_leave_the_sounds_to_decide_or_say_so():
    family = evolve(6, 150)
    family.wordlist.judgments = [Judgment(form.id, form.concept) for form in family.wordlist.forms]
    assert quartet_distance(family.tree, build_tree(family.wordlist, QUICK).tree) == 0
    with pytest.raises(InputError, match="No character tells the languages apart"):
        list(planned_runs(gather(family.wordlist, TreeSettings("raxml"))))


def test_identical_languages_get_no_support():
    wordlist = evolve(5, 12).wordlist
    wordlist.forms = [replace(form, segments=("t", "a")) for form in wordlist.forms]
    wordlist.judgments = [Judgment(form.id, form.concept) for form in wordlist.forms]
    assert set(supports(build_tree(wordlist, QUICK).tree)) == {0}


def test_languages_without_a_concept_in_common_are_still_placed():
    family = evolve(8, 200)
    halves = {"L0": range(100), "L1": range(100, 200)}
    forms = [form for form in family.wordlist.forms if int(form.concept[1:]) in halves.get(form.language, range(200))]
    found = build_tree(replace(family.wordlist, forms=forms), QUICK)
    assert np.isfinite(found.distances).all()
    assert quartet_distance(family.tree, found.tree) < 0.2


def test_the_sounds_of_a_loan_count_only_where_loans_are_kept():
    wordlist = evolve(6, 40).wordlist
    donor = {form.concept: form.segments for form in wordlist.forms if form.language == "L0"}
    for form in wordlist.forms:
        if form.language == "L1" and int(form.concept[1:]) < 30:
            form.segments, form.loan = donor[form.concept], True
    kept, missing = (
        build_tree(wordlist, TreeSettings("nj-pmi", loans=loans, resamples=0)).distances
        for loans in ("keep", "missing")
    )
    assert kept[0, 1] == 0 < missing[0, 1]


def test_the_curve_falls_as_concepts_are_added_most_stable_first():
    family = evolve(10, 120)
    ladder = Ladder(gather(family.wordlist, with_sets(TreeSettings())), family.tree, step=25)
    stabilities = [stability for _, stability in ladder.ranking()]
    points = curve(ladder.joined_trees(), ladder.steps, family.tree)
    assert stabilities == sorted(stabilities, reverse=True)
    assert [point.concepts for point in points] == [25, 50, 75, 100, 120]
    assert points[0].distance > points[-1].distance == 0


def test_without_a_reference_each_step_is_compared_with_one_more_concept():
    ladder = Ladder(gather(evolve(6, 30).wordlist, with_sets(TreeSettings("nj-pmi"))), None, step=10)
    assert (ladder.steps, list(ladder.joined_trees())) == ([10, 20, 29], [10, 11, 20, 21, 29, 30])


@pytest.mark.parametrize(
    ("newick", "message"), [("((L0,L1),(L2,X));", "3 languages"), ("((L0,L1,L2),L3);", "no quartet")]
)
def test_a_reference_that_can_score_no_tree_is_refused_before_any_is_built(newick, message):
    with pytest.raises(InputError, match=message):
        Ladder(gather(evolve(6, 5).wordlist, TreeSettings("raxml")), parse_newick(newick))


def test_a_new_spelling_changes_what_a_tree_reads_only_where_there_are_no_segments():
    def digest(text, segments):
        wordlist.forms[0].text, wordlist.forms[0].segments = text, segments
        return fingerprints(wordlist, TreeSettings())

    wordlist = evolve(3, 1).wordlist
    assert digest("a", ()) != digest("b", ())
    assert digest("a", ("a",)) == digest("b", ("a",))


@pytest.mark.parametrize(
    ("settings", "detects", "noticed"),
    [
        ({}, False, {"sounds", "set"}),
        ({"method": "raxml"}, False, {"set"}),
        ({"method": "nj-pmi"}, False, {"sounds", "set"}),
        ({"sets": "proposed"}, True, {"sounds", "a loan's sounds"}),
        ({"doubt": "missing"}, False, {"sounds", "set", "doubt"}),
        ({"loans": "keep"}, False, {"sounds", "set", "a loan's sounds", "a loan's set"}),
        ({"method": "raxml"}, True, {"sounds", "set", "a loan's sounds", "a loan's set", "numbers"}),
        ({"languages": ("Dutch", "Italian", "Spanish")}, False, set()),
    ],
)
def test_a_fingerprint_changes_with_what_the_settings_read_and_nothing_else(settings, detects, noticed):
    def digests(change):
        wordlist = small_wordlist(judged=True)
        wordlist.forms[1].loan = True
        change(wordlist)
        return fingerprints(wordlist, TreeSettings(**settings), detects=detects)

    changes = {
        "sounds": lambda words: setattr(words.forms[0], "segments", ("a",)),
        "set": lambda words: setattr(words.judgments[0], "cognate_set", "new"),
        "doubt": lambda words: setattr(words.judgments[0], "doubt", True),
        "a loan's sounds": lambda words: setattr(words.forms[1], "segments", ("a",)),
        "a loan's set": lambda words: setattr(words.judgments[1], "cognate_set", "new"),
        "numbers": lambda words: [setattr(one, "cognate_set", f"{one.cognate_set}0") for one in words.judgments],
    }
    assert {name for name, change in changes.items() if digests(change) != digests(id)} == noticed


def test_new_probabilities_change_a_fingerprint_only_where_sets_are_redrawn_by_them():
    def digests():
        return [fingerprints(wordlist, replace(QUICK, sample_sets=sample), detection) for sample in (False, True)]

    wordlist = small_wordlist()
    detection = detect(wordlist, Settings("edit"))
    before = digests()
    detection.concepts["dog"].probabilities[0] += 0.1
    assert [old == new for old, new in zip(before, digests(), strict=True)] == [True, False]


def test_the_methods_paragraph_states_what_was_done_and_cites_it():
    settings = replace(QUICK, seed=77, loans="alone", detector="sca")
    report = build_tree(unjudged(evolve(5, 12).wordlist), settings).report
    text, references = methods_paragraph(report, "the file a.tsv", ["L1"]).split("\n\n")
    for fact in ("cognateweb 0.", "a.tsv", "5 languages", "60 words were grouped", "SCA", "seed was 77", "outgroup L1"):
        assert fact in text
    assert "Saitou & Nei 1987." in references
    assert "Method SCA: List 2012" in references
    assert "Stamatakis" not in references


@pytest.mark.parametrize(
    ("settings", "departing"),
    [
        ({"detector": "lexstat"}, ["LexStat"]),
        ({"detector": "sca"}, ["SCA"]),
        ({"detector": "pmi"}, ["PMI"]),
        ({"detector": "svm"}, ["LexStat", "PMI"]),
        ({"detector": "edit"}, []),
        ({"detector": "sca", "method": "nj-pmi", "sets": "both"}, ["PMI"]),
    ],
)
def test_the_paragraph_says_which_of_the_methods_behind_the_tree_depart_from_their_papers(settings, departing):
    report = build_tree(unjudged(evolve(5, 12).wordlist), TreeSettings(resamples=0, **settings)).report
    assert re.findall(r"(\w+) departs from its paper", methods_paragraph(report, "a file")) == departing


def test_the_paragraph_names_no_sets_and_no_threshold_that_played_no_part():
    def paragraph(**settings):
        return methods_paragraph(build_tree(wordlist, TreeSettings(resamples=0, **settings)).report, "a file")

    wordlist = unjudged(evolve(5, 12).wordlist)
    assert "two distances" in paragraph(sets="judged")
    assert "(method Turchin, partition UPGMA). Loans" in paragraph(detector="turchin")
