"""What is not a page at all, and markup that no site means to write."""

import base64
import gzip
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from story_pages import STORY, TEXT, URL, page, paragraphs, read

import newsclip
from newsclip.extraction.decoding import decode
from newsclip.extraction.dom import parse


@pytest.mark.parametrize(
    "given_url",
    [URL, f" {URL}\n", URL.encode(), "www.courier.example", "courier.example/news/1"],
)
def test_a_url_in_place_of_a_page_points_to_fetch(given_url):
    with pytest.warns(UserWarning, match=r"newsclip\.fetch") as caught:
        article = newsclip.extract(given_url)
    assert (article.is_article, article.text) == (False, "")
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    "content_type", [None, "text/html; charset=utf-8", "text/html; charset=shift_jis"]
)
@pytest.mark.parametrize("opening", [b"", b"<html><body><p>"])
def test_random_bytes_are_no_article(content_type, opening):
    noise = opening + random.Random(1).randbytes(50_000)
    article = read(decode(noise, content_type) if content_type else noise)
    assert (article.is_article, article.text, article.confidence) == (False, "", 0)


def test_a_page_that_turns_into_noise_keeps_its_start():
    start = page(paragraphs()).encode().ljust(3000)
    assert read(start + random.Random(1).randbytes(50_000)).text == TEXT


def test_a_pdf_is_no_article():
    assert not read(
        b"%PDF-1.4\n" + b"1 0 obj << /Pages 2 0 R >> endobj\n" * 80
    ).is_article


@pytest.mark.parametrize(
    "data",
    [
        base64.encodebytes(random.Random(1).randbytes(5000)),
        '{"error": "There were too many requests. Please try again later."}',
        "saved/story.html",
    ],
    ids=["Base64", "JSON", "a file's name"],
)
def test_data_with_no_markup_is_no_article(data):
    article = read(data)
    assert (article.is_article, article.text) == (False, "")


def test_prose_with_no_markup_is_read():
    assert read(STORY[0]).text == STORY[0]


def test_a_page_that_is_still_compressed_is_no_article():
    assert not read(gzip.compress(page(paragraphs()).encode(), mtime=0)).is_article


def test_a_stray_control_character_does_no_harm():
    assert read(page(paragraphs()).replace("May,", "May,\x08\x01")).text == TEXT


PIECES = [
    *"""<p> </p> <div> </div> <span> </span> <noscript> </noscript> <iframe> <button> </button>
    <sup> </sup> <math> <mfrac> <slot> </template> </a> <br> <h1> <article> <label> <li> </html>
    <!--$?--> <!--/$--> &#1; &#12; 1 @name More""".split(),
    '<template id="B:0">',
    '<template id="P:0"></template>',
    '<div hidden id="S:0">',
    '<template shadowrootmode="open">',
    '<a href="#fn1">',
    "<div hidden>",
    '<dt id="fn1">',
    '<div id="fn1">',
    '<html id="S:0">',
    '<span aria-hidden="true">',
    '<span class="sidenote sr-only">',
    '<span class="tooltip">',
    '<a class="tweet" href="/a/status/1&#1;">',
    "<style>.tooltip{display:none}}@{</style>",
    STORY[0],
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30))
def test_any_mix_of_markup_gives_blocks_that_cover_the_runs(pieces):
    parsed = parse("".join(pieces), URL, newsclip.Options())
    covered = [run for block in parsed.blocks for run in range(block.start, block.end)]
    assert covered == list(range(len(parsed.runs)))


def test_a_short_story_in_a_menu_that_was_never_closed_is_found():
    links = "".join(f"<li><a href=/topic/{n}>Topic {n + 10}</a>" for n in range(900))
    story = f"<div><h2>The bridge is to close</h2><p>{' '.join(STORY)}</p></div>"
    assert STORY[0] in read(f"<body><div id=menu><ul>{links}</ul>{story}").text


@pytest.mark.parametrize(
    ("end", "reason"),
    [
        ("<p>The last boat wi", "truncated"),
        ('<p class="la', "truncated"),
        ("<p>End</p>\n", None),
        ("</body></html> cached at 10:00", None),
    ],
)
def test_a_page_that_breaks_off_is_incomplete(end, reason):
    opening = page(paragraphs()).partition("</div>")[0]
    assert read(opening + end).stop_reason == reason


def test_a_fragment_may_end_in_text():
    assert read(paragraphs() + "<p>The end").complete


def test_keep_reaches_into_a_menu():
    links = "".join(f'<li><a href="/{n}">Pier {"x" * n}</a></li>' for n in range(12))
    menu = f'<nav><ul>{links}</ul><p id="note">Ferries run today.</p></nav>'
    html = page(paragraphs(), end=menu).ljust(30_000)
    options = newsclip.Options(overrides={"courier.example": {"keep": "#note"}})
    assert read(html, options=options).text == f"{TEXT}\n\nFerries run today."
