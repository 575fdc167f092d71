import re
from xml.etree import ElementTree

import pytest
from django.core.exceptions import PermissionDenied

from annotation.access.models import Role
from annotation.review.marks import toggle_doubt, toggle_loan
from annotation.review.models import Judgment
from annotation.trees.analyses import start_tree
from annotation.wordlists.models import Form, Language
from engine.cognates.settings import Settings
from engine.formats.newick import parse_newick, to_newick
from engine.trees.quartets import quartet_distance
from engine.trees.settings import TreeSettings
from engine.wordlist import CognateSet
from engine.wordlist import Judgment as Placing
from tests import site
from tests.api import Api
from tests.simulated import AWKWARD_NAMES


def test_a_tree_is_built_and_every_file_can_be_taken_away(api, build, family):
    tree = build(resamples=10)
    assert quartet_distance(family.tree, parse_newick(tree["newick"])) == 0
    assert "“Simulated” (revision" in tree["methods"]
    files = {name: api.get(f"trees/{tree['id']}/files/{name}/") for name in tree["files"]}
    assert files["newick"].decode() == tree["newick"]
    assert b"charset concept_0" in files["beast"]
    assert "Xoo_east\tǃXóõ [east]\n" in files["labels"].decode()
    assert (len(files), files["pdf"][:4]) == (11, b"%PDF")


def test_a_branch_leads_to_the_sets_that_arose_on_it(api, build, family, scope):
    clade = min((node for node in family.tree.top_down() if node.children), key=lambda node: len(node.leaves()))
    tree = build(resamples=0)["id"]
    api.patch(f"trees/{tree}/", outgroup=family.tree.children[0].leaf_names())
    branch = next(
        one for one in api.rows(f"trees/{tree}/branches/") if set(one["languages"]) == set(clade.leaf_names())
    )
    innovations = api.get(f"trees/{tree}/branches/{branch['number']}/")["innovations"]
    assert any(family.births[one["set"]] is clade for one in innovations)
    for one in innovations:
        judgment = Judgment.objects.get(layer=scope.layer, form=one["form"])
        assert (judgment.cognate_set.identifier, judgment.form.concept_id) == (one["set"], one["concept"])


def test_a_branch_tells_the_morphemes_of_one_compound_apart(user, signed_in):
    wordlist = site.small_wordlist(judged=True)
    dog = wordlist.forms[12]
    dog.segments = ("s", "iː", "+", "d", "ɒ", "ɡ")
    wordlist.sets.append(CognateSet("sea"))
    wordlist.judgments[12:13] = [Placing(dog.id, "sea", (0, 1)), Placing(dog.id, "4", (3, 4, 5))]
    scope = site.make_dataset(user, wordlist)
    api, tree = Api(scope), start_tree(scope, TreeSettings(resamples=0)).pk
    site.finish_jobs()
    number = next(one["number"] for one in api.rows(f"trees/{tree}/branches/") if one["languages"] == ["English"])
    assert [one["morpheme"] for one in api.get(f"trees/{tree}/branches/{number}/")["innovations"]] == ["siː", "dɒɡ"]
    panel = signed_in.get(scope.url("tree-branch", tree, branch=number)).text
    assert re.findall(r'class="ipa".*?>(.*?)</span>', panel) == ["<mark>siː</mark>+dɒɡ", "siː+<mark>dɒɡ</mark>"]


def test_trees_are_compared_with_a_reference_the_subgroups_and_each_other(api, build, family):
    tree = build(resamples=0)["id"]
    first, *_, last = family.tree.leaf_names()
    wrong = api.post("trees/references/", newick=to_newick(family.tree.renamed({first: last, last: first})))
    found = api.get(f"trees/{tree}/comparison/", reference=wrong["id"])
    assert found["distance"] > 0
    assert found["tree_differs"][0]["contradicted"]
    assert api.get(f"trees/{tree}/comparison/", reference=tree)["tree_differs"] == []
    api.get(f"trees/{tree}/comparison/", 400, reference="other")
    api.post("trees/references/", 400, newick="((A,B),(C,D));")


def test_the_page_and_the_paragraph_tell_a_clade_from_languages_that_form_none(api, build, family, scope, signed_in):
    tree = build(resamples=0)["id"]
    clade = next(node for node in family.tree.top_down() if len(node.leaves()) == 3)
    alone, pair = sorted(clade.children, key=lambda node: len(node.children))
    assert "rooted on the outgroup" in api.patch(f"trees/{tree}/", outgroup=clade.leaf_names())["methods"]
    methods = api.patch(f"trees/{tree}/", outgroup=[alone.name, pair.children[0].name])["methods"]
    assert "outgroup" not in methods
    assert f"the smallest that holds them, which also holds {pair.children[1].name}." in methods
    assert "Root: on the smallest clade with" in signed_in.get(scope.url("tree", tree)).text


def test_the_paragraph_says_that_weak_branches_were_dissolved_if_any_were(api, build):
    def paragraph(tree, **view):
        return api.get(f"trees/{tree['id']}/files/methods/", **view).decode()

    weak, without_support = build(resamples=20, concepts=["c1", "c2", "c3"]), build(resamples=0)
    assert "Branches with support under 90% were then dissolved." in paragraph(weak, least_support=90)
    assert "dissolved" not in paragraph(weak) + paragraph(without_support, least_support=90)


def test_a_tree_follows_a_new_name_and_keeps_a_removed_language(api, build):
    tree = build(resamples=0)["id"]
    Language.objects.filter(name="Old Norse").update(name="Norse")
    Language.objects.filter(name="2").update(removed=True)
    names = parse_newick(api.get(f"trees/{tree}/")["newick"]).leaf_names()
    assert sorted(names) == sorted(["Norse", *AWKWARD_NAMES[1:]])


