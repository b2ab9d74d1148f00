"""The body as HTML, Markdown and clips, with its standfirst and pictures."""

import json

import pytest
from content_pages import STORY, TITLE, URL, news_page, paragraphs

from newsclip import Options, clip, extract, to_markdown

WHOLE_STORY = Options(overrides={"gazette.example": {"body": ".story"}})
STANDFIRST = "Five months after a storm broke its shaft, the boat is back on the bay"


def written(body, **page):
    return extract(news_page(body, **page), URL, options=WHOLE_STORY)


def markdown_of(body):
    return to_markdown(written(body)).removeprefix(f"# {TITLE}\n\n")


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ('<p class="x" onclick="go()">A <b style="color:red">bold <i>move</i></b><font>.</font></p>', "<p>A <strong>bold <em>move</em></strong>.</p>"),
        ('<p><a href="../plums?a=1&b=2" target="_top">Plums</a></p>', '<p><a href="https://gazette.example/news/plums?a=1&amp;b=2">Plums</a></p>'),
        ('<p><a href=" Java\tScript:go()">Go</a> <a href="data:text/html,x">on</a></p>', "<p>Go on</p>"),
        ('<p><a href="https://ad.doubleclick.net/x">Sofas</a></p>', "<p>Sofas</p>"),
        ('<p><a href="https://me:secret@other.example/">In</a></p>', '<p><a href="https://other.example/">In</a></p>'),
        ("<p>&lt;script&gt;go()&lt;/script&gt;</p>", "<p>&lt;script&gt;go()&lt;/script&gt;</p>"),
        ("<p>Bell\x07 and \x1b[31mred\u2028line</p>", "<p>Bell and [31mred line</p>"),
        ("<ol><li>One<ul><li>Inner</li></ul></li><li>Two</li></ol>", "<ol><li>One<ul><li>Inner</li></ul></li><li>Two</li></ol>"),
        ('<ol start="4"><li>Four<ol><li>Inner</li></ol></li></ol>', '<ol start="4"><li>Four<ol><li>Inner</li></ol></li></ol>'),
        ("<p>Said:</p><blockquote><p>One</p><p>Two</p></blockquote>", "<p>Said:</p>\n<blockquote><p>One</p><p>Two</p></blockquote>"),
        ("<table><tr><td><p>Layout</p><p>only</p></td></tr></table>", "<p>Layout</p>\n<p>only</p>"),
    ],
)  # fmt: skip
def test_html_is_written_anew(markup, expected):
    assert written(markup).html == expected


def test_links_follow_the_base_element():
    article = written(
        '<p><a href="plums">Plums</a></p>', head='<base href="https://cdn.example/x/">'
    )
    assert 'href="https://cdn.example/x/plums"' in article.html


@pytest.mark.parametrize(
    ("source", "kept"),
    [
        ("https://www.youtube.com/embed/1", True),
        ("https://youtube.com.evil.example/embed/1", False),
        ("https://evil.example/youtube.com/", False),
        ("https://evil.example\\@youtube.com/", False),
        ("https://evil.example\\.youtube.com/", False),
    ],
)
def test_only_videos_of_known_hosts_stay(source, kept):
    article = written(f'<p>Before</p><iframe src="{source}"></iframe><p>After</p>')
    assert ("<iframe" in article.html) is kept


def test_pictures_of_the_story_only_with_the_lead_first():
    body = f"""<p>{STORY[0]}</p><img src="/pixel.gif" width="1" height="1">
    <div class="wp-caption"><img src="/shaft.jpg" alt="A shaft"><p class="wp-caption-text">The cracked shaft.</p></div>
    <a href="/other-story"><img src="/plums.jpg"></a><p>{STORY[1]}</p>"""
    article = written(body, head='<meta property="og:image" content="/ferry.jpg">')
    assert article.images == [
        {"url": "https://gazette.example/ferry.jpg", "caption": None, "alt": None},
        {
            "url": "https://gazette.example/shaft.jpg",
            "caption": "The cracked shaft.",
            "alt": "A shaft",
        },
    ]
    assert article.text.split("\n\n") == STORY[:2]


