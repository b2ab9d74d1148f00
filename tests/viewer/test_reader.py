"""The reader and the explanation say nothing untrue, at any width and by keyboard."""

import re

import pytest
from newsroom import paged_story, paragraphs, story
from playwright.sync_api import expect
from view_pages import PROSE, URL, WHOLE_BODY, overflow, record, stitched

from newsclip import Options, clip, extract
from newsclip.config import read_config
from newsclip.viewer import story_page

OPTIONS = ["--url", URL, "-s", WHOLE_BODY]
MENU = "".join(f'<li><a href="/s/{n}x">Section {n}</a></li>' for n in range(60))
LONG = story("wall", text=paragraphs("wall", 40)).replace(
    "<nav>", f"<nav><ul>{MENU}</ul>"
)


def clipped(page, form):
    """Return what Copy would put on the clipboard."""
    page.evaluate(
        """() => { navigator.clipboard.write = ([item]) => {
            window.copied = item.getType("text/plain").then((blob) => blob.text());
        }; }"""
    )
    page.locator("#clip").get_by_text(form, exact=True).click()
    page.locator("#copy").click()
    return page.evaluate("window.copied")


def test_reasons_are_given_in_words(view, browse, screen):
    below = '<div class="related"><a href="/ferry">Ferry fares rise</a></div><a href="?page=2">Next page</a>'
    path = view(story("wall", below=below, aside="<p>Tide tables</p>"), "--url", URL)
    page = browse(path, viewport=screen).page
    expect(page.locator("#read .notice")).to_contain_text("which was not fetched")
    page.keyboard.press("e")
    for words, reason in [
        ("Ferry fares", "calls “related”"),
        ("Tide tables", "a side box"),
    ]:
        expect(page.locator(".blocks tr", has_text=words)).to_contain_text(reason)
    assert page.locator("tr.out small").count() == page.locator("tr.out").count()
    assert not re.search("[a-z]_[a-z]", page.text_content("#explain-1"))


def test_an_arabic_story_that_opens_in_english_runs_from_the_right(
    view, browse, screen
):
    title, arabic = "BBC: المرفأ يفتح أبوابه", "قال المجلس إن العمل سيبدأ في الربيع. "
    html = story("x", title=title, text=[PROSE[0], f"BBC {arabic * 12}"])
    page = browse(view(html, *OPTIONS), viewport=screen).page
    expect(page.locator(".content p").last).to_have_css("direction", "rtl")
    page.get_by_label("Mark block 2").click()
    markup = clipped(page, "HTML")
    options = Options(overrides={"*": {"body": ".story-body"}})
    assert markup == clip(extract(html, URL, options=options), "2", format="html")
    page.keyboard.press("e")
    for text in (page.locator("#explain-1 h1"), page.locator("tr.kept bdi").last):
        expect(text).to_have_css("direction", "rtl")

    (saved := view(html)).write_text(markup, "utf-8")
    page = browse(saved, viewport=screen).page
    for text in (page.locator("h1"), page.locator("p").last):
        expect(text).to_have_css("direction", "rtl")


def test_a_japanese_headline_wraps_between_characters(view, browse, screen):
    title = "港、" + "防波堤の工事を春に始めると町の議会が決定" * 2 + "。"
    html = story("x", title=title, text=["町の議会は、工事を春に始めると述べた。" * 12])
    page = browse(view(html.replace('"en"', '"ja"'), *OPTIONS), viewport=screen).page
    lines = page.locator("#read h1").evaluate(
        """(h1) => {
            const lines = {}, text = h1.firstChild, range = new Range();
            for (let at = 0; at < text.length; at++) {
                range.setStart(text, at);
                range.setEnd(text, at + 1);
                const top = `y${Math.round(range.getBoundingClientRect().top)}`;
                lines[top] = (lines[top] ?? "") + text.data[at];
            }
            return Object.values(lines);
        }"""
    )
    assert "".join(lines) == title
    assert len(lines[0]) > 2  # not broken at the comma, for want of another place
    assert not any(line.startswith(("、", "。")) for line in lines)


