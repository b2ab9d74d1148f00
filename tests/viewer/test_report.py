"""The report's list of stories: what it shows, and how one moves through it."""

import gzip
import json
import re
from datetime import datetime, timezone

import pytest
from playwright.sync_api import expect
from view_pages import overflow, record

from newsclip.cli import main

MANY = "".join(
    record(
        str(n),
        published=f"{2020 - n // 10}-03-{19 - n % 10}",
        text="wall" if n % 2 else "quay",
        html=f"<p>Body {n}</p>",
    )
    for n in range(240)
)


@pytest.fixture
def report(view, browse, screen):
    """`report(lines)` opens the report of some records."""
    tabs = []

    def open_report(lines, fragment=""):
        tabs.append(browse(view("".join(lines), name="out.jsonl"), fragment, screen))
        return tabs[-1].page

    yield open_report
    assert tabs[-1].errors == []


def titles(page):
    return page.locator("#list > li > a .title")


def unfold_filters(page):
    """They are folded on a phone alone."""
    expect(titles(page).first).to_be_visible()
    is_phone = page.viewport_size["width"] < 600
    expect(page.locator("[name=order]")).to_be_visible(visible=not is_phone)
    if is_phone:
        page.get_by_text("Filters and order").click()


def test_the_latest_revision_is_listed_and_other_lines_are_counted(report):
    page = report(
        [
            record("a", revision=2, title="Corrected"),
            record("a"),
            record("b")[:90] + "\n",
            json.dumps({"price": 3, "article": json.loads(record("d"))}),
        ]
    )
    expect(titles(page)).to_have_text(["Story d", "Corrected"])
    expect(page.locator("#skipped")).to_contain_text("The first is line 3")


def test_matches_corrections_withdrawals_and_reprints_are_shown(report):
    match = {"name": "harbour", "snippet": "the <harbour> board"}
    page = report(
        [
            record("copy", reprint_of="wire", outlet="The Ebb"),
            record("copy", reprint_of="wire", text="Mended.", revision=2),
            record("wire", matches=[match]),
            record("toll", text="The storm hurt 12 people."),
            record("toll", text="The storm hurt 21 people.", revision=2),
            record(
                "toll", text="More was read.", revision=3, revision_reason="reextracted"
            ),
            record("gone", revision=2, withdrawn_at="2025-03-04T08:00:00+00:00"),
        ]
    )
    expect(titles(page)).to_have_count(3)
    expect(page.locator("#list .match")).to_have_text("harbour the <harbour> board")
    page.locator("#list summary", has_text="1 reprint 1 corrected").click()
    page.get_by_role("link", name="Story copy").click()
    page.locator("#opened").get_by_role("link", name="Story wire").click()
    expect(page.locator("#opened h1")).to_have_text("Story wire")
    page.get_by_role("button", name="Close").click()

    page.get_by_role("link", name="2 corrected").click()
    expect(titles(page)).to_have_text(["Story copy", "Story toll"])
    titles(page).last.click()
    expect(page.locator("#opened del")).to_have_text(["12"])
    expect(page.locator("#opened ins")).to_have_text(["21"])
    old, new = (page.locator(f"#opened {one}").bounding_box() for one in ("del", "ins"))
    assert new["x"] > old["x"] + old["width"] + 2
    page.keyboard.press("Escape")
    page.get_by_role("link", name="1 withdrawn").click()
    expect(titles(page)).to_have_text(["Story gone"])
    titles(page).click()
    expect(page.locator("#opened .notice")).to_contain_text("2025-03-04 08:00 UTC")


def test_a_correction_is_shown_across_daily_files(browse, tmp_path):
    first, second, path = (tmp_path / one for one in ("1.jsonl", "2.jsonl", "r.html"))
    first.write_text(record("toll", text="It hurt 12.") + record("other") + "torn")
    second.write_text(record("toll", text="It hurt 21.", revision=2))
    assert main(["view", str(second), str(first), "-o", str(path)]) == 0
    page = browse(path, "#story=toll").page
    expect(page.locator("#opened del")).to_contain_text("12")
    expect(titles(page)).to_have_count(2)
    expect(page.locator("#skipped")).to_contain_text("line 3 of 1.jsonl")


def test_sorting_and_filtering(report):
    page = report(
        [
            record(
                "a",
                published="2025-03-01",
                outlet="Tide",
                language="en-GB",
                confidence=0.8,
            ),
            record(
                "b",
                published="2025-03-03",
                outlet="Surge",
                language="de",
                confidence=0.5,
            ),
            record(
                "c",
                published="2025-03-02",
                outlet="Ebb",
                language="fr",
                authors=["Zoë Lind"],
                fetched_at=datetime.now(timezone.utc).isoformat(),
            ),
        ]
    )
    expect(titles(page)).to_have_text(["Story b", "Story c", "Story a"])
    expect(page.locator("#totals")).to_contain_text("1 new or changed in the past day")
    expect(page.locator(".heading")).to_contain_text("Made 20")
    unfold_filters(page)
    for name, value, expected in [
        ("order", "oldest", "acb"),
        ("order", "outlet", "cba"),
        ("order", "language", "bac"),
        ("order", "highest", "cab"),
        ("order", "lowest", "bac"),
        ("outlet", "Ebb", "c"),
        ("language", "en", "a"),
        ("confidence", "<0.7", "b"),
        ("confidence", ">0.7", "ca"),
        ("written", "1", "c"),
        ("from", "2025-03-02", "bc"),
        ("to", "2025-03-02", "ca"),
        ("about", "zoe lind", "c"),
    ]:
        control = page.locator(f"#filters [name={name}]")
        enter = (
            control.fill if name in ("from", "to", "about") else control.select_option
        )
        enter(value)
        expect(titles(page)).to_have_text([f"Story {one}" for one in expected])
        enter("")


