"""A click or a key too many signs nothing that was not seen."""

from playwright.sync_api import expect

from annotation.access.models import Role
from annotation.accounts.models import User
from annotation.exchange.snapshots import take_snapshot
from annotation.history.models import Edit
from annotation.review import judging
from annotation.review.models import Sheet
from annotation.teams import discussion, invitations
from annotation.teams.models import Round
from engine.cognates.settings import Settings
from tests import site
from tests.annotation.exchange.files import imported, uploaded
from tests.browser.test_concept_page import sets_on, show, word
from tests.browser.typist import press, settle


def slow_double_click(page, button, between):
    """The second click comes after the page has answered the first."""
    box = button.bounding_box()
    page.mouse.move(box["x"] + 20, box["y"] + 10)
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        between()


def test_a_double_click_accepts_one_concept_and_takes_one_suggestion(page, scope):
    site.propose(scope, Settings(method="edit", threshold=0.3))
    show(page, scope, "tooth")
    for number, button in enumerate((page.locator("#suggestions button").first, page.locator("#head .primary"))):
        button.dblclick()
        settle(page)
        page.wait_for_timeout(500)  # a concept that has only just opened is not accepted
        slow_double_click(page, button, lambda: settle(page))
        assert Edit.objects.count() == 2 * number + 2


def test_a_second_enter_after_a_dialog_accepts_nothing(page, scope):
    site.propose(scope)
    press(show(page, scope), '"', *"a note")
    press(page, "Enter", "Enter")
    press(page, "Enter")
    expect(word(page, "English")).to_contain_text("note")
    assert not Sheet.objects.exclude(status="open").exists()
    press(page, "ArrowDown", "Enter")
    expect(page.locator("h1")).to_have_text("dog")


def test_enter_accepts_no_concept_that_was_not_yet_on_the_screen_nor_one_at_a_prompt(page, scope):
    site.propose(scope)
    held = []
    page.route("**/act/*", lambda route: held.append(route), times=1)
    with show(page, scope).expect_request("**/act/*"):
        page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    held[0].continue_()
    expect(page.locator("#status")).to_have_text("“dog” had only just opened, and was not accepted.")
    press(page, "?", "&", "Enter")
    assert list(Sheet.objects.exclude(status="open").values_list("concept__name", flat=True)) == ["hand"]
    press(page, "Enter")
    expect(page.locator("h1")).to_have_text("water")


def test_an_abandoned_move_moves_nothing_later(page, judged):
    show(page, judged).get_by_role("button", name="Move to…").click()
    word(page, "Italian").click()
    page.locator("[data-letter=A] .letter").click()
    page.get_by_role("button", name="Move to…").click()
    page.locator("#queue").get_by_text("dog").click()
    expect(page.locator("h1")).to_have_text("dog")
    page.locator("[data-letter=B] .letter").click()
    settle(page)
    assert not Edit.objects.exists()


def test_the_cursor_goes_to_a_word_that_is_added(page, judged):
    press(show(page, judged), "_")
    page.locator("dialog").get_by_label("Form").fill("pɔː")
    press(page, "Enter")
    expect(page.locator(".cursor .form")).to_have_text("pɔː")


def test_reload_undo_and_redo_show_the_same_sets_under_the_same_letters(page, scope):
    site.propose(scope)
    press(show(page, scope), "Enter")
    seen, proposal = sets_on(page), page.locator("#board").get_attribute("data-proposal")
    site.finish_jobs()  # which learn from the concept that was accepted
    assert str(site.board_of(scope, "dog").proposal.pk) != proposal
    page.reload()
    for keys in ([], ["Enter", "Control+z"], ["Control+y", "Control+z"]):
        settle(page)
        press(page, *keys)
        assert (sets_on(page), page.locator("#board").get_attribute("data-proposal")) == (seen, proposal)


def test_undoing_a_bulk_accept_opens_its_concepts_in_the_queue(page, scope):
    site.propose(scope)
    page.goto(scope.url("accept-certain", certainty=1))
    page.locator("form[method=post] .primary").click()
    page.wait_for_url(lambda address: "certain" not in address)
    expect(show(page, scope).locator(".queue-progress")).to_contain_text("5 of 5 done")
    press(page, "Control+z")
    expect(page.locator(".queue-progress")).to_contain_text("0 of 5 done")
    expect(page.locator("#queue a.open")).to_have_count(5)