def test_japanese_gains_no_spaces_around_a_link(view, browse, screen):
    line = '町の\n  <a href="/board">\n議会</a>\n  は、工事を始めると述べた。'
    page = browse(view(story("x", text=[line, *PROSE]), *OPTIONS), viewport=screen).page
    assert page.inner_text(".content p") == "町の議会は、工事を始めると述べた。"


POWERS = ", 2<sup>n</sup>, 10<sup>2.5</sup>"


@pytest.mark.parametrize(
    ("start", "text", "html"),
    [
        ("p.firstChild, 6", "10⁶, 2ⁿ, 10^2.5", f"<p>10<sup>6</sup>{POWERS}</p>"),
        ("sup.firstChild, 0", "⁶, 2ⁿ, 10^2.5", f"<p><sup>6</sup>{POWERS}</p>"),
    ],
)
def test_a_partly_selected_power_stays_a_power(view, browse, screen, start, text, html):
    source = story(
        "x", text=[f"About 10<sup>6</sup>{POWERS} tonnes were moved.", *PROSE]
    )
    page = browse(view(source, *OPTIONS), viewport=screen).page
    page.evaluate(
        f"""() => {{
            const p = document.querySelector(".content p"), sup = p.querySelector("sup");
            getSelection().setBaseAndExtent({start}, p.lastElementChild.firstChild, 3);
        }}"""
    )
    assert f"\n\n{text}\n\n" in clipped(page, "Markdown")
    assert f'"text":"{text}"' in clipped(page, "JSON")
    assert clipped(page, "HTML").endswith(f"{html}\n")


@pytest.mark.parametrize(
    ("start", "end", "markdown"),
    [
        ("p.firstChild, 2", "s.firstChild, 2", "cost ~~40~~"),
        ("sup.firstChild, 0", "sup.firstChild, 1", "~~²~~"),
    ],
)
def test_a_partly_selected_retraction_stays_struck_out(
    view, browse, screen, start, end, markdown
):
    source = story("x", text=["A cost <del>40 m<sup>2</sup></del> 4 m.", *PROSE])
    page = browse(view(source, *OPTIONS), viewport=screen).page
    page.evaluate(
        f"""() => {{
            const [p, s, sup] = ["p", "s", "sup"].map((tag) => document.querySelector(`.content ${{tag}}`));
            getSelection().setBaseAndExtent({start}, {end});
        }}"""
    )
    assert f"\n\n{markdown}\n\n" in clipped(page, "Markdown")
    assert "<s>" in clipped(page, "HTML")


def test_a_paragraph_in_the_other_direction_keeps_its_own(view, browse, screen):
    arabic = "BBC قال المجلس إن العمل سيبدأ في الربيع."
    for text, directions in [
        ([PROSE[0], arabic, "2025"], ["ltr", "rtl", "ltr"]),
        (["We build in May.", arabic * 9, "2025"], ["ltr", "rtl", "rtl"]),
    ]:
        stored = record("a", text="\n\n".join(text), html=None)
        for path, fragment in [
            (view(story("x", text=text), *OPTIONS), ""),
            (view(stored, name="out.jsonl"), "#story=a"),
        ]:
            shown = browse(path, fragment, screen).page.locator(".body p")
            for position, direction in enumerate(directions):
                expect(shown.nth(position)).to_have_css("direction", direction)


def test_a_lead_picture_is_shown_once(view, browse):
    head = '<meta property="og:image" content="https://cdn.example/crop/1.jpg">'
    figure = '</p><figure><img src="/wall.jpg" width="800" height="600"></figure><p>'
    for text in (PROSE, [PROSE[0], figure, *PROSE[1:]]):
        page = browse(view(story("x", text=text, head=head), *OPTIONS)).page
        expect(page.locator("#read .media")).to_have_count(1)


