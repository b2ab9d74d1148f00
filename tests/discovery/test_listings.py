from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html

from newsclip.discovery.listings import next_listing_page
from newsclip.options import Options
from newsclip.urls import absolute_url
from newsclip.workers.scanning import scan_page

SITE = "https://gazette.example"
DECOYS = """
    <a href="/sport/">Next: Sport</a> <a href="/sport/page/2/">2</a> <a href="/sport">More</a>
    <a href="/older-drivers">Older drivers warned</a> <a href="#">Next</a>
    <a href="/world/2026/03/ferry">What comes next</a> <a href="/world/2/">Europe</a>
    <a rel="next" href="https://other.example/world/page/2/">Next</a>
"""


def next_page(path, links):
    markup = "".join(f'<a href="{href}">{text}</a>' for href, text in links.items())
    return found(path, markup)


def found(path, markup):
    root = html.fromstring(f"<html><body>{DECOYS}{markup}")
    url = next_listing_page(root, SITE + path, partial(absolute_url, base=SITE + path))
    return url and url.removeprefix(SITE)


@pytest.mark.parametrize(
    "markup",
    [
        '<link rel="next" href="/x?c=ab">',
        '<a rel="nofollow Next" href="/x?c=ab">A link whose text is far too long for a pager</a>',
        '<a href="/x?c=ab">« Older Posts</a>',
        '<a href="/x?c=ab"><i></i> <span>Ältere Beiträge</span></a>',
    ],
)
def test_a_declared_link_is_believed(markup):
    assert found("/world/", markup) == "/x?c=ab"


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ('<button data-href="?page=2">Load more</button>', "/world/?page=2"),
        ('<button data-icon="/spin.gif" hx-get="/more?at=9"><b>Mehr laden</b></button>', "/more?at=9"),
        (f'<a href="#" data-count="9" data-url="{SITE}/more/9">Older posts</a>', "/more/9"),
        ("""<input value="Show more" onclick="location.href='/more/9'">""", "/more/9"),
        ('<div data-next="/more/9"><button>More stories…</button></div>', "/more/9"),
        ('<button data-url="/share">Share</button>', None),
        ('<button data-url="https://other.example/more">Load more</button>', None),
        ('<button data-url="/more/{page}" data-page="2">Load more</button>', None),
    ],
)  # fmt: skip
def test_a_load_more_button_that_carries_its_address(markup, expected):
    page = f"<html><body>{DECOYS}{markup}".encode()
    scan = scan_page(
        page, "text/html; charset=utf-8", f"{SITE}/world/", "auto", Options(), "always"
    )
    assert scan.next_page == (expected and SITE + expected)


@pytest.mark.parametrize(
    ("path", "links", "expected"),
    [
        ("/world/", {"page/20/": "Last", "page/3/": "3", "page/2/": "2", "page/1/": "1"}, "/world/page/2/"),
        ("/world/page/2/", {"/world/": "Next entries", "../3/": "Previous entries"}, "/world/page/3/"),
        ("/world?page=250", {"?page=249": "‹", "?page=251": "»"}, "/world?page=251"),
        ("/world", {"?page=0": "1", "?page=1": "2", "?page=2": "3"}, "/world?page=1"),
        ("/world?sort=new", {"?p=2&sort=new": "2", "?p=2&sort=old": "2"}, "/world?p=2&sort=new"),
        ("/world?start=10", {"?start=0": "1", "?start=30": "4", "?start=20": "3"}, "/world?start=20"),
        ("/world/index.html", {"index_2.html": "下一页"}, "/world/index_2.html"),
        ("/world/9", {"8": "8", "10": "10"}, "/world/10"),
        ("/2026/03/", {"/2026/04/": "Next", "page/2/": "2"}, "/2026/03/page/2/"),
        ("/world?after=ab", {"?before=ac": "Previous", "?after=cd": "Load more"}, "/world?after=cd"),
        ("/world?from=10", {"?from=0": "Back", "?from=20": "Next"}, "/world?from=20"),
        ("/", {"/latest/page/2": "Next page"}, "/latest/page/2"),
        ("/world/page/20/", {"../19/": "Next entries", "/world/": "1"}, None),
        ("/world/", {"page/20/": "20", "?cat=2": "Asia", "?lang=de": "Deutsch"}, None),
        ("/world/", {"/sport?page=2": "More stories"}, None),
        ("/2026/10/", {"/2026/11/": "Next"}, None),
        ("/archive/2025", {"2026": "2026"}, None),
        ("/", {"/?p=2": "Hello, world"}, None),
    ],
)  # fmt: skip
def test_pagers(path, links, expected):
    assert next_page(path, links) == expected


@settings(derandomize=True, deadline=None)
@given(
    st.sampled_from(
        ["/w/page/{}/", "/w?page={}", "/w/list_{}.html", "/w?a=7&pg={}&z=1"]
    ),
    st.integers(1, 6),
    st.permutations(range(1, 7)),
)
def test_a_pager_in_any_order_gives_the_page_after_this(form, current, numbers):
    links = {form.format(number): number for number in numbers}
    expected = form.format(current + 1) if current < 6 else None
    assert next_page(form.format(current), links) == expected