def test_a_fold_is_ranked_by_all_its_stories_and_undated_ones_come_last(report):
    page = report(
        [
            record("undated", published=None, fetched_at="2025-04-01T00:00:00+00:00"),
            record("poor", confidence=0.6),
            record("wire", published="2025-03-01", confidence=0.65),
            record("copy", published="2025-03-09", confidence=0.2, reprint_of="wire"),
        ]
    )
    expect(titles(page)).to_have_text(["Story wire", "Story poor", "Story undated"])
    expect(page.locator("#list summary")).to_have_text("1 reprint, up to 2025-03-09")
    page.get_by_role("link", name="3 of low confidence").click()
    expect(titles(page)).to_have_text(["Story copy", "Story poor"])
    expect(page.locator("#list summary")).to_have_text("Its source")


def test_a_story_stays_on_the_watchlist_when_a_correction_removes_the_name(report):
    matches = [{"name": "Lind", "snippet": "Lind was fined."}]
    page = report(
        record(name, **fields)
        for name, reason in [("a", "corrected"), ("b", "reextracted")]
        for fields in (
            {"text": "Lind was fined.", "matches": matches},
            {"text": "Berg was fined.", "revision": 2, "revision_reason": reason},
        )
    )
    page.get_by_role("link", name="1 on the watchlist").click()
    expect(titles(page)).to_have_text(["Story a"])
    expect(page.locator("#list .match")).to_have_text(
        "Lind since removed Lind was fined."
    )
    titles(page).click()
    expect(page.locator("#opened .match")).to_contain_text("since removed")


def test_a_briefing_has_only_the_stories_that_pass_its_filters(view, browse, screen):
    now = {"fetched_at": datetime.now(timezone.utc).isoformat(), "text": "A flood."}
    lines = [
        record("new", **now),
        record("old", text="A flood."),
        record("other", **now | {"text": "A fair."}),
        record("wall", **now),
        record("wall", **now, revision=2, revision_reason="not_a_story"),
        record("typo", text="A flod."),
        record("typo", **now, revision=2, revision_reason="minor"),
    ]
    options = ["--seen-since", "1d", "--match", "flood OR flod"]
    page = browse(view("".join(lines), *options, name="a.jsonl"), viewport=screen).page
    expect(titles(page)).to_have_text(["Story new", "Story typo"])
    expect(page.locator(".heading")).to_contain_text("'flood OR flod' --seen-since 1d")
    expect(page.locator("#totals")).not_to_contain_text("corrected")


def test_a_search_marks_its_matches_and_outlasts_a_press_on_a_total(report):
    text = f"Müller alone.\n\n{'Straße ﬁne. ' * 30}Then <b>MÜLLER</b> met the WHO, who left."
    fields = {"text": text, "html": None, "confidence": 0.1, "outlet": "Tide"}
    page = report(
        [
            record("a", title="Müller speaks", **fields),
            record("b", **fields | {"text": "Dry."}),
        ]
    )
    box = page.get_by_label("Search", exact=True)
    box.fill(query := "muller NEAR/4 =WHO NOT dry")
    expect(page.locator("#list mark")).to_have_text(["Müller", "MÜLLER", "WHO"])
    expect(page.locator(".snippet")).to_have_text(re.compile(r"^….*<b>MÜLLER</b> met"))
    for name in ("2 of low confidence", "Tide"):
        page.get_by_role("link", name=name, exact=True).click()
        expect(page.locator("#list a")).to_be_focused()
        expect(box).to_have_value(query)
    page.keyboard.press("Enter")
    expect(page.locator("#opened .body mark")).to_have_text(["Müller", "MÜLLER", "WHO"])


def test_the_focus_follows_the_page_and_the_keys_are_shown(report):
    page = report(MANY)
    page.get_by_role("link", name="Stories", exact=True).click()
    expect(page.locator("#stories")).to_be_focused()
    page.keyboard.press("/")
    page.keyboard.type("wall")
    page.keyboard.press("Enter")
    expect(first := page.locator("#list a").first).to_be_focused()
    expect(first).to_contain_text("Story 1")
    for key in ("/", "Tab"):
        page.keyboard.press(key)
    expect(first).to_be_focused()
    page.get_by_role("button", name="Keys").click()
    expect(page.get_by_text("Next or previous story")).to_be_visible()
    page.keyboard.press("?")
    expect(page.locator("#keys")).to_be_hidden()

    page.get_by_role("button", name="Show more").click()
    expect(page.locator("#list a").nth(50)).to_be_focused()
    top = page.evaluate("scrollY")
    page.reload()
    expect(titles(page)).to_have_count(100)
    assert page.evaluate("scrollY") == top