def test_reload_and_back_keep_the_place_and_the_marks(view, browse, screen):
    page = browse(view(LONG, "--url", URL), viewport=screen).page
    page.get_by_label("Mark block 30").click()
    top = page.evaluate("scrollY")
    for come_back in (page.reload, lambda: [page.goto("about:blank"), page.go_back()]):
        come_back()
        expect(page.locator("#clip-flag")).to_have_text("--blocks 30")
        assert page.evaluate("scrollY") == top > 0
    page.keyboard.press("?")
    expect(page.get_by_text("Mark the block")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("#keys")).to_be_hidden()
    expect(page.locator("#clip")).to_be_visible()

    page.get_by_role("link", name="Explain").dispatch_event("click")
    page.get_by_role("link", name="Next page").click()
    expect(page.locator("#explain-1-links")).to_be_focused()
    page.go_back()
    page.wait_for_function("() => scrollY === 0")


def test_explain_finds_a_line_that_two_pages_share(browse, screen, tmp_path):
    pages = {
        f"https://tide.example{path}": html.replace(
            "</p><p>", "</p><h2>Verdict</h2><p>", 2
        )
        for path, html in paged_story("wall", "/news/sea-wall-vote", 2).items()
    }
    path = tmp_path / "story.html"
    path.write_bytes(
        story_page(stitched(pages), [*pages.items()], read_config({}), False)
    )
    page = browse(path, viewport=screen).page
    page.locator(".part", has_text="Verdict").nth(3).locator("input").focus()
    page.keyboard.press("e")
    expect(
        page.locator("#explain-2 tr.kept", has_text="Verdict").nth(1)
    ).to_be_focused()


def test_a_few_keys_lead_from_a_block_to_its_selector(view, browse, screen):
    page = browse(view(LONG, "--url", URL), viewport=screen).page
    for key in ("j", "j", "e"):
        page.keyboard.press(key)
    expect(page.locator("tr:focus bdi")).to_have_text(PROSE[1])
    for key in ("ArrowDown", "Space", "Tab", "Tab"):
        page.keyboard.press(key)
    expect(page.get_by_label("Selector")).to_be_focused()
    expect(page.locator("tr.changed bdi")).to_have_text([PROSE[2]])


def test_tab_stops_once_in_the_blocks_at_the_first_kept_one(view, browse, screen):
    page = browse(view(LONG, "--url", URL), "#explain-1", viewport=screen).page
    page.get_by_role("radio", name="All").focus()
    page.keyboard.press("Tab")
    expect(page.locator("tr:focus bdi")).to_have_text(PROSE[0])
    page.keyboard.press("Tab")
    expect(page.locator(".blocks :focus")).to_have_count(0)


def test_each_tab_keeps_its_place(view, browse, screen):
    page = browse(view(LONG, "--url", URL), viewport=screen).page
    place = "[scrollY, document.querySelector('.blocks .scroll').scrollTop]"
    page.get_by_label("Mark block 30").focus()
    reading = page.evaluate("scrollY")
    page.get_by_role("link", name="Explain").dispatch_event("click")
    page.locator("tr.kept").nth(20).focus()
    explaining = page.evaluate(place)
    assert reading and all(explaining)

    page.get_by_role("link", name="Read and clip").dispatch_event("click")
    expect(page.get_by_label("Mark block 30")).to_be_focused()
    assert page.evaluate("scrollY") == reading
    page.evaluate("history.back()")
    expect(page.locator("tr.kept").nth(20)).to_be_focused()
    assert page.evaluate(place) == explaining


def test_nothing_is_wider_than_the_screen(view, browse, screen):
    word = "w" * 200
    table = f"</p><table><tr>{f'<td>{word}</td>' * 3}</tr></table><pre>{word}</pre><p>"
    html = story(
        "x",
        title=word,
        text=[PROSE[0], word, table, PROSE[1]],
        head=f'<meta name="keywords" content="{word[:45]}, b"><meta name="author" content="{word[:50]}">',
        below=f'<a href="?page=2&{word}">Next page</a>',
    )
    page = browse(
        view(html, "--url", URL + word, "-s", WHOLE_BODY), viewport=screen
    ).page
    page.keyboard.press("a")
    assert overflow(page) == 0
    page.keyboard.press("e")
    page.locator("tr.kept .fix").first.click()
    assert overflow(page) == 0
    assert (
        page.locator(".blocks .scroll").evaluate(
            "(it) => it.scrollWidth - it.clientWidth"
        )
        == 0
    )
