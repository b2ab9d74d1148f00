"""Text that plain reading of the markup would break."""

import pytest
from story_pages import STORY, TEXT, among_story, line_from, page, paragraphs, read

from newsclip import Options, Overrides

LINE = "The oldest of the boats, which still sails on most days of the week, was built in 1962"
NOTE = "The yard's own books give the year after."


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (f"{LINE} on the <button>slipway</button>.", f"{LINE} on the slipway."),
        (
            f"{LINE} by <span><button>Harlow and Sons</button></span>",
            f"{LINE} by Harlow and Sons",
        ),
        (
            f"{LINE}. <button>Riveting</button> was usual then.",
            f"{LINE}. Riveting was usual then.",
        ),
        (f"{LINE}. <button>Copy link</button>", f"{LINE}."),
        (f"{LINE}. <button>New</button> Quay too.", f"{LINE}. New Quay too."),
        (f'<button class="term">Aye</button> {LINE}.', f"Aye {LINE}."),
        (f"<button>Listen</button> {LINE}.", f"{LINE}."),
        (f"{LINE}<button>3</button> at the yard.", f"{LINE}[3] at the yard."),
        (
            f"{LINE}<sup>3</sup> and weighs 10<sup>5</sup> kg.",
            f"{LINE}³ and weighs 10⁵ kg.",
        ),
        (f"{LINE}<sup><b>3,4</b></sup> at the yard.", f"{LINE}³,⁴ at the yard."),
        (f'{LINE}<a href="#x7">1</a> at the yard.', f"{LINE}[1] at the yard."),
        (f"{LINE[:-1]}<span>2</span> at the yard.", f"{LINE} at the yard."),
        (
            f"{LINE}: 2<sup>n-1</sup>, 10<sup>2.5</sup> or 9<sup>1/2</sup> times.",
            f"{LINE}: 2ⁿ⁻¹, 10^2.5 or 9^(1/2) times.",
        ),
        (f"{LINE}, on the 4<sup>th</sup> of May.", f"{LINE}, on the 4th of May."),
        (
            f'{LINE}, as <a href="#table-2">2</a> sources say.',
            f"{LINE}, as 2 sources say.",
        ),
    ],
)
def test_a_line_reads_as_it_is_shown(markup, text):
    assert line_from(markup) == text


FOOTNOTES = {
    "kramdown": (
        '<sup id="fnref:1"><a href="#fn:1">1</a></sup>',
        f'<div class="footnotes"><ol><li id="fn:1"><p>{NOTE} <a href="#fnref:1">↩︎</a></p></li></ol></div>',
        NOTE,
    ),
    "pandoc": (
        '<a href="#fn1" id="fnref1" role="doc-noteref"><sup>1</sup></a>',
        f'<aside role="doc-endnotes"><hr><ol><li id="fn1">{NOTE}<a href="#fnref1" role="doc-backlink">Back</a></li></ol></aside>',
        NOTE,
    ),
    "wordpress": (
        '<sup data-fn="7d"><a href="#7d" id="7d-link">1</a></sup>',
        f'<ol class="wp-block-footnotes"><li id="7d">{NOTE} <a href="#7d-link"><img alt="↩" src="/e.svg"></a></li></ol>',
        NOTE,
    ),
    "word": (
        '<a href="#_ftn1" name="_ftnref1">[1]</a>',
        f'<hr><p><a href="#_ftnref1" name="_ftn1">[1]</a> {NOTE}</p>',
        f"[1] {NOTE}",
    ),
    "newsletter": (
        '<a id="footnote-anchor-1" href="https://courier.example/p/ferry#footnote-1">1</a>',
        f'<div><a id="footnote-1" href="#footnote-anchor-1">1</a><div><p>{NOTE}</p></div></div>',
        f"[1] {NOTE}",
    ),
    "no link": (
        '<span class="footnote-ref">1</span>',
        f'<section class="footnotes"><ol><li>{NOTE}</li></ol></section>',
        NOTE,
    ),
    "button": (
        "<button>1</button>",
        f'<aside role="doc-footnote">{NOTE}</aside>',
        NOTE,
    ),
    "spoken label": (
        '<a href="#fn1"><span class="sr-only">Footnote </span>1</a>',
        f'<ol><li id="fn1">{NOTE}</li></ol>',
        NOTE,
    ),
    "in the sentence": (
        f'<sup>1</sup><span class="footnote__note" role="tooltip">{NOTE}</span>',
        "",
        f"[1] {NOTE}",
    ),
}


