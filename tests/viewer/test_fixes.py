"""A suggested selector does what it says, on every page and in other stories."""

import json
import re
import shlex

import pytest
from newsroom import paged_story, paragraphs, story
from playwright.sync_api import expect
from view_pages import APPEAL, CORRECTION, MISREAD, PROSE, URL, WHOLE_BODY, stitched

from newsclip import Options, extract, find_next_page
from newsclip.cli import main
from newsclip.config import read_config
from newsclip.discovery.sites import read_sites
from newsclip.viewer import story_page

PATH = "/news/sea-wall-vote"


def press(page, words, button="Fix"):
    row = page.locator(".blocks tr:visible, .links tr:visible", has_text=words)
    row.get_by_role("button", name=button).click()


def offers(page):
    """Choose each selector in turn, and yield its label and the options it gives."""
    menu = page.get_by_label("Selector")
    for index, label in enumerate(menu.locator("option").all_text_contents()):
        menu.select_option(index=index)
        setting = shlex.split(page.inner_text("pre.flag"))[1]
        yield label, Options(overrides=json.loads(setting.partition("=")[2]))


@pytest.fixture
def explain(browse, screen, tmp_path):
    """`explain(pages)` opens the explanation of a story of several pages."""

    def open_story(pages):
        article = stitched(pages)
        shown = [(url, pages[url]) for url in article.pages]
        path = tmp_path / "story.html"
        path.write_bytes(story_page(article, shown, read_config({}), False))
        return browse(path, "#explain-1", viewport=screen).page

    return open_story


def three_pages():
    pages = paged_story("wall", PATH)
    return {f"https://tide.example{path}": html for path, html in pages.items()}


def test_a_drop_selector_takes_nothing_from_later_pages(explain):
    pages, last = three_pages(), paragraphs("wall/1")[-1]
    pages[URL] = pages[URL].replace(f"<p>{last}", f"<p>{APPEAL}</p><p>{last}")
    whole = stitched(pages).text
    page = explain(pages)
    press(page, APPEAL)
    found = list(offers(page))
    assert found
    for label, options in found:
        assert label.startswith("Drop 1 block: ")
        assert (
            stitched(pages, options).text == whole.replace(f"{APPEAL}\n\n", "") != whole
        )


def test_a_selector_counts_its_blocks_on_every_page(explain):
    pages = three_pages()
    for number, url in enumerate(pages, 1):
        first = paragraphs(f"wall/{number}")[0]
        pages[url] = pages[url].replace(f"<p>{first}", f'<p class="first">{first}')
    page = explain(pages)
    press(page, paragraphs("wall/1")[0])
    expect(page.locator("#effect")).to_contain_text("3 blocks on 3 pages would leave")
    whole = stitched(pages).text.split("\n\n")
    for label, options in offers(page):
        lost = set(whole) - set(stitched(pages, options).text.split("\n\n"))
        assert lost == set(page.locator("tr.changed bdi").all_text_contents())
        assert label.startswith(f"Drop {len(lost)} block")


def test_a_keep_selector_leaves_the_text_of_later_pages(explain):
    pages = three_pages()
    note = f'<aside class="sidebar"><p class="note">{CORRECTION[22:]}</p>'
    pages[URL] = pages[URL].replace('<aside class="sidebar">', note)
    # Here a part of the text lies outside the box that holds all of the first page's.
    opening = paragraphs("wall/2")[3]
    pages[f"{URL}?page=2"] = pages[f"{URL}?page=2"].replace(
        f"<p>{opening}", f'</div><div class="story-rest"><p>{opening}'
    )
    whole = stitched(pages).text.split("\n\n")
    assert opening in whole
    page = explain(pages)
    press(page, CORRECTION[22:])
    _, options = next(offers(page))
    mended = stitched(pages, options).text.split("\n\n")
    assert mended == [*whole[:5], CORRECTION[22:], *whole[5:]]