def test_a_double_click_joins_once_and_opens_one_round(open_page, scope):
    guest, owner = open_page(), open_page(scope.user)
    guest.goto(invitations.invite(scope, Role.ANNOTATOR)[1])
    for label, text in (("Username", "ann"), ("Password:", site.PASSWORD), ("confirmation", site.PASSWORD)):
        guest.get_by_label(label).fill(text)
    guest.get_by_role("button", name="Create account and join").dblclick()
    expect(guest.locator("h1")).to_have_text("Small")
    assert User.objects.count() == 2

    owner.goto(scope.url("round-new"))
    for label in ("ann", "owner", "dog"):
        owner.get_by_label(label, exact=True).check()
    owner.get_by_label("Size of the random sample").fill("3")
    owner.keyboard.press("Enter")
    expect(owner.locator("#chosen-count")).to_have_text("3")
    owner.get_by_role("button", name="Open the round").dblclick()
    expect(owner.locator("h1")).to_have_text("Round 1")
    assert Round.objects.get().layers.first().sheets.count() == 3


def test_enter_in_a_field_neither_imports_nor_saves_a_profile(page, judged):
    posts = []
    page.on("response", lambda response: response.status == 204 and posts.append(response.url))
    upload = uploaded(judged.user, "Concept,Up,Down\nfire,pa,ba")
    page.goto(f"/uploads/{upload.pk}/")
    page.get_by_label("Name").first.fill("Mine")
    page.keyboard.press("Enter")
    page.wait_for_load_state("networkidle")
    page.goto(judged.url("profile", judged.dataset.languages.first().pk))
    page.locator("[name=sounds]").first.fill("q")
    with page.expect_response("**/preview/"):
        page.keyboard.press("Enter")
    assert not posts
    assert not Edit.objects.exists()


def test_find_reaches_a_concept_that_the_filter_hides_and_a_set_by_its_name(page, judged):
    judging.reopen(judged, site.seen(site.board_of(judged, "hand")))
    page.goto(judged.url("review", only="open"))
    expect(page.locator("#queue a")).to_have_count(1)
    settle(page)
    press(page, "/", *"dog", "Enter")
    expect(page.locator("h1")).to_have_text("dog")
    press(page, "/", *"set 6", "Enter")
    expect(page.locator(".cursor .language")).to_have_text("Spanish")


def test_a_mention_leads_to_its_comment_and_the_answer_goes_back(open_page, judged):
    student, board = site.add_member(judged, "student", Role.ANNOTATOR), site.board_of(judged, "hand")
    romance = board.group("B").cognate_set.pk
    for number in range(12):
        discussion.add_comment(judged, board.concept.pk, f"Remark {number}", set_id=romance)
    discussion.add_comment(judged, board.concept.pk, "Sure, @student?", set_id=romance)
    page = open_page(student.user)
    page.goto("/inbox/")
    page.get_by_role("link", name="mentioned you").click()
    expect(page.locator("#thread .wanted")).to_contain_text("Sure,")
    expect(page.locator("#thread .wanted")).to_be_in_viewport()
    expect(page.locator(".cursor")).to_contain_text("Italian")
    expect(page.locator(".word .badge", has_text="@")).to_have_count(1)
    page.get_by_label("Comment", exact=True).fill("Quite.")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#thread li.reply")).to_contain_text("Quite.")
    assert judged.user.notices.count() == 1


def test_a_laptop_shows_whole_verbs_and_which_morpheme_of_a_word_is_meant(page, user):
    compound = "t a ŋ + k u a n t a + k u a n t a + p a + p a"
    rows = [f"{n}\tL{n}\tmoon\t{compound}\t1 2 2 {3 + n} {3 + n}" for n in range(1, 4)]
    scope = imported(user, "\n".join(["ID\tDOCULECT\tCONCEPT\tTOKENS\tCOGIDS", *rows]))
    page.set_viewport_size({"width": 1366, "height": 768})
    hidden = "all => all.map(one => one.scrollWidth - one.clientWidth)"
    forms = show(page, scope, "moon").locator("[data-letter=C] .form")
    assert forms.evaluate_all("all => all.map(one => one.lastChild.tagName)") == ["SPAN", "MARK"]
    assert not any(forms.evaluate_all(hidden))

    scope = site.make_dataset(user, site.small_wordlist())
    site.propose(scope, Settings(method="edit", threshold=0.3))
    verbs = show(page, scope, "tooth").locator("#suggestions .verb", has_text="merge")
    assert set(verbs.evaluate_all(hidden)) == {0}


def test_times_are_in_the_browsers_zone_and_say_so(page, judged):
    take_snapshot(judged, "First")
    page.context.new_cdp_session(page).send("Emulation.setTimezoneOverride", {"timezoneId": "Asia/Tokyo"})
    page.goto("/")
    page.goto(judged.url("exports"))
    expect(page.get_by_role("row", name="First")).to_contain_text("JST")
