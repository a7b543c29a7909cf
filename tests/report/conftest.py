import os
import shutil

import pytest

from tests.results.conftest import analysis_of, demo  # noqa: F401


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_report(browser):
    """Open an analysis's report. Any request, script error or dialog fails the test."""
    context = browser.new_context(offline=True)
    faults = []

    def open_(analysis):
        page = context.new_page()
        address = analysis.report_path.as_uri()
        page.on("request", lambda request: request.url == address or faults.append(request.url))
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("console", lambda message: faults.append(message.text))
        page.goto(address)
        page.wait_for_selector("body[data-ready]")
        return page

    yield open_
    context.close()
    assert not faults
