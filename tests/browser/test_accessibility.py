"""axe-core on every page that the URL list has, and on the concept page's other states."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests import site
from tests.browser.typist import press, settle
from tests.browser.walks import furnished_pages

RUN = """async (rules) => (await axe.run(rules ? { runOnly: rules } : {})).violations
  .filter(({ impact }) => impact === "serious" || impact === "critical")
  .map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 160)} ${nodes[0].any[0]?.message ?? ""}`)"""
SCRIPT = Axe().axe_script


def serious_faults(page):
    """All rules in the light theme, and contrast again in the dark one."""
    page.evaluate(SCRIPT)
    faults = page.evaluate(RUN, None)
    page.emulate_media(color_scheme="dark")
    faults += [f"dark {fault}" for fault in page.evaluate(RUN, ["color-contrast"])]
    page.emulate_media(color_scheme="light")
    return [f"{page.url} {fault}" for fault in faults]


@pytest.mark.sweep
def test_no_page_has_a_serious_fault(page, user):
    _, paths = furnished_pages(user)
    faults = []
    for path in paths:
        page.goto(path)
        if path.startswith("/api/"):
            expect(page.locator(".info .title")).to_be_visible()
        faults += serious_faults(page)
    assert not faults, "\n".join(faults)


def test_no_state_of_the_concept_page_has_a_serious_fault(page, scope):
    site.propose(scope)
    page.goto(scope.url("review"))
    settle(page)
    expect(page.locator(".evidence-word")).to_be_visible()
    faults = serious_faults(page)
    for keys in (["?", "<", " "], ["0"], [":"], ["/", "a"], ['"'], ["#"], ["!"], ["_"], ["\\", "\\"]):
        press(page, *keys)
        faults += serious_faults(page)
        press(page, "Escape")
    assert not faults, "\n".join(faults)