def test_a_standfirst_is_the_summary():
    article = extract(
        news_page(paragraphs(STORY)).replace(
            "</h1>", f'</h1><p class="standfirst">{STANDFIRST}</p>'
        ),
        URL,
    )
    assert (article.summary, article.text.split("\n\n")) == (STANDFIRST, STORY)


@pytest.mark.parametrize(
    ("markup", "summary"),
    [
        (f"<header><p>{STANDFIRST}.</p></header>", f"{STANDFIRST}."),
        (f'<div class="intro"><a href="/t">Five</a>{STANDFIRST[4:]}</div>', STANDFIRST),
        (f"<div>Bay. {STANDFIRST}</div>", f"Bay. {STANDFIRST}"),
        (f'<h2 class="teaser-title">{TITLE}</h2>', None),
        (f'<div class="photo"><img src="/a.jpg"><p>{STANDFIRST}</p></div>', None),
        ('<p class="paywall-description">This story can be bought for 99 cents.</p>', None),
        ("<header><aside><p>This story came from an agency, and our own staff have not edited it.</p></aside></header>", None),
    ],
)  # fmt: skip
def test_what_stands_between_headline_and_body(markup, summary):
    html = news_page(
        paragraphs(STORY), head=f'<meta name="description" content="{STANDFIRST}">'
    )
    if "<header>" in markup:
        html = news_page(paragraphs(STORY))
    assert (
        extract(
            html.replace("</h1>", f"</h1>{markup}"), URL, options=WHOLE_STORY
        ).summary
        == summary
    )


@pytest.mark.parametrize(
    ("heading", "description", "is_summary"),
    [(STANDFIRST, STANDFIRST, True), (STORY[-1], "", True), (STANDFIRST, "", False)],
    ids=["the description", "too long for a subheading", "a subheading"],
)
def test_a_heading_that_opens_the_body(heading, description, is_summary):
    html = news_page(
        f"<h2>{heading}</h2>{paragraphs(STORY[:-1])}",
        head=f'<meta name="description" content="{description}">',
    )
    article = extract(html, URL, options=WHOLE_STORY)
    assert article.summary == (heading if is_summary else None)
    assert (heading in article.text) is not is_summary


def test_spanning_cells_keep_their_columns_in_the_text():
    table = """<table><tr><th rowspan="2">Quay<th colspan="2">Sailings<th>Fare<tr><th>May<th>June<th>Single
    <tr><td>North<td>4<td>6<td>2</table>"""
    assert (
        written(table).text
        == "Quay\tSailings\t\tFare\n\tMay\tJune\tSingle\nNorth\t4\t6\t2"
    )


@pytest.mark.parametrize(
    ("quotation", "text"),
    [
        ('<blockquote class="twitter-tweet"><p>She floats! <a href="//t.example/1">#ferry</a></p>— Ann (@ann) <a href="//t.example/2">May 4, 2024</a></blockquote>', "She floats! #ferry\n— Ann (@ann) May 4, 2024"),
        (f"<blockquote><p>{STANDFIRST}.</p><footer>Ann Roe, skipper</footer></blockquote>", f"{STANDFIRST}.\nAnn Roe, skipper"),
    ],
)  # fmt: skip
def test_a_quotation_is_whole(quotation, text):
    html = news_page(paragraphs(STORY[:3]) + quotation + paragraphs(STORY[3:]))
    assert extract(html, URL).text.split("\n\n") == [*STORY[:3], text, *STORY[3:]]


@pytest.fixture
def declaring():
    data = json.dumps({"@type": "NewsArticle", "articleBody": "\n".join(STORY)})
    return news_page(
        f'<figure><img src="/a.jpg"></figure><p>{STORY[0]}</p>',
        head=f'<script type="application/ld+json">{data}</script>',
    )


def test_a_declared_body_keeps_the_figures_of_the_page(declaring):
    article = extract(declaring, URL)
    assert article.text.split("\n\n") == STORY
    assert article.html.startswith('<figure><img src="https://gazette.example/a.jpg"')


