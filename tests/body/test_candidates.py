"""The patent's method against numbers worked out on paper."""

import numpy as np
import pytest
from content_pages import OTHER, STORY, TITLE, URL, news_page, paragraphs

from newsclip import Options, extract
from newsclip.extraction.body.candidates import formulas, rank
from newsclip.extraction.body.candidates.ranking import needs_second_pass
from newsclip.extraction.body.candidates.title import isolate_title, resembles
from newsclip.extraction.body.images import ImageClass, classify
from newsclip.extraction.body.tally import take_tally
from newsclip.extraction.dom import parse

OPTIONS = Options()


def candidates_of(html):
    page = parse(html, URL, OPTIONS)
    return page, take_tally(page, OPTIONS).of_candidates()


def words(count):
    return "word " * count


def test_initial_score():
    # 1000 × (1.5 × (975/325 + 400/80) + 975/195 + 400/50 + 3 × 2 − 0.5 × 4) = 1000 × (12 + 13 + 6 − 2)
    assert formulas.initial_score(
        *np.array([[975.0], [400], [2], [4]])
    ) == pytest.approx([29_000])


def test_initial_score_is_never_negative():
    assert formulas.initial_score(*np.array([[30.0], [5], [0], [9]])) == [0]


def test_structure_factor():
    pieces, candidates, containers = np.array([[10.0, 0], [20, 0], [40, 0]])
    # 1/3 + 2/9 × (1/10 + 1/20 + 1/40) = 67/180; at the floors, 1/3 + 2/9 × (1/5 + 1/5 + 1/10) = 4/9
    assert formulas.structure_factor(
        pieces, candidates, containers, (5, 5, 10)
    ) == pytest.approx([67 / 180, 4 / 9])


def test_ratio_factor():
    # (90 × 0.5² + 10) / 100; a negative ratio counts as 0
    assert formulas.ratio_factor(np.array([0.5, 1, -3]), 90, 2) == pytest.approx(
        [0.325, 1, 0.1]
    )


def test_cjk_words_come_from_punctuation():
    page = parse("<div>渡轮恢复，乘客很多、天气「晴朗」。</div>", URL, OPTIONS)
    tally = take_tally(page, OPTIONS)
    # one unbroken run, two commas at 10, two brackets at 5, a full stop at 20
    assert (tally.cjk, tally.words[0]) == (True, 1 + 20 + 10 + 20)


def test_a_word_has_three_characters_and_no_digits():
    page = parse("<p>an ox ate the b2b hay,twice 2024</p>", URL, OPTIONS)
    assert page.counts.words.tolist() == [4]  # ate, the, hay, twice


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ('<img width="250" height="200">', ImageClass.LARGE),
        ('<img width="250" height="199">', ImageClass.SMALL),
        ('<img style="width: 350px; height: 75px">', ImageClass.LARGE),
        ('<img width="350" height="74">', ImageClass.SMALL),
        ('<img width="5" height="5">', ImageClass.SKIPPED),
        ('<img width="6" height="5">', ImageClass.SMALL),
        ('<img width="300">', ImageClass.LARGE),
        ('<img src="a.jpg">', ImageClass.SMALL),
        ('<figure><img src="a.jpg"></figure>', ImageClass.LARGE),
        (
            '<img src="//cdn.ads.example/a.jpg" width="900" height="900">',
            ImageClass.SKIPPED,
        ),
        (
            '<img src="//notads.example/a.jpg" width="900" height="900">',
            ImageClass.LARGE,
        ),
    ],
)
def test_image_classes(markup, expected):
    assert classify(parse(markup, URL, OPTIONS).media[0], ["ads.example"]) is expected


def test_containers_candidates_and_pieces():
    links = '<a href="/">link</a>' * 3
    page, found = candidates_of(
        f'<div id="outer"><div id="piece">{words(6)}</div><div>short</div><div>{words(6)}{links}</div></div>'
    )
    assert [
        page.nodes[node].attributes.get("id", page.nodes[node].tag)
        for node in found.nodes
    ] == [
        "html",
        "body",
        "outer",
        "piece",
    ]
    assert (found.containers[2], found.candidates[2], found.pieces[2]) == (3, 1, 1)


