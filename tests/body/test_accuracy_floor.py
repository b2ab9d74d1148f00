"""A floor under the accuracy of `auto`, over many layouts of our own two stories."""

import random
from statistics import fmean

from content_pages import OTHER, STORY, TITLE, URL, news_page, paragraphs

from benchmarks.extraction.metrics import match_body
from benchmarks.extraction.systems import run_newsclip

PAGES = 150
MIN_MEAN_F1 = 0.98
MIN_SHARE_EXACT = 0.85

PARAGRAPHS = [
    "<p>{}</p>",
    '<p class="css-x1k">{}</p>',
    '<div data-component="text"><p>{}</p></div>',
    '<div class="para">{}</div>',
    "{}<br><br>",
]
FRAMES = [
    "<main><article>{head}<div class=article-body>{body}</div></article>{after}</main>",
    "<div id=page><div class=top>{head}</div><div class=txt>{body}</div>{after}</div>",
    "<table><tr><td>{head}{body}</td></tr><tr><td>{after}</td></tr></table>",
    "<article><header>{head}</header><section>{body}</section></article>{after}",
]
INSIDE = [
    "",
    "<figure><img src=a.jpg><figcaption>The quay at dawn.</figcaption></figure>",
    "<div class=ad-slot>Advertisement</div>",
    "<p><b>Related: <a href=/a>Library roof to be mended at last</a></b></p>",
    "<ul><li><a href=/a>Rowers win the regatta</a><li><a href=/b>Market moves</a></ul>",
]
AFTER = [
    "",
    "<h3>Comments</h3>" + "<div class=comment><b>Al</b> says:<p>{}</p></div>" * 3,
    "<div class=more>" + "<h3><a href=/s>More on the matter</a></h3><p>{}</p>" * 3,
    "<div class=author-bio><p>Al Roy has written on the bay since 2009.</p></div>",
    "<div><a href=/f>Share</a> <a href=/p>Print</a></div><p>© The Bay Gazette</p>",
]


def labelled_page(rng):
    story, other = rng.sample([STORY, OTHER], 2)
    texts = story[: rng.randint(3, len(story))]
    body = [*map(rng.choice(PARAGRAPHS).format, texts)]
    body.insert(rng.randrange(1, len(body)), rng.choice(INSIDE))
    content = rng.choice(FRAMES).format(
        head=f"<h1>{TITLE}</h1><div class=byline>By Al Roy, 5 March 2024</div>",
        body="".join(body),
        after=rng.choice(AFTER).format(*other),
    )
    menu = "<div><a href=/>Home</a> <a href=/n>News</a> <a href=/s>Sport</a></div>"
    html = f"<title>{TITLE} | Bay Gazette</title>{menu}{content}"
    return {"url": URL, "html": html, "text": "\n".join(texts)}


def test_accuracy_does_not_fall():
    rng = random.Random(0)
    rows = [labelled_page(rng) for _ in range(PAGES)]
    scores = [match_body(row, run_newsclip(row)).f1 for row in rows]
    assert fmean(scores) >= MIN_MEAN_F1
    assert fmean(score == 1 for score in scores) >= MIN_SHARE_EXACT


def test_confidence_is_lower_where_the_body_is_a_guess():
    teaser = "<div><h3><a href=/s>More on the matter</a></h3><p>{}</p></div>"
    story, teasers = (
        run_newsclip({"url": URL, "html": html})
        for html in (
            news_page(paragraphs(STORY)),
            "".join(map(teaser.format, STORY + OTHER)),
        )
    )
    assert story.confidence > 0.97
    assert teasers.text
    assert teasers.confidence < 0.9