def test_back_returns_to_the_list_with_its_search_and_place(report):
    page = report(MANY)
    page.get_by_label("Search", exact=True).fill("wall")
    expect(page.locator("#count")).to_have_text("120 of 240 stories")
    page.get_by_role("button", name="Show more").click()
    row = page.locator("#list a", has_text="Story 161")
    row.focus()
    top = page.evaluate("scrollY")
    for leave in (lambda: None, page.reload):
        page.keyboard.press("Enter")
        expect(page.locator("#opened .body")).to_have_text("Body 161")
        leave()
        expect(page.locator("#position")).to_have_text("81 of 120")
        for key, number in (("j", 163), ("k", 161)):
            page.keyboard.press(key)
            expect(page.locator("#opened .body")).to_have_text(f"Body {number}")
        page.evaluate("history.back()")
        expect(row).to_be_focused()
        expect(page.get_by_label("Search", exact=True)).to_have_value("wall")
        assert (page.evaluate("scrollY"), titles(page).count()) == (top, 100)


def test_each_story_has_a_link_of_its_own(report):
    lines = [record("a"), record("b & c/#?")]
    link = report(lines).locator("#list a").last.get_attribute("href")
    page = report(lines, link)
    expect(page.locator("#opened h1")).to_have_text("Story b & c/#?")
    page.get_by_role("button", name="Close").click()
    expect(page.locator("#list a").last).to_be_focused()


def test_j_and_k_fire_only_where_they_are_meant(report):
    page = report(
        record(str(n), site=f"s{n}.example", complete=False) for n in range(20)
    )
    expect(titles(page)).to_have_count(20)
    page.keyboard.press("j")  # while the list is out of sight
    assert page.evaluate("[scrollY, document.activeElement.tagName]") == [0, "BODY"]
    unfold_filters(page)
    for name in ("query", "from", "language"):
        (control := page.locator(f"#filters [name={name}]")).focus()
        page.keyboard.press("j")
        expect(control).to_be_focused()
    page.get_by_label("Search", exact=True).fill("")
    expect(titles(page)).to_have_count(20)
    page.locator("#list a").first.focus()
    for key in ("Shift+J", "j", "Alt+j", "Shift+K"):
        page.keyboard.press(key)
    expect(page.locator("#list a").nth(1)).to_be_focused()
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    top = page.evaluate("scrollY")
    page.keyboard.press("j")
    assert page.evaluate("scrollY") > top - page.viewport_size["height"]
    expect(page.locator("#list a").nth(2)).not_to_be_focused()


def test_nothing_is_cut_off_at_any_width(report):
    word = "w" * 120
    fields = {
        "title": word,
        "outlet": word,
        "matches": [{"name": word, "snippet": word}],
    }
    page = report(
        [
            record("a", text="a"),
            record("a", text=word, revision=2, paywalled=True, **fields),
        ]
    )
    cut_off = """[...document.querySelectorAll("main *")].filter((one) =>
        one.getBoundingClientRect().right > innerWidth || (getComputedStyle(one).overflowX === "auto" && one.scrollWidth > one.clientWidth)
    ).map((one) => one.outerHTML.slice(0, 80))"""
    for is_open in (False, True):
        if is_open:
            titles(page).click()
        expect(page.locator("#opened h1" if is_open else "#list a")).to_be_visible()
        for width in (320, 700, 820, 1024):
            page.set_viewport_size({"width": width, "height": 700})
            assert (overflow(page), page.evaluate(cut_off)) == (0, [])


def test_fields_of_the_wrong_type_spoil_nothing(view, browse):
    fields = json.loads(record("a")).keys() - {"id", "text", "schema"}
    fields |= {"outlet", "matches", "reprint_of", "withdrawn_at", "revision_reason"}
    values = [None, True, 7, -1.5, "x", "\ud800", [None, 3], {"a": 1}]
    lines = [
        record(f"{name} {n}", text="Plain <text>", **{"html": None, name: one})
        for name in fields
        for n, one in enumerate(values)
    ]
    lines.append(record("bare", text="Plain <text>", **dict.fromkeys(fields)))
    tab = browse(view("".join(lines * 2), name="odd.jsonl"), "#story=bare")
    expect(tab.page.locator("#skipped")).to_contain_text("with a wrong type in title")
    expect(tab.page.locator("#opened .body")).to_have_text("Plain <text>")
    assert tab.errors == []


@pytest.mark.parametrize(
    "save",
    [
        lambda text: gzip.compress(text.encode()),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
    ],
    ids=["gzip", "windows", "powershell"],
)
def test_a_harvest_is_known_by_its_content_however_it_was_saved(view, save):
    text = record("a") + record("b")
    saved, plain = (view(one, name="saved").read_bytes() for one in (save(text), text))
    made = re.compile(rb"Made <time.*")
    assert made.sub(b"", saved) == made.sub(b"", plain)
