"""Which pictures belong to a story, at which address, and with which caption."""

import pytest
from content_pages import STORY, URL, news_page, paragraphs

from newsclip import Options, extract

PARAGRAPHS = Options(overrides={"*": {"body": ".story > p"}})
SITE = "https://gazette.example"


def pictures(html):
    images = extract(html, URL, options=PARAGRAPHS).images
    return [(image["url"].removeprefix(SITE), image["caption"]) for image in images]


def between(markup, **page):
    return news_page(paragraphs(STORY[:2]) + markup + paragraphs(STORY[2:]), **page)


@pytest.mark.parametrize(
    ("markup", "caption"),
    [
        ('<div class="photo"><img src="/a.jpg"><p>The shaft</p><p>Photo: Ann Roe</p></div>', "The shaft Photo: Ann Roe"),
        ('<div class="photo"><img src="/a.jpg"><div><a href="/all">All our pictures</a></div></div>', None),
        ('<div class="box"><img src="/a.jpg"><p>Advertisement</p></div>', None),
        ('<picture><img src="/a.jpg"></picture><figcaption>The shaft</figcaption>', "The shaft"),
        ('<figure><img src="/a.jpg"><figcaption><span>The shaft.</span><span>Ann Roe</span></figcaption></figure>', "The shaft. Ann Roe"),
        ('<figure><img src="/a.jpg"><figcaption><b>T</b>he shaft</figcaption></figure>', "The shaft"),
        ('<figure><img src="/a.jpg"><figcaption><p>The shaft</p><p>The shaft</p></figcaption></figure>', "The shaft"),
        ('<figure><img src="/a.jpg" srcset="/a.jpg 900w" width="160" height="90"><figcaption>The shaft</figcaption></figure>', "The shaft"),
    ],
)  # fmt: skip
def test_captions(markup, caption):
    assert pictures(between(markup)) == [("/a.jpg", caption)]


@pytest.mark.parametrize(
    ("markup", "address"),
    [
        ('<img src="/media/48213" data-lazy="true">', "/media/48213"),
        ('<img src="/wait.png" data-original-src="/a.jpg">', "/a.jpg"),
        ('<picture><source media="(max-width: 40em)" srcset="/crop.jpg 1500w"><source sizes="50vw" srcset="/s.jpg 400w, /a.jpg 1200w"><img src="/s.jpg"></picture>', "/a.jpg"),
        ('<picture><source media="(min-width: 60em)" srcset="/a.jpg"><source srcset="/s.jpg"><img src="/s.jpg" width="0" height="0"></picture>', "/a.jpg"),
        ('<img src="/silicon-logos2.jpg" width="800">', "/silicon-logos2.jpg"),
        ('<img src="/iconic-silicon.jpg">', "/iconic-silicon.jpg"),
        ('<figure><img src="/fares.svg"><figcaption>Fares</figcaption></figure>', "/fares.svg"),
    ],
)  # fmt: skip
def test_addresses(markup, address):
    assert [url for url, _ in pictures(between(markup))] == [address]


@pytest.mark.parametrize(
    "markup",
    [
        '<img src="/bookmark.svg">',
        '<img src="/appIcon.png">',
        '<img src="/c.gif" width="0" height="0">',
    ],
)
def test_ornaments_are_no_pictures(markup):
    assert pictures(between(markup)) == []


def test_a_portrait_above_the_body_is_no_lead():
    portrait = '<img src="/ann.jpg" width="150" height="150">'
    assert pictures(between("").replace("</h1>", f"</h1>{portrait}")) == []


def test_a_lead_above_the_headline():
    lead = '<figure><img src="/a.jpg"><figcaption>The ferry</figcaption></figure>'
    assert pictures(between("").replace("<h1>", f"{lead}<h1>")) == [
        ("/a.jpg", "The ferry")
    ]
    assert pictures(between("").replace("<article>", f"{lead}<article>")) == []


def test_another_crop_of_the_lead_is_not_listed_twice():
    name = "/ferry-at-the-north-quay-48213"
    html = between(
        f'<figure><img src="{name}_w900.jpg"><figcaption>The ferry</figcaption></figure>',
        head=f'<meta property="og:image" content="{name}_social.jpg">',
    )
    assert pictures(html) == [(f"{name}_w900.jpg", "The ferry")]


def test_a_preview_is_not_a_second_picture():
    twice = (
        '<img src="/w900/ferry-at-the-quay.jpg"><img src="/w20/ferry-at-the-quay.jpg">'
    )
    assert pictures(between(twice)) == [("/w900/ferry-at-the-quay.jpg", None)]
    assert (
        len(pictures(between('<img src="/1/original.jpg"><img src="/2/original.jpg">')))
        == 2
    )
