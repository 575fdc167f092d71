import os
import threading
import time

import pytest
from django.conf import settings
from django.core.signals import request_finished, request_started
from django.test import Client
from playwright.sync_api import expect, sync_playwright

from tests.needs import program

# Playwright's event loop runs in the test's thread, where Django would otherwise refuse queries.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    chromium = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def server_at_rest(transactional_db):
    """Waits for the requests that closed pages left behind: emptying the tables would deadlock with them."""
    answering = set()

    def started(**signal):
        answering.add(threading.current_thread())

    def finished(**signal):
        answering.discard(threading.current_thread())

    request_started.connect(started)
    request_finished.connect(finished)
    yield
    quiet_looks = 0
    for _ in range(400):
        time.sleep(0.05)
        busy = any(thread.is_alive() and thread is not threading.main_thread() for thread in list(answering))
        if (quiet_looks := 0 if busy else quiet_looks + 1) == 6:
            break
    request_started.disconnect(started)
    request_finished.disconnect(finished)


@pytest.fixture
def open_page(browser, live_server, server_at_rest):
    """Opens a window as a user, or logged out. A script error in any of them fails the test."""
    contexts, errors = [], []

    def open_as(user=None):
        context = browser.new_context(base_url=live_server.url, viewport={"width": 1280, "height": 800})
        contexts.append(context)
        if user:
            client = Client()
            client.force_login(user)
            name = settings.SESSION_COOKIE_NAME
            context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": live_server.url}])
        context.on("weberror", lambda error: errors.append(str(error.error)))
        context.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        return context.new_page()

    yield open_as
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def page(open_page, user):
    return open_page(user)
