"""What holds for any page whatever."""

import json
import re
from collections import Counter
from itertools import count
from urllib.parse import urljoin

from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from markdown_it import MarkdownIt

from newsclip import clip, extract, to_markdown
from newsclip.extraction.dom import clean_text
from newsclip.extraction.render.clipping import portions
from newsclip.options import METHODS
from newsclip.urls import absolute_url

URL = "https://gazette.example/news/story"
ALLOWED = {
    "a": {"href"}, "img": {"src", "alt"}, "iframe": {"src"}, "td": {"colspan", "rowspan"}, "th": {"colspan", "rowspan"},
    "ol": {"start"},
    **{tag: set() for tag in """html body p br h1 h2 h3 h4 h5 h6 ul li blockquote pre code table thead tbody caption tr figure
    figcaption strong em s sub sup""".split()},
}  # fmt: skip

TAGS = """div p p p span a b i code h1 h2 ul ol li table tr td th caption pre blockquote figure figcaption img br article
    nav script style svg iframe button template noscript body html base time""".split()
ATTRIBUTES = [
    "", "", ' href="javascript:go()"', ' href="/a b(c)"', ' href="http://[bad"', ' onclick="go()"', " hidden", ' colspan="999"',
    ' rowspan="²"', ' src="/a.jpg" alt="&quot;><script>]("', ' src="https://youtube.com/embed/1"', ' srcset=", ,1w"',
    ' class="caption"', ' class="comment"', ' style="width:0px"',
]  # fmt: skip
TEXTS = [
    "WORD", "WORD said WORD, and WORD WORD WORD went on to WORD WORD the WORD WORD again.", " ", "\n\n", "WORD。WORD，",
    "&lt;script&gt;WORD&lt;/script&gt;", "&lt;img src=x onerror=go()&gt;", "[WORD](javascript:go())", "`", "```", "|", "\\", "!",
    "1. ", "    ", "&amp;lt;", "\x00\x1b\u2028\ud800", "&#0;&#x1b;&#xd800;",
]  # fmt: skip

pieces = st.one_of(
    st.builds("<{}{}>".format, st.sampled_from(TAGS), st.sampled_from(ATTRIBUTES)),
    st.sampled_from(TAGS).map("</{}>".format),
    st.sampled_from(TEXTS),
)


@st.composite
def pages(draw):
    """Tag soup in which every word is different."""
    numbers = count()
    return re.sub(
        "WORD",
        lambda _: f"w{next(numbers)}w",
        "".join(draw(st.lists(pieces, min_size=10, max_size=60))),
    )


seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)


def assert_inert(html):
    for element in etree.HTML(f"<body>{html}</body>").iter():
        assert set(element.keys()) <= ALLOWED[element.tag]
        assert all(
            element.get(name, "http:").startswith(("http:", "https:"))
            for name in ("href", "src")
        )


@seeded
@given(pages(), st.sampled_from(METHODS))
def test_text_is_never_invented_repeated_or_reordered(html, method):
    numbers = [
        int(number)
        for number in re.findall(r"w(\d+)w", extract(html, URL, method=method).text)
    ]
    assert numbers == sorted(set(numbers))
    assert all(f"w{number}w" in html for number in numbers)


@seeded
@given(pages(), st.sampled_from(METHODS))
def test_html_and_markdown_are_inert_and_hold_the_text(html, method):
    article = extract(html, URL, method=method)
    rendered = MarkdownIt("commonmark").enable("table").render(to_markdown(article))
    assert_inert(article.html)
    assert_inert(re.sub(r' (?:start|class)="[\w-]*"', "", rendered))
    words = Counter(re.findall(r"w\d+w", article.text))
    assert words <= Counter(re.findall(r"w\d+w", article.html))
    assert words <= Counter(re.findall(r"w\d+w", rendered))


@seeded
@given(pages(), st.sampled_from(METHODS))
def test_a_clip_of_all_blocks_is_the_whole_text(html, method):
    article = extract(html, URL, method=method)
    parts = portions(article.text, article.html)
    assert "\n".join(part.html for part in parts) == article.html
    assert (
        clip(article, [part.number for part in parts if part.number]).text
        == article.text
    )


@seeded
@given(
    st.one_of(st.binary(), st.text(), pages()),
    st.one_of(st.none(), st.text(), st.just("http://[")),
)
def test_any_input_gives_a_record_that_can_be_written(html, url):
    article = extract(html, url)
    assert 0 <= article.confidence <= 1
    assert json.loads(json.dumps(article.to_dict()))["text"] == article.text
    assert article.text.replace("\n", "").replace("\t", "").encode().decode() == re.sub(
        r"[\x00-\x1f\x7f-\x9f\u2028]", "", article.text
    )


@seeded
@given(
    st.text("ab/.?=").filter(
        lambda path: not path.startswith("//") and not path.endswith("?")
    ),
    st.sampled_from(["", "#note-1", "#a/b"]),
    st.sampled_from([URL, f"{URL}?page=2#top"]),
)
def test_plain_paths_resolve_as_the_standard_library_does(path, fragment, base):
    reference = path + fragment
    assert absolute_url(reference, base) == (
        urljoin(base, reference) if reference else None
    )


@seeded
@given(st.text(" \t\n\xa0\u2003\u2028\x1cab"))
def test_white_space_of_every_kind_is_folded(text):
    assert clean_text(text) == " ".join(text.split())
