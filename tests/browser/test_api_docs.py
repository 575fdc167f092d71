from playwright.sync_api import expect

from annotation.accounts.services import create_token


def test_the_reference_loads_from_the_site_alone_and_can_call_it(open_page, live_server, user):
    page, asked = open_page(), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto("/api/v1/docs/")
    page.get_by_role("button", name="Authorize", exact=True).click()
    page.get_by_role("textbox").last.fill(f"Token {create_token(user, 'docs')}")
    page.get_by_role("button", name="Apply credentials").click()
    page.get_by_role("button", name="Close").last.click()
    page.get_by_text("Account", exact=True).click()
    page.get_by_text("Get account", exact=True).click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"username": "owner"')
    assert all(url.startswith(live_server.url) for url in asked)
