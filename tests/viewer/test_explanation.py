import math

import pytest
from newsroom import paged_story, paragraphs, story
from view_pages import APPEAL, MISREAD, URL

from newsclip import Options, extract
from newsclip.extraction.body.pathratio import histogram
from newsclip.extraction.dom import parse
from newsclip.options import METHODS
from newsclip.viewer.explanation import Explanation
from newsclip.viewer.explanation.selectors import SelectorIndex


def explained(html, method="auto", options=None):
    options = options or Options()
    article = extract(html, URL, method=method, options=options)
    return Explanation(html, URL, article, article.text, options)


def test_blocks_in_a_skipped_menu_are_shown_and_shift_no_other():
    menu = "".join(
        f'<li><a href="/section/{number}x">Section</a></li>' for number in range(600)
    )
    html = story("wall").replace("<nav>", f"Before<nav><ul>{menu}</ul></nav>After<nav>")
    page = explained(html)
    assert [row.status for row in page.rows if row.block.text == "Section"] == [
        "menu"
    ] * 600
    assert [
        row.status for row in page.rows if row.block.text in ("Before", "After")
    ] == ["dropped"] * 2
    assert [row.block.text for row in page.rows if row.status == "kept"] == paragraphs(
        "wall"
    )
    assert [one.result.method for one in page.methods] == list(METHODS)
    for one in page.methods:
        kept = [row.block.text for row in page.rows if row.block.index in one.kept]
        assert kept == extract(html, URL, method=one.result.method).text.split("\n\n")


def test_factors_multiply_to_the_score_and_the_chart_has_the_methods_threshold():
    page = explained(MISREAD, "candidates")
    [first_pass] = page.passes
    assert [one["label"] for one in first_pass["candidates"] if one["has_won"]] == [
        "div.story-body"
    ]
    products = [
        math.prod(column)
        for column in zip(*(values for _, values in first_pass["factors"]), strict=True)
    ]
    assert products == pytest.approx(first_pass["totals"])
    found = histogram(parse(MISREAD, URL, Options()), "setpr", Options())
    chart = page.charts[0]
    assert chart["threshold"] == found.threshold
    line = 100 * (1 - chart["threshold"] / chart["top"])
    assert [height < line for height in chart["smoothed"]] == list(
        found.smoothed > found.threshold
    )


def test_each_link_has_its_outcome_and_its_reason():
    html = paged_story("wall", "/news/sea-wall-vote")["/news/sea-wall-vote"]
    html = html.replace("</main>", '</main><a href="/news/ferry-fares-rise">Next</a>')
    links = {link.text: link for link in explained(html).links}
    assert (
        links["Next page"].outcome
        == "chosen, but not merged: it has a next page, which was not fetched"
    )
    assert "text says next page +3" in links["Next page"].reason
    assert links["3"].outcome == "a later page"
    assert (links["Next"].outcome, links["Next"].reason) == (
        "refused",
        "its address is that of another story",
    )


def test_what_a_drop_selector_removed_is_still_shown():
    assert explained(
        MISREAD, options=Options(overrides={"*": {"drop": ".appeal"}})
    ).removed == [APPEAL]


def test_each_selector_matches_what_it_is_said_to():
    html = """<div class="a b:c" id="x"><o:p>One</o:p><p class="md:w-1/2">Two</p><div class="a"><p id="post-12345">Three</p>
    <section><p>Four <b class="a">bold</b></p><p>Five</p></section></div></div><p id="x">Six</p></html><p class="a">Seven</p>"""
    page = parse(html, URL, Options())
    selectors = SelectorIndex(page)
    offered = {
        one
        for node in page.nodes
        for one in (
            *selectors.around(node),
            *selectors.by_position(node),
            *selectors.by_wording(node, 1),
        )
    }
    assert {
        "div.a > p",
        "div.a p",
        'div#x > p:contains("Two")',
        "div#x > :nth-child(1)",
    } <= offered
    for selector in offered:
        assert page.select(selector) == selectors.match(selector), selector
        assert "12345" not in selector