def test_a_body_selector_wins_over_a_declared_body(declaring):
    assert extract(declaring, URL, options=WHOLE_STORY).text == STORY[0]


def test_an_opening_paragraph_that_is_also_the_description_is_body():
    article = extract(
        news_page(
            paragraphs(STORY), head=f'<meta name="description" content="{STORY[0]}">'
        ),
        URL,
    )
    assert (article.summary, article.text.split("\n\n")) == (None, STORY)


def test_overrides_choose_and_drop_on_their_own_site_only():
    html = news_page(f'{paragraphs(STORY[:2])}<p class="note">{STORY[2]}</p>')
    options = Options(
        overrides={
            "www.Gazette.example": {
                "body": "//div[@class='story']",
                "drop": [".note", "#x"],
            }
        }
    )
    assert extract(html, URL, options=options).text.split("\n\n") == STORY[:2]
    assert (
        extract(html, "https://other.example/a", options=options).text.split("\n\n")
        == STORY[:3]
    )


def test_a_body_selector_that_matches_nothing_falls_back_to_the_method():
    options = Options(overrides={"*": {"body": ".gone"}})
    assert (
        extract(news_page(paragraphs(STORY)), URL, options=options).text.split("\n\n")
        == STORY
    )


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ('<h3>Fares</h3><p>A <b>bold </b><a href="/a_(b)">link</a></p>', "### Fares\n\nA **bold** [link](https://gazette.example/a_%28b%29)"),
        ("<p>1. Not a list<br># nor a heading</p>", "1\\. Not a list\\\n\\# nor a heading"),
        ("<p>[x](javascript:go()) &lt;b&gt;</p>", "\\[x\\](javascript:go()) \\<b\\>"),
        ("<ol><li>One<ul><li>Inner</li></ul></li><li>Two</li></ol>", "1. One\n   - Inner\n2. Two"),
        ("<pre>a\n```\nb</pre>", "````\na\n```\nb\n````"),
        (
            '<table><tr><th rowspan="2">A</th><th colspan="2">B|C</th></tr><tr><td>1<br>2</td><td>3</td></tr></table>',
            "| A | B\\|C |  |\n| --- | --- | --- |\n|  | 1<br>2 | 3 |",
        ),
    ],
)  # fmt: skip
def test_markdown(markup, expected):
    assert markdown_of(markup) == expected


@pytest.fixture
def mixed():
    return written(
        '<p>One</p><pre>two\n\nlines</pre><img src="/a.jpg"><ul><li>Three</li><li>items</li></ul><p>Four</p>'
    )


@pytest.mark.parametrize("blocks", ["2-3", " 2 – 3 ", "3,2", "2;3,", [2, 3]])
def test_a_clip(mixed, blocks):
    clipped = clip(mixed, blocks)
    assert clipped.text == "two\n\nlines\n\nThree\nitems"
    assert clipped.html.startswith("<pre><code>two\n\nlines</code></pre>\n<figure>")
    assert (clipped.title, clipped.url, len(clipped.images)) == (TITLE, URL, 1)


def test_a_clip_leaves_out_pictures_at_its_edge(mixed):
    assert (clip(mixed, "3-").text, clip(mixed, "3-").images) == (
        "Three\nitems\n\nFour",
        [],
    )


@pytest.mark.parametrize(
    ("blocks", "cause"),
    [
        ("0", "counting from 1"),
        ("3-2", "like 2-5,8"),
        ("x", "like 2-5,8"),
        ("", "like"),
        ("2-9", "no block 9"),
    ],
)
def test_a_wrong_list_of_blocks_is_named(mixed, blocks, cause):
    with pytest.raises(ValueError, match=cause):
        clip(mixed, blocks)


def test_a_numbered_list_keeps_its_start_in_markdown():
    html = '<ol start="7"><li>North quay</li><li>South quay</li></ol>'
    assert to_markdown({"html": html}) == "7. North quay\n8. South quay"
