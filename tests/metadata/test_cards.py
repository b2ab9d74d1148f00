"""Section pages whose teasers are long, and the stories that resemble them."""

import pytest

from newsclip import extract

SITE = "https://harbourtimes.example"
STORY_URL = f"{SITE}/news/the-week-on-the-island"
HEADLINE = "<h1>The week on the island and in its harbour</h1>"
BYLINE = "<p>By Mira Holt, 5 March 2024</p>"
MENU = f"<div>{'<p><a href=/sport><b>Sport</b></a></p>' * 90}</div>"


def prose(n, count=3):
    return "".join(
        f"<p>The council has agreed to pay for stage {n} of the work on pier {pier}, which will"
        " start in the spring and close the quay to lorries for several weeks.</p>"
        for pier in range(count)
    )


def repeated(template, paragraphs=3):
    return "".join(
        template.format(
            title=f"Harbour wall to be mended in stage {n}",
            url=f"/news/harbour-wall-stage-{n}",
            text=prose(n, paragraphs),
            n=n,
        )
        for n in range(5)
    )


CARDS = {
    "linked headings": "<article><h2><a href={url}>{title}</a></h2>"
    + BYLINE
    + "{text}</article>",
    "no wrappers": "<h2><a href={url}>{title}</a></h2>{text}",
    "overlays": "<div><h3>{title}</h3>{text}<a href={url}></a></div>",
    "read more": "<table><tr><td>{title}<tr><td>{text}<tr><td><a href={url}>Leer más</a></table>",
    "a jump past the teaser": "<div><h2>{title}</h2>{text}<a href={url}#more-{n}>Read on</a></div>",
}
STORIES = {
    "a round-up": BYLINE + repeated(CARDS["no wrappers"], 1),
    "a round-up with an introduction": prose(9) + repeated(CARDS["linked headings"]),
    "links between paragraphs": repeated("{text}<p><a href={url}>{title}</a></p>"),
    "linked headings between paragraphs": repeated(
        "{text}<h3><a href={url}>{title}</a></h3>"
    ),
    "a live blog": repeated(
        "<div><h2><a href=?post=1234{n}>{title}</a></h2>{text}</div>"
    ),
    "linked pictures": repeated("<div><a href={url}><img src={n}.jpg></a>{text}</div>"),
    "a linked subheading, and teasers below": f"<div><h2><a href=/photos/48213>In pictures</a></h2>{prose(9, 9)}</div>"
    f"<section>{repeated(CARDS['linked headings'], 1)}</section>",
    "a brief with a link in it, and teasers below": "<p>5 March 2024</p>"
    f"<div>{prose(9, 5)}<p><a href=/news/48213>Read more: the quay</a></p></div>"
    + repeated(CARDS["overlays"], 1),
    "teasers below": prose(9, 4) + repeated(CARDS["overlays"], 1),
}


@pytest.mark.parametrize("path", ["/", "/category/harbour/", "/island-and-harbour"])
@pytest.mark.parametrize("menu", ["", MENU], ids=["bare", "menu"])
@pytest.mark.parametrize("name", CARDS)
def test_long_teasers_make_a_listing(name, menu, path):
    page = f"{menu}<main>{HEADLINE}{repeated(CARDS[name])}</main>"
    assert extract(page, SITE + path).page_kind == "listing"


@pytest.mark.parametrize("name", STORIES)
def test_stories_in_parts_are_articles(name):
    assert extract(HEADLINE + STORIES[name], STORY_URL).page_kind == "article"


@pytest.mark.parametrize(
    ("path", "kind"),
    [("/topics/harbour", "listing"), ("/", "article"), ("/a.html", "article")],
)
def test_a_topic_may_have_a_long_introduction(path, kind):
    page = HEADLINE + prose(9, 4) + repeated(CARDS["no wrappers"], 1)
    assert extract(page, SITE + path).page_kind == kind


@pytest.mark.parametrize("name", CARDS)
@pytest.mark.parametrize("path", ["/2024/03/", "/tag/harbour"])
def test_an_archive_of_one_excerpt_is_a_listing(name, path):
    card = CARDS[name].format(title="Harbour wall", url=STORY_URL, text=prose(1), n=1)
    assert extract(f"<h1>März 2024</h1>{card}", SITE + path).page_kind == "listing"


def test_an_opening_with_a_link_to_its_rest_is_an_article():
    page = f"{HEADLINE}<div>{prose(1)}<a href={STORY_URL}?all=1>Read more</a></div>"
    assert extract(page, STORY_URL).page_kind == "article"