def test_a_selector_fits_the_sites_other_stories(view, browse, screen):
    def dressed(name, number):
        prose = paragraphs(name)
        text = [*prose[: number % 5], APPEAL, *prose[number % 5 :]]
        names = f'id="s{number}" class="post-{number} tag-{name} {name}-vote box-Ard{number}w story-body"'
        return story(name, text=text).replace('class="story-body"', names)

    path = view(dressed("wall", 42), "--url", f"{URL}/Ard42w", "--method", "candidates")
    page = browse(path, "#explain-1", viewport=screen).page
    press(page, APPEAL)
    found = list(offers(page))
    assert not re.search("42|wall", "".join(label for label, _ in found))
    other = extract(dressed("fares", 43), URL, method="candidates", options=found[0][1])
    assert other.text.split("\n\n") == paragraphs("fares")
    expect(page.locator("#fixes .notice")).to_have_count(0)


@pytest.mark.parametrize(
    "wrong", [CORRECTION, APPEAL, "Advert"], ids=["keep", "drop", "short"]
)
def test_no_offer_takes_text_from_a_second_story(view, browse, screen, wrong):
    text = [*PROSE[:2], APPEAL, "</p><h2>'Advert'</h2><p>", *PROSE[2:]]
    first = story("wall", text=text, aside=f"<p>{CORRECTION}</p>")
    # The second has a standfirst, a subheading, a list and a box that the first lacks.
    prose = paragraphs("fares", 9)
    rest = f'</p></div><div class="rest"><h2>Fares</h2><ul><li>{prose[5]}</li></ul><p>'
    second = story(
        "fares", text=[*prose[:4], "</p><h2>Tolls</h2><p>", prose[4], rest, *prose[6:]]
    )
    second = second.replace("</h1>", f'</h1><p class="standfirst">{PROSE[0]}</p>')
    path = view(first, "--url", URL, "--method", "candidates")
    page = browse(path, "#explain-1", viewport=screen).page
    press(page, wrong)
    before, found = extract(second, URL), list(offers(page))
    assert found and before.summary and "Tolls" in before.text
    for label, options in found:
        mended = extract(first, URL, method="candidates", options=options)
        assert (wrong in mended.text) == (wrong == CORRECTION), label
        after = extract(second, URL, options=options)
        assert (after.summary, after.text) == (before.summary, before.text), label


def test_a_body_selector_that_matches_a_scrap_is_called_a_miss(view):
    scrap = 'NEWSCLIP_OVERRIDES={"*": {"body": "footer"}}'
    assert "misses the story" in view(story("wall"), "-s", scrap).read_text("utf-8")


def test_a_build_hash_and_a_block_with_no_selector_are_explained(view, browse):
    lines = f'{"<br><br>".join(PROSE)}</p><p class="appeal_c13xoctq">{APPEAL}'
    path = view(story("wall", text=["BODY"]).replace("BODY", lines), "-s", WHOLE_BODY)
    page = browse(path, "#explain-1").page
    row = page.locator(".blocks tr", has_text=PROSE[1])
    expect(row).to_contain_text("No selector can drop it")
    row.press("Space")
    expect(page.locator("#toast")).to_contain_text("No selector")
    press(page, APPEAL)
    expect(page.locator("pre.toml")).to_contain_text("p.appeal_c13xoctq")
    expect(page.locator("#effect")).to_contain_text("may stop matching")


def test_overrides_for_every_site_come_with_a_warning(view, browse, screen):
    path = view(MISREAD, "--method", "candidates")
    page = browse(path, "#explain-1", viewport=screen).page
    press(page, APPEAL)
    expect(page.locator("pre.flag")).to_contain_text('{"*":')
    expect(page.locator("#fixes .notice")).to_contain_text("applies to every site")


def test_a_link_is_offered_only_if_earlier_pages_still_lead_on(explain):
    pages = three_pages()
    for url in pages:
        pages[url] = pages[url].replace('rel="next"', 'rel="next" class="onward"')
    pages[f"{URL}?page=3"] = pages[f"{URL}?page=3"].replace(
        "</article>",
        '<a class="onward" href="/news/the-rest">Next</a> <a class="other" href="/news/ferry-fares">Next</a></article>',
    )
    page = explain(pages)
    page.locator("#explain-1 .jumps").get_by_role("link", name="Page 3").click()
    expect(
        page.locator(".links tr:visible", has_text="ferry-fares").locator(".fix")
    ).to_have_count(0)
    press(page, "/news/the-rest", "Follow")
    assert page.inner_text("pre.toml") == 'next_link = "a.onward"'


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
    press(tab.page, APPEAL)
    press(tab.page, CORRECTION)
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
    [(_, options), *_] = offers(page)
    assert extract(html, URL, options=options).stop_reason == "not_followed"
