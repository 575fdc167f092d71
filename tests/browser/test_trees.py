from playwright.sync_api import expect

from annotation.exchange.snapshots import take_snapshot
from annotation.trees.analyses import start_curve, start_tree
from engine.formats.newick import to_newick
from engine.trees.settings import TreeSettings
from tests import site
from tests.simulated import AWKWARD_NAMES, evolve


def test_from_a_wordlist_to_a_tree_and_from_a_branch_back_to_the_words(page, user):
    family = evolve(AWKWARD_NAMES, 60)
    page.goto(site.make_dataset(user, family.wordlist).url("trees"))
    page.get_by_text("Add a reference tree").click()
    page.get_by_label("Or its text").fill(to_newick(family.tree))
    page.get_by_role("button", name="Add the reference").click()
    page.get_by_role("link", name="All trees").click()
    page.get_by_role("button", name="Build the tree").click()
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()
    site.finish_jobs()
    names = page.locator(".tree text[font-size='13']")
    expect(names).to_have_count(8)
    assert sorted(names.all_text_contents()) == sorted(AWKWARD_NAMES)

    names.filter(has_text="Old Norse").click()
    page.get_by_role("button", name="Make this the outgroup").click()
    expect(names.first).to_have_text("Old Norse")
    page.locator(".tree a:has(title:text-matches('^2 languages')) rect").first.click()
    page.get_by_role("link", name="Collapse").click()
    expect(names).to_have_count(7)
    with page.expect_download() as download:
        page.get_by_role("link", name="SVG").click()
    assert "2 languages" in download.value.path().read_text("utf-8")

    page.get_by_role("button", name="Compare").click()
    expect(page.locator(".figures dd").first).to_have_text("0.000")
    page.go_back()
    innovation = page.locator(".branch-sets a").first
    concept = innovation.inner_text()
    innovation.click()
    expect(page.get_by_role("heading", level=1)).to_contain_text(concept)


def test_a_curve_ranks_the_concepts(page, user):
    page.goto(site.make_dataset(user, evolve(6, 20).wordlist).url("curves"))
    page.get_by_role("button", name="Draw the curve").click()
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()
    site.finish_jobs()
    expect(page.locator("tbody tr")).to_have_count(20)
    expect(page.get_by_text("Quartet distance from the tree of one more concept")).to_be_visible()


def test_an_invalid_field_comes_into_view_unless_the_method_does_not_read_it(page, scope):
    page.goto(scope.url("trees"))
    options, method = page.get_by_text("and other options"), page.get_by_label("Method", exact=True)
    method.select_option("mrbayes")
    page.get_by_label("Characters").select_option("alignments")
    options.click()
    page.get_by_label("Generations").fill("5")
    options.click()
    page.get_by_role("button", name="Build the tree").click()
    expect(page.get_by_label("Generations")).to_be_focused()
    method.select_option("combined")
    page.get_by_role("button", name="Build the tree").click()
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()


def test_long_names_neither_widen_a_phones_page_nor_are_cut_off_on_a_laptop(page, user):
    name = "Turkic_without_loans_" * 4
    scope = site.make_dataset(user, evolve([*AWKWARD_NAMES[:4], name[:45]], 5).wordlist)
    snapshot, settings = take_snapshot(scope, name), TreeSettings(resamples=0)
    tree, other = (start_tree(scope, settings, name, snapshot).pk for _ in range(2))
    site.finish_jobs()
    curve = start_curve(scope, settings, name, snapshot, str(tree)).pk
    site.finish_jobs()
    for address in (
        scope.url("trees", like=tree),
        scope.url("tree", tree, branch=1),
        scope.url("tree-comparison", tree, reference=other),
        scope.url("curves", like=curve),
        scope.url("curve", curve),
    ):
        page.goto(address)
        for width, boxes in ((390, "html"), (1366, "html, .card, .scroll, .tree-side")):
            page.set_viewport_size({"width": width, "height": 800})
            hidden = page.locator(boxes).evaluate_all("all => all.map(box => box.scrollWidth - box.clientWidth)")
            assert not any(hidden), (address, width)
