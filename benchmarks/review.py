"""Key to paint on the concept page, in Chromium, against `cognateweb serve` while its worker learns from the review.

usage: python -m benchmarks.review [LIST...]
"""

import shutil
import sys
import time
from collections import defaultdict
from dataclasses import replace

import numpy as np
from playwright.sync_api import Page, sync_playwright

from engine.formats import read, to_bytes
from tests.live_site import LiveSite, laptop_site
from tests.needs import SHARED
from tests.servers import scratch_folder

LISTS = ("rama2018-ie", "lexibank-grollemundbantu")
CONCEPTS = 15
PAUSE_MS = 400  # from one timed key to the next: a quick reviewer
PASSWORD = "a benchmark password"

# What is timed, the keys that lead up to it, and the key itself.
STEPS = [
    ("next concept", [], "]"),
    ("move a word", ["End"], "a"),
    ("split off", [], "+"),
    ("merge two sets", [], "Shift+A"),
    ("undo", [], "Control+z"),
    ("doubt", [], "?"),
    ("add a gap", ["Home", "ArrowRight"], "-"),
    ("accept, and open the next", [], "Enter"),
]

# From the key's own time stamp to the first task after the frame that shows the new board.
STOPWATCH = """() => {
  let pressed;
  document.addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
  window.nextPaint = () => (window.painted = new Promise((done) => {
    const afterFrame = new MessageChannel();
    afterFrame.port1.onmessage = () => done(performance.now() - pressed);
    const onBoard = () => requestAnimationFrame(() => afterFrame.port2.postMessage(null));
    document.addEventListener("review:board", onBoard, { once: true });
  }), null);
}"""


def upload_unjudged(page: Page, site: LiveSite, name: str) -> None:
    wordlist = replace(read(SHARED / f"corpus/wordlists/{name}.tsv").wordlist, judgments=[], sets=[])
    client = site.client_of("reviewer")
    dataset = client.finish(client.upload("/api/v1/datasets/", f"{name}.tsv", to_bytes(wordlist, "tsv")))
    client.finish(client.post(f"/api/v1/datasets/{dataset}/runs/"))
    page.goto(f"/datasets/{dataset}/review/?order=list")
    page.wait_for_selector(".evidence-word")


def time_keys(page: Page) -> dict[str, list[float]]:
    page.evaluate(STOPWATCH)
    timings = defaultdict(list)
    for _ in range(CONCEPTS):
        for step, lead_up, key in STEPS:
            for other in lead_up:
                page.keyboard.press(other)
                time.sleep(PAUSE_MS / 1000)
            page.evaluate("nextPaint()")
            page.keyboard.press(key)
            time.sleep(PAUSE_MS / 1000)  # asking for the result meanwhile would take a core from the page
            timings[step].append(page.evaluate("painted"))
    return timings


def main(names: list[str]) -> None:
    with scratch_folder() as folder, laptop_site(folder) as site, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=f"http://127.0.0.1:{site.port}", viewport={"width": 1280, "height": 800})
        page.goto(site.first_account_path())
        for field, value in (("username", "reviewer"), ("password1", PASSWORD), ("password2", PASSWORD)):
            page.fill(f"[name={field}]", value)
        page.get_by_role("button", name="Create account").click()
        page.wait_for_url("/")
        columns = []
        for name in names:
            upload_unjudged(page, site, name)
            columns.append(time_keys(page))
    print("| median (95th percentile), ms |", " | ".join(f"`{name}`" for name in names), "|")
    print("|---" * (len(names) + 1) + "|")
    for step, _, _ in STEPS:
        cells = ("{:.0f} ({:.0f})".format(*np.percentile(timings[step], [50, 95])) for timings in columns)
        print(f"| {step} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main(sys.argv[1:] or list(LISTS))