def test_measures():
    _, found = candidates_of(
        f'<div>{words(10)}</div><div>{words(30)}<a href="/">link link</a></div>'
    )
    measured = {name: values[-1] for name, values in formulas.measure(found, 0).items()}
    assert measured["length share"] == pytest.approx(120 / 160)
    assert measured["length above to reference"] == pytest.approx(1 - 40 * 0.75 / 160)
    assert measured["words above to own"] == pytest.approx(1 - 10 * 0.75 / 30)
    assert measured["link length to reference"] == pytest.approx(1 - 8 / 9)
    assert measured["link length to own plain"] == pytest.approx(1 - 8 / 120)
    assert measured["link words to own text"] == pytest.approx(1 - 2 / 32)
    assert measured["links to own words"] == pytest.approx(1 - 2 / 30)


def test_a_whole_first_pass():
    page = parse(f"<div>{words(30)}</div><div>{words(10)}</div>", URL, OPTIONS)
    initial = 1000 * (1.5 * (120 / 325 + 30 / 80) + 120 / 195 + 30 / 50)
    # With no links and nothing above it, only the two shares of the page's text tell against it.
    expected = initial * 4 / 9 * (0.9 * 0.75**2 + 0.1) ** 2
    assert rank(take_tally(page, OPTIONS)).passes[0].totals[2] == pytest.approx(
        expected
    )


@pytest.mark.parametrize(
    ("nesting", "empty", "expected"), [(4, 17, True), (4, 16, False), (3, 30, False)]
)
def test_criteria_for_a_second_pass(nesting, empty, expected):
    _, found = candidates_of(
        f"<div><div>{words(9)}</div></div>" * nesting + "<div></div>" * empty
    )
    assert needs_second_pass(found, winner=1) is expected


def test_the_second_pass_finds_the_story_among_many_small_pieces():
    remarks = "".join(f"<div><div>{text}</div></div>" for text in OTHER * 5)
    page = parse(
        f'<div><div id="story">{paragraphs(STORY * 2)}</div>{remarks}</div>',
        URL,
        OPTIONS,
    )
    ranking = rank(take_tally(page, OPTIONS))
    assert [one.name for one in ranking.passes] == [
        "first pass",
        "second pass",
        "run-off",
    ]
    assert page.nodes[ranking.candidates.nodes[ranking.winner]].attributes == {
        "id": "story"
    }
    assert ranking.winner != ranking.first_winner


@pytest.mark.parametrize(
    "box",
    [
        '<div style="float: right">Ferry facts: built in 1974, and 31 metres long.</div>',
        '<ul><li><a href="/a">Plum harvest fails</a></li><li><a href="/b">Regatta is won</a></li></ul>',
        "<nav>You are here: News, then Transport</nav>",
        '<iframe src="https://youtube.com.evil.example/embed/1"></iframe>',
    ],
)
def test_clean_up(box):
    article = extract(
        news_page(paragraphs(STORY[:3]) + box + paragraphs(STORY[3:])),
        URL,
        method="candidates",
    )
    assert article.html == "\n".join(f"<p>{text}</p>" for text in STORY)


def test_title_isolation_discards_what_precedes_the_heading():
    html = f"<title>{TITLE} - Gazette</title><div><p>Transport desk</p><h3>{TITLE}</h3>{paragraphs(STORY)}</div>"
    article = extract(html, URL, method="candidates")
    assert (article.title, article.text.split("\n\n")) == (TITLE, STORY)


def test_the_title_may_stand_above_the_candidate():
    page = parse(
        f"<h2>Other news today</h2><h2>{TITLE}</h2><div>{paragraphs(STORY)}</div>",
        URL,
        OPTIONS,
    )
    assert isolate_title(page, [2, 3, 4], f"{TITLE} | Gazette").text == TITLE


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        ("Harbour ferry", True),
        ("After a winter in dock, harbour ferry returns", True),
        ("Plum harvest fails after a late frost", False),
    ],
)
def test_a_lower_heading_must_resemble_the_declared_title(heading, expected):
    assert resembles(heading, TITLE) is expected
