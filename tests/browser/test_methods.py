from playwright.sync_api import expect

from tests import site


def test_a_run_is_started_compared_and_regrouped_with_the_slider(page, judged):
    page.goto(judged.url("runs"))
    page.get_by_role("link", name="New run").click()
    page.get_by_label("Method", exact=True).select_option("sca")
    page.get_by_label("Comparison only").check()
    page.get_by_role("button", name="Start the run").click()
    expect(page.get_by_role("link", name="SCA · UPGMA")).to_be_visible()
    site.finish_jobs()
    page.get_by_role("link", name=" of 5").click()

    worst = page.locator("#differences").get_by_role("link").last
    worst.click()
    expect(page.get_by_role("link", name=f"Open “{worst.inner_text()}” in the review")).to_be_visible()
    page.get_by_label("Concept", exact=True).select_option(label="hand")
    expect(page.get_by_role("link", name="Open “hand” in the review")).to_be_visible()
    page.get_by_role("slider").press("End")
    expect(page.locator("#set-count")).to_have_text("5")
    expect(page.locator(".misplaced")).to_have_count(2)

    page.get_by_role("button", name="Keep for comparison").click()
    expect(page.locator("table.runs tbody tr")).to_have_count(2)
    site.finish_jobs()
    expect(page.locator("table.runs tbody tr").first).to_contain_text("1.00")
