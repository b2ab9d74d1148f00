import json
import math
import shlex

import pytest
from newsroom import paged_story, paragraphs, story
from playwright.sync_api import expect
from view_pages import PROSE, URL

from newsclip import Options, extract, find_next_page
from newsclip.cli import main
from newsclip.discovery.sites import read_sites
from newsclip.extraction.body.pathratio import histogram
from newsclip.extraction.dom import parse
from newsclip.options import METHODS
from newsclip.viewer.explanation import Explanation
from newsclip.viewer.explanation.selectors import SelectorIndex

APPEAL = "Readers like you keep this paper going, and a gift of any size will help us to report on the town."
CORRECTION = "Corrected on Tuesday: the wall is five metres high."
# `candidates` takes all of a container and nothing outside it, so it gets both of these wrong.
MISREAD = story(
    "wall", text=["BODY"], aside=f'<p class="correction">{CORRECTION}</p>'
).replace(
    "<p>BODY</p>",
    "".join(f"<p>{one}</p>" for one in PROSE) + f'<p class="appeal">{APPEAL}</p>',
)


def explained(html, method="auto", options=None):
    options = options or Options()
    return Explanation(
        html, URL, extract(html, URL, method=method, options=options), options
    )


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
    assert links["Next page"].outcome == "chosen, but not merged: not_followed"
    assert "caption says next page +3" in links["Next page"].reason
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
        for one in (*selectors.around(node), *selectors.exactly(node))
    }
    assert {"div.a > p", "div.a p", "div#x > :nth-child(1)"} <= offered
    for selector in offered:
        assert page.select(selector) == selectors.match(selector), selector
        assert "12345" not in selector


def press(page, words, button="Fix"):
    page.locator("tr", has_text=words).get_by_role("button", name=button).click()


@pytest.mark.parametrize(
    "own",
    [[], ["-s", """NEWSCLIP_OVERRIDES={"*": {"drop": "//p[@class='poll']"}}"""]],
    ids=["none", "xpath"],
)
def test_pasting_the_overrides_mends_the_body(view, browse, tmp_path, capsys, own):
    html = MISREAD.replace(
        '<p class="appeal">',
        '<p class="poll">Vote now.</p>' * bool(own) + '<p class="appeal">',
    )
    options = ["--url", URL, "--method", "candidates"]
    assert extract(MISREAD, URL, method="candidates").text == "\n\n".join(
        [*PROSE, APPEAL]
    )
    tab = browse(view(html, *options, *own), "#explain-1")
    press(tab.page.locator(".blocks"), APPEAL)
    press(tab.page.locator(".blocks"), CORRECTION)
    expect(tab.page.locator("tr.changed bdi")).to_have_text([APPEAL, CORRECTION])
    mended = "\n\n".join([*PROSE, CORRECTION])

    capsys.readouterr()
    main(
        [
            "extract",
            str(tmp_path / "page.html"),
            *options,
            *shlex.split(tab.page.inner_text("pre.flag")),
        ]
    )
    assert json.loads(capsys.readouterr().out)["text"] == mended

    sites = tmp_path / "sites.toml"
    sites.write_text(
        f'[[site]]\nurl = "tide.example"\n{tab.page.inner_text("pre.toml")}\n'
    )
    pasted = Options(overrides={"tide.example": read_sites(sites)[0].overrides})
    assert extract(html, URL, options=pasted).text == mended
    longer = html.replace(f"<p>{PROSE[0]}", f"<p>A new opening.</p><p>{PROSE[0]}")
    assert extract(longer, URL, options=pasted).text == f"A new opening.\n\n{mended}"
    assert tab.errors == []


def test_a_refused_link_can_be_made_the_next_page(view, browse):
    html = story("wall", below='<a class="onward" href="/news/the-rest">Next</a>')
    assert find_next_page(html, URL) is None
    page = browse(view(html, "--url", URL), "#explain-1").page
    press(page, "/news/the-rest", "Follow")
    assert page.inner_text("pre.toml") == 'next_link = "a.onward"'
    followed = explained(
        html, options=Options(overrides={"*": {"next_link": "a.onward"}})
    )
    assert followed.result.pager.next_url == "https://tide.example/news/the-rest"