def test_a_tree_is_built_from_a_snapshot_and_cites_it(api, build, scope):
    snapshot = api.post("snapshots/", name="Submitted")["id"]
    before = build(resamples=0)
    for concept in range(20):
        board = site.board_of(scope, f"concept {concept}")
        toggle_doubt(scope, site.seen(board), list(board.rows))
    again = build(resamples=0, snapshot=snapshot, doubt="missing")
    assert (again["newick"], again["snapshot"], before["snapshot"]) == (before["newick"], snapshot, snapshot)
    assert "snapshot “Submitted”" in again["methods"]
    assert (again["changed_concepts"], again["out_of_date"]) == (20, False)


def test_building_again_keeps_the_name_the_root_and_a_snapshot_that_was_chosen(api, build, scope, signed_in):
    def again(tree):
        form = signed_in.get(scope.url("trees", like=tree["id"])).context["form"]
        filled = {field.name: field.value() for field in form if field.value() is not None}
        signed_in.post(scope.url("tree-start"), filled | {"method": "nj-pmi"})
        site.finish_jobs()
        found = api.rows("trees/")[0]
        return found["name"], found["snapshot"], found["outgroup"]

    snapshot = api.post("snapshots/", name="Submitted")["id"]
    citing, chosen = build(resamples=0), build(resamples=0, name="Figure 2", snapshot=snapshot)
    api.patch(f"trees/{chosen['id']}/", outgroup=["Old Norse"])
    board = site.board_of(scope, "concept 0")
    toggle_loan(scope, site.seen(board), [site.key_of(board, "Old Norse")])
    assert again(chosen) == ("Figure 2", snapshot, ["Old Norse"])
    assert again(citing) == ("Neighbour joining on PMI distances", None, [])


def test_a_language_that_is_left_out_of_the_tree_leaves_its_outgroup(build, scope):
    Form.objects.filter(language__name="2").update(removed=True)
    tree = build(resamples=0, outgroup=["2", "Old Norse"])
    assert tree["outgroup"] == ["Old Norse"] == parse_newick(tree["newick"]).children[0].leaf_names()
    assert "rooted at its midpoint" in build(resamples=0, outgroup=["2"])["methods"]


def test_unjudged_words_take_the_proposals_of_the_review(user):
    scope = site.make_dataset(user, site.small_wordlist())
    site.propose(scope, Settings("turchin"))
    analysis = start_tree(scope, TreeSettings(resamples=3))
    site.finish_jobs()
    analysis.refresh_from_db()
    assert (analysis.report["detector"]["method"], analysis.report["proposed_words"]) == ("turchin", 30)
    assert not Judgment.objects.exists()


def test_a_round_without_proposals_gets_none_through_a_tree(scope):
    scope.layer.sealed, scope.layer.with_proposals = True, False
    assert start_tree(scope, TreeSettings()).parameters["sets"] == "judged"
    with pytest.raises(PermissionDenied):
        start_tree(scope, TreeSettings(sets="both"))


def test_only_its_author_or_a_curator_deletes_a_tree(api, build, scope):
    tree = build(resamples=0)["id"]
    Api(site.add_member(scope, "other", Role.ANNOTATOR)).delete(f"trees/{tree}/", 403)
    api.delete(f"trees/{tree}/", 204)
    assert api.rows("trees/") == []


@pytest.mark.parametrize(
    "body",
    [
        {"languages": ["2", "Old Norse"]},
        {"concepts": ["none"]},
        {"characters": "alignments"},
        {"snapshot": "x"},
        {"outgroup": AWKWARD_NAMES},
        {"languages": AWKWARD_NAMES[1:], "outgroup": ["Old Norse"]},
    ],
)
def test_a_request_that_can_give_no_tree_is_refused_at_once(api, body):
    api.post("trees/", 400, **body)
    assert api.rows("trees/") == []


def test_a_curve_is_drawn_against_a_reference(api, build, family, scope, signed_in):
    reference = api.post("trees/references/", newick=to_newick(family.tree), name="The truth")["id"]
    curve = build("curves", reference=str(reference), step=20)
    assert [point["concepts"] for point in curve["points"]] == [20, 40, 60]
    assert (curve["points"][-1]["distance"], len(curve["ranking"])) == (0, 60)
    assert b"from The truth" in api.get(f"curves/{curve['id']}/files/svg/")
    assert api.get(f"curves/{curve['id']}/files/csv/").endswith(b"60,0.0\r\n")
    again = signed_in.get(scope.url("curves", like=curve["id"])).context["form"]
    assert (again["reference"].value(), again["step"].value()) == (str(reference), 20)


def test_names_stay_text_in_every_drawing(api, build, scope, signed_in):
    text = '"><i>&'
    Language.objects.filter(name="Old Norse").update(name=f"{text}\uffff", group=text)
    tree = build(resamples=0, name=text)["id"]
    curve = build("curves", reference=str(tree), step=60)["id"]
    collapsed = ".".join(map(str, range(1, 15)))
    pages = [("tree", tree), ("tree-comparison", tree), ("curve", curve)]
    for address in [
        *(scope.url(*page, reference=tree) for page in pages),
        scope.url("tree", tree, collapsed=collapsed),
    ]:
        assert "<i>" not in signed_in.get(address).text
    for file in (f"trees/{tree}/files/svg/", f"curves/{curve}/files/svg/"):
        assert text in "".join(ElementTree.fromstring(api.get(file)).itertext())
