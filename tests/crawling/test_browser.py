"""The add-on beside scrapy-playwright and a real Chromium."""

import json
import shutil
from importlib.util import find_spec

import pytest
from hosting import ADDON, host_crawl
from loopback import redirect
from newsroom import paged_story, paragraphs

pytestmark = pytest.mark.skipif(
    not (shutil.which("chromium") and find_spec("scrapy_playwright")),
    reason="needs chromium on PATH and the package scrapy-playwright",
)


def scripted(pages):
    """Each page's body, its pager included, is made by a script some time after it has loaded."""
    shells = {}
    for path, page in pages.items():
        head, _, body = page.removesuffix("</body></html>").partition("<body>")
        script = f"setTimeout(() => document.body.innerHTML = {json.dumps(body)}, 200)".replace(
            "<", "\\x3c"
        )
        shells[path] = (
            f'{head}<body><div id="app"></div><script>onload = () => {script}</script></body></html>'
        )
    return shells


def test_every_page_of_a_story_is_read_in_the_browser(serve, tmp_path):
    names = ["plain", "own-tab", "without-browser", "moved"]
    site, other = serve(), serve(scripted(paged_story("moved", "/moved/read")))
    for name in names:
        site.pages |= scripted(paged_story(name, f"/{name}/read"))
    # A browser follows redirects by itself.
    site.pages["/moved/read?page=2"] = redirect(other.url("/moved/read?page=2"))
    # With one tab, a page that left its own open would hold up the rest for good.
    settings = ADDON | {"PLAYWRIGHT_MAX_PAGES_PER_CONTEXT": 1}
    items, _ = host_crawl(
        "browser_spider.py",
        site,
        [f"/{name}/read" for name in names],
        settings,
        tmp_path,
    )

    for name in ("plain", "own-tab"):
        article = items[f"/{name}/read"]["article"]
        assert article["text"].split("\n\n") == [
            one for n in (1, 2, 3) for one in paragraphs(f"{name}/{n}")
        ]
        assert (len(article["pages"]), article["complete"]) == (3, True)
    assert "article" not in items["/without-browser/read"]
    moved = items["/moved/read"]["article"]
    assert (moved["pages"], moved["stop_reason"]) == (
        [site.url("/moved/read")],
        "off_site",
    )
