import shutil
from dataclasses import dataclass, field

import pytest
from playwright.sync_api import expect, sync_playwright

from newsclip.cli import main

expect.set_options(timeout=15_000)  # only a failure waits so long


PROGRAMS = {
    "chromium": ("chromium", "chromium-browser"),
    "firefox": ("firefox-esr", "firefox"),
}
SCREENS = {
    "desktop": {"width": 1280, "height": 800},
    "phone": {"width": 360, "height": 640},
}


@pytest.fixture(scope="module", params=PROGRAMS)
def browser(request):
    """Not for the session: Playwright keeps other tests from starting an event loop."""
    path = next(filter(None, map(shutil.which, PROGRAMS[request.param])), None)
    if path is None:
        pytest.skip(f"{request.param} is not on PATH")
    # This channel drives an unpatched Firefox, through WebDriver BiDi.
    channel = "moz-firefox" if request.param == "firefox" else None
    with sync_playwright() as playwright:
        launcher = getattr(playwright, request.param)
        yield launcher.launch(executable_path=path, channel=channel)


@pytest.fixture(params=SCREENS)
def screen(request):
    """Run a test at each width, as `browse(path, viewport=screen)`."""
    return SCREENS[request.param]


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
        if browser.browser_type.name == "chromium":
            options["permissions"] = ["clipboard-read", "clipboard-write"]
        contexts.append(browser.new_context(**options))
        tab = Tab(contexts[-1].new_page())
        tab.page.on(
            "request",
            lambda one: one.url == path.as_uri() or tab.requests.append(one.url),
        )
        tab.page.on(
            "console", lambda one: one.type == "error" and tab.errors.append(one.text)
        )
        tab.page.on("pageerror", lambda error: tab.errors.append(error))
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
