import shutil
from dataclasses import dataclass, field

import pytest
from playwright.sync_api import expect, sync_playwright

from newsclip.cli import main

expect.set_options(timeout=15_000)  # only a failure waits so long


@pytest.fixture(scope="module")
def browser():
    """Not for the session: while Playwright runs, no other test could start an event loop."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@dataclass
class Tab:
    page: object
    requests: list = field(default_factory=list)  # all but the file itself
    errors: list = field(default_factory=list)  # refusals by the policy included


@pytest.fixture
def browse(browser):
    """`browse(path)` opens a file in a new `Tab`."""
    contexts = []

    def open_file(path, fragment="", **options):
        contexts.append(
            browser.new_context(
                permissions=["clipboard-read", "clipboard-write"], **options
            )
        )
        tab = Tab(contexts[-1].new_page())
        tab.page.on(
            "request",
            lambda one: one.url == path.as_uri() or tab.requests.append(one.url),
        )
        tab.page.on(
            "console", lambda one: one.type == "error" and tab.errors.append(one.text)
        )
        tab.page.on("pageerror", tab.errors.append)
        tab.page.goto(path.as_uri() + fragment)
        return tab

    yield open_file
    for context in contexts:
        context.close()


@pytest.fixture
def view(tmp_path):
    """`view(content, *options)` saves the content as `name`, and gives the path of its view."""

    def write(content, *options, name="page.html"):
        source, output = (
            tmp_path / name,
            tmp_path / f"view-{len(list(tmp_path.iterdir()))}.html",
        )
        source.write_bytes(content if isinstance(content, bytes) else content.encode())
        assert main(["view", str(source), "-o", str(output), *options]) == 0
        return output

    return write
