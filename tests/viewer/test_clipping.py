import json

import pytest
from loopback import UNTHROTTLED, newsclip
from newsroom import paged_story, paragraphs
from playwright.sync_api import expect
from view_pages import EVERY_KIND, PROSE, URL, WHOLE_BODY, is_firefox

from newsclip import Options, clip, extract, to_markdown
from newsclip.cli import main

OPTIONS = ["--url", URL, "-s", WHOLE_BODY]


@pytest.fixture
def page(view, browse):
    tab = browse(view(EVERY_KIND, *OPTIONS))
    yield tab.page
    assert tab.errors == []


def mark(page, number, **options):
    page.get_by_label(f"Mark block {number}", exact=True).click(**options)


def download(page, form):
    page.locator("#clip").get_by_text(form, exact=True).click()
    if is_firefox(page):
        page.evaluate(
            """() => { HTMLAnchorElement.prototype.click = () => {};
                URL.createObjectURL = (blob) => { window.saved = blob; return "#"; }; }"""
        )
        page.get_by_role("button", name="Download").click()
        return page.evaluate("window.saved.text()")
    with page.expect_download() as event:
        page.get_by_role("button", name="Download").click()
    return event.value.path().read_text(encoding="utf-8")


def copy(page):
    """The message soon goes away, so the page itself watches for it."""
    page.evaluate(
        """() => {
            const toast = document.querySelector("#toast");
            window.told = new Promise((tell) => new MutationObserver(() => tell(toast.textContent)).observe(toast, { childList: true }));
            window.told = Promise.race([window.told, new Promise((tell) => setTimeout(tell, 30000))]);
        }"""
    )
    if is_firefox(page):  # it would ask the user before it lets a page read
        page.evaluate(
            """() => { const { clipboard } = navigator, write = clipboard.write.bind(clipboard);
                clipboard.write = (items) => {
                    clipboard.readText = async () => (await items[0].getType("text/plain")).text();
                    return write(items);
                }; }"""
        )
    page.keyboard.press("c")
    assert page.evaluate("window.told") == "Copied"
    return page.evaluate("navigator.clipboard.readText()")


def select(page, opening, ending):
    page.evaluate(
        """([opening, ending]) => {
            const walker = document.createTreeWalker(document.querySelector(".body"), NodeFilter.SHOW_TEXT), nodes = [];
            while (walker.nextNode()) nodes.push(walker.currentNode);
            const [first, last] = [opening, ending].map((words) => nodes.find((node) => node.data.includes(words)));
            getSelection().setBaseAndExtent(first, first.data.indexOf(opening), last, last.data.indexOf(ending) + ending.length);
        }""",
        [opening, ending],
    )
    expect(page.locator("#clip-size")).to_contain_text("A passage")


@pytest.mark.parametrize(
    ("numbers", "typed", "pictures"),
    [([2, 3, 4, 6], "2-4,6", 1), ([7, 1, 5], "1,5,7", 0)],
)
def test_marked_blocks_give_the_clip_of_the_command_and_the_library(
    page, tmp_path, capsys, numbers, typed, pictures
):
    for number in numbers:
        mark(page, number)
    expect(page.locator("#clip-flag")).to_have_text(f"--blocks {typed}")

    article = extract(
        EVERY_KIND, URL, options=Options(overrides={"*": {"body": ".story-body"}})
    )
    clipped = json.loads(download(page, "JSON"))
    assert clipped == clip(article, numbers).to_dict()
    assert len(clipped["images"]) == pictures
    for form in ("Markdown", "HTML"):
        capsys.readouterr()
        main(
            [
                "extract",
                str(tmp_path / "page.html"),
                *OPTIONS,
                "--blocks",
                typed,
                "--format",
                form,
            ]
        )
        assert (
            download(page, form)
            == capsys.readouterr().out
            == clip(article, typed, format=form.lower())
        )

    page.get_by_label("Source").uncheck()
    assert download(page, "Markdown") == to_markdown(clip(article, typed)) + "\n"
    assert download(page, "HTML") == clip(article, typed).html + "\n"


def test_each_format_names_the_address_the_title_and_the_date(page):
    mark(page, 1)
    for form in ("Markdown", "HTML", "JSON"):
        clipped = download(page, form)
        for fact in (
            URL,
            "Harbour report wall divides the town",
            "2025-03-03T07:30:00+01:00",
            PROSE[0],
        ):
            assert fact in clipped
        assert PROSE[1] not in clipped


def test_shift_marks_a_range(page):
    mark(page, 2)
    mark(page, 5, modifiers=["Shift"])
    expect(page.locator("#clip-flag")).to_have_text("--blocks 2-5")


def test_a_clip_by_keyboard_alone(page):
    for key in ("j", "Space", "j", "j", "j", "k", "Space", "f", "f"):
        page.keyboard.press(key)
    assert json.loads(copy(page))["text"] == f"{PROSE[0]}\n\nWhat it costs"
    page.keyboard.press("Escape")
    expect(page.locator("#clip")).to_be_hidden()
    page.keyboard.press("e")
    expect(page.get_by_role("heading", name="Every block")).to_be_visible()


def test_a_passage_is_cut_at_its_ends_and_whole_between(page):
    select(page, "*more*", "Stone")
    clipped = json.loads(download(page, "JSON"))
    assert (
        clipped["text"]
        == "*more* stone & <less> talk.\n\nWhat it costs\n\nItem\tCost\nStone"
    )
    assert clipped["html"].startswith(
        "<p>*more* stone &amp; &lt;less&gt; talk.</p>\n<figure><img"
    )
    assert [image["caption"] for image in clipped["images"]] == ["The wall at dusk"]
    assert "\n\n\\*more\\* stone \\& \\<less\\> talk.\n\n![The wall]" in download(
        page, "Markdown"
    )


def test_the_browsers_own_copy_has_the_source(page):
    if is_firefox(page):
        pytest.skip("Firefox asks the user before it lets a page read the clipboard")
    select(page, "voted", "9 to")
    page.keyboard.press("ControlOrMeta+c")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert f"\n\nvoted 9 to\n\nSource: <{URL}>" in copied


def test_pages_are_merged_with_their_boundaries(serve, browse, tmp_path):
    site = serve(paged_story("wall", "/news/sea-wall-vote"))
    run = newsclip(
        "view",
        site.url("/news/sea-wall-vote?page=2"),
        "-o",
        tmp_path / "v.html",
        *UNTHROTTLED,
    )
    assert run.returncode == 0, run.stderr
    page = browse(tmp_path / "v.html").page
    first, second, third = (paragraphs(f"wall/{number}") for number in (1, 2, 3))
    shown = page.locator(".content, .page-start").all_text_contents()
    assert shown == [*first, "Page 2", *second, "Page 3", *third]

    page.get_by_role("link", name="Explain").click()
    page.locator("#explain-1").get_by_role("link", name="Page 2").click()
    expect(page.locator("#explain-2 tr.kept bdi")).to_have_text(second)
    expect(page.locator("#explain-2 .links .chip").first).to_have_text("taken")


def test_the_theme_follows_the_system_until_it_is_switched(view, browse):
    page = browse(view(EVERY_KIND)).page
    if is_firefox(page):
        pytest.skip("Firefox's driver cannot set the system's theme")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(22, 24, 27)")
    page.get_by_label("Switch between light and dark").click()
    expect(page.locator("body")).to_have_css("background-color", "rgb(250, 248, 244)")
