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
def window(request):
    """One for a module, as opening it takes longer than a test.

    Not for the session: Playwright keeps other tests from starting an event loop.
    """
    path = next(filter(None, map(shutil.which, PROGRAMS[request.param])), None)
    if path is None:
        pytest.skip(f"{request.param} is not on PATH")
    is_firefox = request.param == "firefox"
    with sync_playwright() as playwright:
        # This channel drives an unpatched Firefox, through WebDriver BiDi.
        browser = getattr(playwright, request.param).launch(
            executable_path=path, channel="moz-firefox" if is_firefox else None
        )
        clipboard = None if is_firefox else ["clipboard-read", "clipboard-write"]
        yield browser.new_page(permissions=clipboard)
        browser.close()


@pytest.fixture(params=SCREENS)
def screen(request):
    """Run a test at each width, as `browse(path, viewport=screen)`."""
    return SCREENS[request.param]


@dataclass
class Tab:
    page: object
    requests: list = field(default_factory=list)
    errors: list = field(default_factory=list)  # refusals by the policy included


@pytest.fixture
def browse(window):
    """`browse(path)` opens a file in place of the last, and gives the `Tab`."""
    tab = Tab(window)
    listeners = {
        "request": lambda one: one.url.startswith("http") and tab.requests.append(one),
        "console": lambda one: one.type == "error" and tab.errors.append(one.text),
        "pageerror": lambda error: tab.errors.append(error),
    }

    def open_file(path, fragment="", viewport=SCREENS["desktop"]):
        window.goto("about:blank")  # or a new fragment alone would not load the file
        window.set_viewport_size(viewport)
        window.goto(path.as_uri() + fragment)
        return tab

    for event, listener in listeners.items():
        window.on(event, listener)
    yield open_file
    for event, listener in listeners.items():
        window.remove_listener(event, listener)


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
