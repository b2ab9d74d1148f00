"""Bylines and dates that compete with others on the page."""

import pytest

from newsclip import extract
from tests.metadata.test_fields import HEADLINE, TEXT, URL, meta, script, story


@pytest.mark.parametrize(
    ("head", "byline", "authors"),
    [
        (meta("author", "Wire Import"), "<p>By Mira Holt</p>", ["Mira Holt"]),
        (
            script({"@type": "NewsArticle", "author": "Feed Desk"}),
            "<p>By Mira Holt</p>",
            ["Mira Holt"],
        ),
        (
            script(
                {
                    "@type": "NewsArticle",
                    "author": {"@type": "Organization", "name": "Tern Media"},
                }
            ),
            "<p>By Mira Holt</p>",
            ["Mira Holt"],
        ),
        (script({"@type": "NewsArticle", "author": "Feed Desk"}), "", ["Feed Desk"]),
        ("", "<p>March 5, 2024 9:10 a.m. EST By Mira Holt</p>", ["Mira Holt"]),
        (
            "",
            "<p>By Mira Holt and Olaf Brandt Associated Press</p>",
            ["Mira Holt", "Olaf Brandt"],
        ),
        ("", "<p class=byline>5 March 2024 | Mira Holt</p>", ["Mira Holt"]),
        ("", "<p class=byline>March 5, 2024 Mira Holt</p>", ["Mira Holt"]),
        ("", "<p class=byline>March 5, 2024 | Politics</p>", []),
        ("", "<p>記者会見する市長</p>", []),
    ],
)
def test_authors(head, byline, authors):
    assert story(head, byline).authors == authors


@pytest.mark.parametrize(
    "byline",
    [
        "<p>Received: 2 January 2024</p><p>Accepted: 9 February 2024</p><p>Published: 5 March 2024</p>",
        "<p>Accepted <time datetime=2024-02-09>9 February</time></p><p>5 March 2024</p>",
        "<time datetime=2024-03-07>Published 5 March 2024, updated 7 March 2024</time>",
        "<div class=date-and-comments><span>5 March 2024</span></div>",
        "<p data-published=2024-03-05>Yesterday</p>",
        "<script>page = {publishedAt: '2024-03-05'}</script>",
        "<div class=related><a href=/wall>Harbour wall to be mended soon</a> 1 May 2020</div><p>5 March 2024</p>",
    ],
)
def test_the_day_of_publication(byline):
    assert story(byline=byline).published == "2024-03-05"


@pytest.mark.parametrize(
    "above",
    [
        "<div class=breadcrumbs><a href=/>Home</a><h1>Ferry strike 2024: all the latest news</h1></div>",
        "<ul><li><a href=/>Home</a><li><h1>Ferry strike 2024: all the latest news</h1></ul>",
    ],
)
def test_a_heading_for_search_engines_is_not_the_headline(above):
    head = f"<title>Ferry strike 2024: all the latest news</title>{meta('og:title', HEADLINE)}"
    assert extract(f"{head}{above}<h2>{HEADLINE}</h2>{TEXT}", URL).title == HEADLINE


def test_a_headline_given_as_the_name_of_the_site_is_still_the_headline():
    head = meta("og:site_name", HEADLINE) + script(
        {"@type": "NewsArticle", "headline": f"{HEADLINE}!"}
    )
    assert (story(head).title, story(head).outlet) == (HEADLINE, None)


@pytest.mark.parametrize(
    ("shown", "title"),
    [
        (
            "<span>Ferries are back</span><span>Crews take the offer</span>",
            "Ferries are back Crews take the offer",
        ),
        ("Crews get an i<b>Phone each</b>", "Crews get an iPhone each"),
    ],
)
def test_lines_of_a_headline_are_parted(shown, title):
    assert extract(f"<h1>{shown}</h1>{TEXT}", URL).title == title


@pytest.mark.parametrize(
    ("start", "published"), [("2024-03-05T08:00", "08:00"), (None, "09:00")]
)
def test_a_live_blog_is_dated_by_its_start(start, published):
    entries = [{"datePublished": f"2024-03-05T{hour}:00"} for hour in ("11", "09")]
    blog = {"coverageStartTime": start, "liveBlogUpdate": entries}
    head = script({"@type": "LiveBlogPosting", **blog})
    found = story(head, "<time datetime=2024-03-05T11:00>11:00</time>")
    assert found.published == f"2024-03-05T{published}"


def link(name):
    return f"<a rel=author href=/people/{name[0]}>{name}</a>"


@pytest.mark.parametrize(
    ("declared", "byline", "authors"),
    [
        ("Olga Uppe", "<p>Von Mira Holt und Tom Ek</p>", ["Mira Holt", "Tom Ek"]),
        (
            "Mira Holt Tom Ek",
            f"{link('Mira Holt')} {link('Tom Ek')}",
            ["Mira Holt", "Tom Ek"],
        ),
        ("Mira Holt Oslo", f"{link('Mira Holt')} <span>Oslo</span>", ["Mira Holt"]),
        ("Tern Radio", "<dl><dt>Szerző<dd>Mira Holt</dl>", ["Mira Holt"]),
        ("Tern Radio", "<p><b>Автор</b> Мира Холт</p>", ["Мира Холт"]),
        ("ed0417", "", []),
        ("", "<p>섬일보 정치부 김미라·이도현 기자</p>", ["김미라", "이도현"]),
        ("Mira Holt", "<p>Par M.H. avec AFP</p>", ["Mira Holt"]),
        ("Mira Holt", f"{link('Tom Ek')} <b>MIRA HOLT</b>", ["Mira Holt"]),
        ("Mira Holt", "<p>Interview</p><p>Olga Uppe</p>", ["Mira Holt"]),
    ],
)
def test_the_byline_corrects_a_declared_author(declared, byline, authors):
    head = script({"@type": "NewsArticle", "author": declared})
    assert story(head, byline).authors == authors


@pytest.mark.parametrize(
    ("shown", "title"),
    [
        (f"<span class=kicker>Ferries</span> {HEADLINE}", HEADLINE),
        (f"<span>Harbour</span> <span>{HEADLINE}</span>", HEADLINE),
        (
            f"{HEADLINE} <small class=subtitle>Nine days of strike end at last</small>",
            HEADLINE,
        ),
        (
            f"<b>Harbour</b><span class=sr-only>:</span> {HEADLINE}",
            f"Harbour: {HEADLINE}",
        ),
        ("Ferry <em>crews</em> return to work", HEADLINE),
    ],
)
def test_a_kicker_is_left_out_unless_the_heading_joins_it_on(shown, title):
    page = f"<title>Harbour: {HEADLINE}</title><h1>{shown}</h1>{TEXT}"
    assert extract(page, URL).title == title


def test_a_script_may_give_the_local_day_of_a_time_in_utc():
    head = meta("article:published_time", "2024-03-06T02:25:00Z")
    found = story(f"{head}<script>shown = '2024-03-05T21:25:00-05:00'</script>")
    assert found.published == "2024-03-05T21:25:00-05:00"
