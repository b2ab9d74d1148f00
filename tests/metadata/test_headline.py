import json

import pytest

from newsclip import Options, extract
from newsclip.extraction.dom import parse
from newsclip.extraction.metadata import (
    find_headline,
    read_declared,
)
from newsclip.extraction.metadata.titles import strip_page_counter

URL = "https://www.harbourtimes.example/news/ferry"
HEADLINE = "Ferry strike: crews return to work"
TEXT = (
    "<p>The island ferries sailed again on Monday, after crews accepted a new offer on pay and hours.</p>"
    * 3
)


def shown_headline(head, body):
    page = parse(f"<html><head>{head}</head><body>{body}</body></html>", URL, Options())
    headline = find_headline(page, read_declared(page))
    return headline.text, [
        page.blocks[index].node.attributes.get("id") for index in headline.blocks
    ]


@pytest.mark.parametrize(
    "body",
    [
        f"<h1 id=it>{HEADLINE}</h1>{TEXT}",
        f"<h1><a href='/'>Harbour Times</a></h1><h2 id=it>{HEADLINE}</h2>{TEXT}",
        f"<h1 class=logo>All the island's news</h1><div id=it>{HEADLINE}</div>{TEXT}",
        f"<table><tr><td id=it><b>{HEADLINE}</b></td></tr><tr><td>{TEXT}</td></tr></table>",
        f"<ul class=breadcrumb><li>News</li><li>{HEADLINE}</li></ul><div id=it>{HEADLINE}</div>{TEXT}",
        f"<h1 hidden>{HEADLINE}</h1><h1 id=it>{HEADLINE}</h1>{TEXT}",
        f"<h1 id=it>{HEADLINE} (2)</h1>{TEXT}",
        f"<h1 id=it><span>Ferry strike</span><span>crews return to work</span></h1>{TEXT}",
    ],
)
def test_the_headline_is_found_where_the_page_shows_it(body):
    assert shown_headline(f"<title>{HEADLINE} | Harbour Times</title>", body) == (
        HEADLINE,
        ["it"],
    )


@pytest.mark.parametrize(
    "title",
    [
        "{} | Harbour Times",
        "{} - Harbour Times",
        "Harbour Times – {}",
        "{} - Page 2 of 3 | News | HT",
    ],
)
def test_a_declared_title_loses_the_site_name(title):
    assert shown_headline(f"<title>{title.format(HEADLINE)}</title>", TEXT) == (
        HEADLINE,
        [],
    )


@pytest.mark.parametrize(
    "headline",
    ["Storm - and then the calm", "Live | Ferries return", "Harbour Times: we are 100"],
)
def test_a_shown_headline_stays_whole(headline):
    assert (
        shown_headline(
            f"<title>{headline} - Harbour Times</title>", f"<h1>{headline}</h1>{TEXT}"
        )[0]
        == headline
    )


@pytest.mark.parametrize(
    "declared", ["Ferry strike: crews…", f"{HEADLINE} - Harbour Times", "Ferries sail"]
)
def test_the_shown_headline_wins_over_the_declared_one(declared):
    data = json.dumps({"@type": "NewsArticle", "headline": declared})
    html = f"<script type=application/ld+json>{data}</script><h1>{HEADLINE}</h1>{TEXT}"
    assert extract(html, URL).title == HEADLINE


def test_a_declared_headline_loses_its_tags():
    data = json.dumps({"@type": "NewsArticle", "headline": "The <i>Tern</i><br>sails"})
    html = f"<script type=application/ld+json>{data}</script>{TEXT}"
    assert extract(html, URL).title == "The Tern sails"


@pytest.mark.parametrize(
    "counter",
    [
        " (2)",
        "（2）",
        " (2/3)",
        " - Page 2",
        ", page 2 of 3",
        " Page 2 of 3",
        " | Seite 2",
        " [Page 2]",
        "(第2页)",
        " 第2页",
    ],
)
def test_page_counters_are_stripped(counter):
    assert strip_page_counter(f"Ferries return{counter}") == "Ferries return"


@pytest.mark.parametrize(
    "title",
    [
        "Best films (2024)",
        "The end of Page 3",
        "Apollo 11",
        "Mayor (54) resigns",
        "(2)",
    ],
)
def test_other_numbers_stay(title):
    assert strip_page_counter(title) == title
