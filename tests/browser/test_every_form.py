"""A walk over every form, dialog and button that writes: with the network cut, the session ended, and sent twice."""

import re
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from django.conf import settings
from django.core.files.base import ContentFile
from django.db import connection, transaction
from django.test import Client
from django.urls import resolve, reverse
from playwright.sync_api import expect

from annotation.access.models import Role
from annotation.detection.runs import start_run
from annotation.exchange.snapshots import take_snapshot
from annotation.teams import invitations
from tests import site
from tests.browser.walks import furnished_pages
from tests.site import PASSWORD
from tests.team import blind_round

WRITERS = "form[method=post], form[hx-post], button[hx-post]"
LIST = {"name": "list.csv", "mimeType": "text/csv", "buffer": b"Concept,Danish,Norwegian\nhand,hon,han\n"}
ARCHIVE = {
    "name": "a.zip",
    "mimeType": "application/zip",
    "buffer": Path("tests/first_format/archive.zip").read_bytes(),
}
# Types into each empty field, and returns the button that sends them.
FILL = """(writer, password) => {
  for (const details of document.querySelectorAll("details")) details.open = true;
  if (writer.popover) writer.showPopover();
  for (const box of writer.querySelectorAll(":is([name=concept], [name=person])[type=checkbox]"))
    if (!box.checked) box.click();
  for (const field of writer.elements ?? []) {
    const typed = { text: "walk", textarea: "walk", password, email: "walk@example.org" }[field.type];
    if (typed && !field.value && (field.required || field.type === "textarea")) field.value = typed;
    if (field.name === "group") field.dispatchEvent(new Event("input", { bubbles: true }));
    if (field.type === "select-one" && !field.value && field.required) field.selectedIndex = 1;
  }
  return writer.elements ? [...writer.elements].find((one) => one.type === "submit") : writer;
}"""
TYPED = "(writer) => writer.elements ? [...new FormData(writer)].filter(([, value]) => !value.size && value.trim) : []"
# What answering any request may write.
BOOKKEEPING = re.compile(r'(INSERT INTO|UPDATE|DELETE FROM) "(api_receipt|django_session|axes_\w+)"')
POSTED_TO = re.compile(r"""(?:method="post" action|hx-post)="{% \w+ '([\w-]+)'""")
# These refuse what the walk types, or answer with a part of the page.
NOT_REPEATED = {"login", "source-add", "source-correct", "member-leave", "member-add", "tree-reference", "profile file"}
NOT_REPEATED |= {"comment-remove", "job-cancel"}
UNREACHED = {"profile-preview", "demo", "evaluate-runs", "round-take-over"}


def pages_of_work_under_way(user):
    """The forms that the furnished dataset, where all is done, does not show."""
    fresh, begun = (site.make_dataset(user, site.small_wordlist()) for _ in range(2))
    site.propose(begun)
    take_snapshot(begun, "First")
    round_ = blind_round(fresh, [fresh, site.add_member(fresh, "student", Role.ANNOTATOR)], "dog")[0]
    invitation = invitations.invite(site.make_dataset(site.make_user("host"), site.small_wordlist()), Role.VIEWER)[1]
    return [
        fresh.url("dataset"),
        fresh.url("round", round_.pk),
        begun.url("publishing"),
        begun.url("accept-certain", certainty=50),
        reverse("job", args=[start_run(begun).job_id]),
        invitation,
    ]


def writers_on(page, path):
    """The form of each dialog that the page opens, and then its own forms and buttons."""
    page.goto(path)
    if page.locator("#evidence").count():
        page.wait_for_selector("#evidence section")
    openers = page.locator("[hx-target='#dialog'][hx-get]").element_handles()
    for opener in {re.sub(r"\d+", "", one.get_attribute("hx-get")): one for one in openers}.values():
        opener.evaluate("(button) => button.click()")
        expect(page.locator("dialog[open]"), opener.get_attribute("hx-get")).to_be_visible()
        if page.locator("#link-concept").count():
            page.locator("#link-concept").select_option(index=1)
            page.wait_for_selector("dialog form")
        yield from page.locator("dialog").locator(WRITERS).element_handles()
        page.keyboard.press("Escape")
    yield from page.locator(WRITERS).element_handles()


def second_effect(client, request, fields, file):
    """What the second of two equal requests writes, or `None` if the first is refused. Neither is kept."""
    headers, statements = {name: request.headers[name] for name in ("idempotency-key", "hx-request")}, []

    def note(execute, sql, *rest):
        statements.append(sql)
        return execute(sql, *rest)

    def send():
        upload = {"file": ContentFile(file["buffer"], file["name"])} if file else {}
        return client.post(request.url, fields | upload, headers=headers)

    cookies = client.cookies.output(header="")
    with transaction.atomic():
        acted = send().status_code in (201, 204)
        with connection.execute_wrapper(note):
            send()
        transaction.set_rollback(True)
    client.cookies.load(cookies)
    if not acted:
        return None
    return [sql for sql in statements if sql.startswith(("INSERT", "UPDATE", "DELETE")) and not BOOKKEEPING.match(sql)]


@pytest.mark.sweep
def test_every_write_keeps_its_text_when_it_fails_and_acts_once(page, user):
    paths, client, sent, effects = furnished_pages(user)[1] + pages_of_work_under_way(user), Client(), [], {}
    client.force_login(user)
    page.on("dialog", lambda question: question.accept())
    session = next(one for one in page.context.cookies() if one["name"] == settings.SESSION_COOKIE_NAME)
    notice = page.locator("#toast:visible, dialog[open] .notice.error:visible")

    def cut(route):
        if route.request.method != "POST" or "/pulse/" in route.request.url:
            return route.fallback()
        sent.append(route.request)
        return route.abort()

    for path in paths:
        for writer in writers_on(page, path):
            address = writer.get_attribute("action") or writer.get_attribute("hx-post") or path
            name = resolve(urlsplit(address).path).url_name + " file" * (writer.get_attribute("class") == "upload")
            if name in effects:
                continue
            file = ARCHIVE if name == "archives" else LIST
            button, upload = writer.evaluate_handle(FILL, PASSWORD).as_element(), writer.query_selector("[type=file]")
            typed = writer.evaluate(TYPED)

            def submit(button=button, upload=upload, file=file):
                if upload:
                    upload.set_input_files(file)
                if button:
                    button.click()

            page.route("**", cut)
            submit()
            expect(notice, name).to_contain_text("Not saved. The server cannot be reached.")
            page.unroute("**")
            lost = sent.pop()
            if getattr(resolve(urlsplit(lost.url).path).func, "login_required", True):
                page.context.clear_cookies(name=session["name"])
                with page.expect_request(lambda request, lost=lost: request.url == lost.url) as again:
                    submit()
                expect(notice, name).to_contain_text("Not saved. You have been logged out.")
                page.context.add_cookies([session])
                assert again.value.headers["idempotency-key"] == lost.headers["idempotency-key"], name
            assert writer.evaluate(TYPED) == typed, name
            page.evaluate("document.getElementById('toast').hidden = true")
            fields = parse_qs(lost.post_data or "", keep_blank_values=True) if not upload else dict(typed)
            effects[name] = second_effect(client, lost, fields, upload and file)
    assert {name: written for name, written in effects.items() if written} == {}
    assert {name for name, written in effects.items() if written is None} - NOT_REPEATED == set()
    templates = "".join(path.read_text() for path in Path("templates").rglob("*.html"))
    assert set(POSTED_TO.findall(templates)) - effects.keys() == UNREACHED
