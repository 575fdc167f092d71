"""A project leader and two students, from the invitation to the export."""

import pytest
from playwright.sync_api import expect

from engine.formats import read
from tests.browser.typist import press, settle
from tests.site import PASSWORD, finish_jobs, make_user
from tests.team import sets_of

pytestmark = pytest.mark.django_db(transaction=True)


def follow(page, *names):
    for name in names:
        page.get_by_role("link", name=name, exact=True).click()
        page.wait_for_load_state()


def push(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def tick(page, *labels):
    for label in labels:
        page.get_by_label(label, exact=True).check()


def invitation_link(leader):
    follow(leader, "Team", "Members")
    push(leader, "Create link")
    return leader.get_by_label("Invitation link").input_value()


def judge(page, concept, *sets):
    """Each set is the names of its languages, parted by spaces."""
    expect(page.get_by_role("heading", name=concept, exact=True)).to_be_visible()
    for languages in sets:
        for place, language in enumerate(languages.split()):
            page.locator(".word", has_text=language).click(modifiers=["Control"] if place else [])
        press(page, "+")
        settle(page)
    press(page, "Enter")
    settle(page)


def test_invite_assign_judge_blind_compare_adjudicate_approve_and_export(open_page, scope, tmp_path):
    leader, ann, bo = open_page(scope.user), open_page(), open_page()
    leader.on("dialog", lambda question: question.accept())
    leader.goto(scope.url("dataset"))

    # Ann is new here, and Bo has an account.
    ann.goto(invitation_link(leader))
    ann.get_by_label("Username").fill("ann")
    ann.get_by_label("Password:").fill(PASSWORD)
    ann.get_by_label("Password confirmation").fill(PASSWORD)
    push(ann, "Create account and join")
    make_user("bo")
    bo.goto(invitation_link(leader))
    follow(bo, "log in to yours")
    bo.get_by_label("Username").fill("bo")
    bo.get_by_label("Password").fill(PASSWORD)
    push(bo, "Log in")
    push(bo, "Join as bo")
    expect(bo.get_by_role("heading", name="Small")).to_be_visible()

    follow(leader, "Assignments")
    tick(leader, "water", "ann")
    push(leader, "Assign")
    expect(leader.get_by_text("Assigned “water” to ann.")).to_be_visible()
    ann.reload()
    follow(ann, "Inbox 1", "owner assigned “water” to you")
    judge(ann, "water", "English German Dutch Swedish", "Italian Spanish")

    follow(leader, "Blind rounds", "New round")
    tick(leader, "ann", "bo", "hand", "dog")
    leader.get_by_label("Start from the machine’s proposals").uncheck()
    push(leader, "Open the round")
    expect(leader.get_by_role("heading", name="Round 1")).to_be_visible()
    for student, dogs in ((ann, ["German Dutch Swedish Italian"]), (bo, ["German Dutch Swedish", "Italian"])):
        follow(student, "Team", "Judge blind")
        expect(student.locator(".set.judged")).to_have_count(0)
        expect(student.get_by_role("heading", name="hand", exact=True)).to_be_visible()
        press(student, "+", "a", "a", "a", "+", "b", "Enter")  # the cursor goes on to the next word without a set
        judge(student, "dog", "English", *dogs, "Spanish")

    leader.reload()
    expect(leader.get_by_text("2 of 2 concepts")).to_have_count(2)
    push(leader, "Close the round and compare")
    expect(leader.get_by_role("heading", name="Closing “Round 1”")).to_be_visible()
    finish_jobs()
    expect(leader.locator(".figures > div", has_text="kappa").locator("dd")).to_have_text("0.791")
    expect(leader.get_by_role("row", name="hand")).to_contain_text("agreed, taken over")

    follow(leader, "Adjudicate 1 concept")
    expect(leader.locator(".dispute tbody tr")).to_have_count(2)
    expect(leader.locator(".dispute select").first).to_be_focused()
    leader.keyboard.type("1Grimm’s law: k to h\n")
    expect(leader.get_by_role("row", name="dog")).to_contain_text("owner: Grimm’s law: k to h")
    assert sets_of(scope, "dog") == {"English", "German Dutch Swedish Italian", "Spanish"}

    follow(leader, "Dashboard", "Go through those awaiting approval")
    for concept in ("hand", "dog"):
        expect(leader.get_by_role("heading", name=concept, exact=True)).to_be_visible()
        leader.wait_for_load_state()
        leader.keyboard.press("}")
    expect(leader.get_by_role("heading", name="water", exact=True)).to_be_visible()
    leader.wait_for_load_state()
    leader.keyboard.press("ArrowDown")  # so the comment is typed ahead of its box
    leader.keyboard.type("@Is this @b")
    expect(leader.get_by_label("Comment", exact=True)).to_have_value("Is this @b")
    leader.keyboard.press("Tab")
    leader.keyboard.type("right?")
    leader.keyboard.press("Control+Enter")
    expect(leader.locator("#thread")).to_contain_text("Is this @bo right?")
    leader.keyboard.type("\\\\\\{Cite a source\n")  # typed while the page goes through its three views
    expect(leader.locator(".figures > div", has_text="approved").locator("dd")).to_have_text("2")
    follow(ann, "Team")
    expect(ann.get_by_text("water: Cite a source")).to_be_visible()
    bo.goto("/inbox/")
    expect(bo.get_by_text("owner mentioned you on German vasɐ in “water”")).to_be_visible()

    follow(leader, "Data")
    with leader.expect_download() as download:
        leader.get_by_role("button", name="CLDF").click()
    download.value.save_as(tmp_path / "export.zip")
    exported = read(tmp_path / "export.zip").wordlist
    set_of = {form.text: exported.word_sets().get(form.id) for form in exported.forms}
    assert set_of["kane"] == set_of["hʊnt"] != set_of["dɒɡ"]
    assert len({set_id for set_id in set_of.values() if set_id}) == 7