@pytest.mark.parametrize("name", FOOTNOTES)
def test_a_footnote_is_kept_and_its_mark_stands_apart(name):
    mark, notes, note = FOOTNOTES[name]
    body = paragraphs([*STORY, f"{LINE}{mark} at the yard."]) + notes
    assert read(page(body)).text == f"{TEXT}\n\n{LINE}[1] at the yard.\n\n{note}"


def test_a_body_selector_decides_on_the_notes():
    mark, notes, _ = FOOTNOTES["kramdown"]
    options = Options(overrides={"courier.example": Overrides(body=".text > p")})
    assert (
        NOTE
        not in read(
            page(paragraphs([*STORY, LINE + mark]) + notes), options=options
        ).text
    )


POST = "Twenty minutes earlier! I shall finally see the inside of the 7.10."
STATUS = "https://social.example/islehopper/status/42"
CARDS = {
    "two links": f'<div class="tweet"><a href="{STATUS}"><div class="tweet-header"><span>Isle Hopper</span><span>@islehopper</span></div>{POST}</a>'
    f'<a href="{STATUS}"><div class="tweet-footer">9:15 PM<hr>212 Likes</div></a></div>',
    "one link": f'<a href="{STATUS}" data-component-name="Twitter2ToDOM"><div><div><div>Isle Hopper</div><div>@islehopper</div></div>'
    f"<div>{POST}</div><div><div>9:15 PM · Mar 10, 2026</div><div>212 Likes</div></div></div></a>",
    "react-tweet": f'<div class="react-tweet-theme"><article><div class="tweet-header_header"><a href="{STATUS}">Isle Hopper</a> <a href="{STATUS}">@islehopper</a></div>'
    f'<p class="tweet-body_root"><span>{POST}</span></p><div class="tweet-actions_actions"><a href="/like">212 Likes</a></div></article></div>',
    "bluesky": f'<figure class="bsky-card"><header>Isle Hopper <span>@islehopper</span></header><p>{POST}</p>'
    '<footer><a href="https://sky.example/profile/islehopper/post/3k">212 Likes</a></footer></figure>',
    "without a link": f'<div class="tweet-card"><div><b>Isle Hopper</b> <span>@islehopper</span></div><div>{POST}</div><div>212 Likes</div></div>',
    "without a name": f'<div class="rounded p-4"><div>Isle Hopper @islehopper</div><div>{POST}</div><a href="{STATUS}">212 Likes</a></div>',
    "author last": f'<div class="social-post"><p>{POST}</p><div class="meta">Isle Hopper <a href="{STATUS}">@islehopper</a> 212 Likes</div></div>',
    "without a handle": f'<div class="social-embed"><div class="author">Isle Hopper</div><div>{POST}</div><a href="{STATUS}">212 Likes</a></div>',
}


@pytest.mark.parametrize("name", CARDS)
def test_a_post_drawn_as_a_card_is_a_quotation(name):
    article = read(among_story(CARDS[name]))
    assert f"<blockquote><p>{POST}</p>" in article.html
    assert "— Isle Hopper" in article.text and "Likes" not in article.text
    assert all(text in article.text for text in STORY)


def test_a_paragraph_that_links_to_a_post_is_no_card():
    line = f'The news was first <a href="{STATUS}">posted</a> by @islehopper, who takes the boat every day.'
    html = among_story(f"<p>{line}</p>").replace('class="text"', 'class="card"')
    assert "blockquote" not in read(html).html


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("港の\n  防波堤", "港の防波堤"),
        ("<span>港の</span>\n<span>防波堤</span>", "港の防波堤"),
        ("港の 防波堤", "港の 防波堤"),
        ("항구의\n방파제", "항구의 방파제"),
    ],
)
def test_a_line_break_is_no_space_in_japanese(markup, text):
    assert read(f"<p>{markup}</p>").text == text


def test_a_line_break_beside_a_link_is_no_space_in_japanese():
    line = '<p>町の\n  <a href="/x">議会</a>\n  は、五月からフェリーの時刻表を変えることを決めた。</p>'
    assert (
        '町の<a href="https://courier.example/x">議会</a>は'
        in read(among_story(line)).html
    )
