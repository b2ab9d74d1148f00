import gzip
import json

import pytest
from loopback import UNTHROTTLED, newsclip
from newsroom import story
from playwright.sync_api import expect
from view_pages import record

from newsclip import Options
from newsclip.viewer import read_harvest, report_page
from newsclip.viewer.outlets import list_outlets


def test_the_latest_revision_is_kept_and_other_lines_are_counted():
    lines = [
        record("a", revision=2, title="Corrected"),
        record("a"),
        "\n",
        record("b")[:90] + "\n",
        '{"price": 3}\n',
        "[1, 2]\n",
        record("c", schema=2),
        json.dumps({"price": 3, "article": json.loads(record("d"))}),
    ]
    harvest = read_harvest(lines, "article")
    assert [story.title for story in harvest.stories] == ["Corrected", "Story d"]
    assert (harvest.superseded, harvest.first_skipped) == (1, 4)
    assert harvest.skipped == {
        "torn or not JSON": 1,
        "not a record": 2,
        "of a newer schema": 1,
    }


def test_outlets_in_trouble_come_first():
    lines = [record(f"a{n}", site="a.example", confidence=0.8) for n in range(4)]
    lines += [record(f"b{n}", site="www.b.example", complete=n > 1) for n in range(4)]
    lines += [record(f"c{n}", site="c.example", confidence=0.2 * n) for n in range(3)]
    runs = [
        {"outlet": "b.example", "flags": ["gone_quiet"]},
        {"outlet": "Down", "flags": ["unreachable"]},
    ]
    outlets = list_outlets(read_harvest(lines, "article").stories, runs)
    assert [
        (one.name, one.stories, one.confidence, one.warnings) for one in outlets
    ] == [
        ("Down", 0, None, ["nothing could be fetched"]),
        ("c.example", 3, 0.2, ["100% have low confidence"]),
        (
            "www.b.example",
            4,
            0.95,
            [
                "it has published nothing for far longer than it ever did",
                "50% are incomplete",
            ],
        ),
        ("a.example", 4, 0.8, []),
    ]


def test_a_named_outlet_is_neither_counted_twice_nor_shown_as_barren(tmp_path, browse):
    run = {"outlet": "The Tide", "flags": [], "new": 1, "updated": 0, "failed": 0}
    last_run = {
        "finished": True,
        "ended": "2026-01-31T08:00:00+00:00",
        "outlets": [run],
    }
    harvest = read_harvest([record("a", site="tide.example")], "article")
    (path := tmp_path / "report.html").write_bytes(
        report_page("out", harvest, last_run, Options(), False)
    )
    page = browse(path).page
    expect(page.locator(".totals dd")).to_have_text(["1", "1", "0", "0"])
    expect(page.locator("#outlets tbody th")).to_have_text(["tide.example", "The Tide"])
    expect(page.locator("#outlets tbody tr").last).to_contain_text(
        "listed by their site"
    )


def test_two_ports_of_a_host_are_two_outlets_as_in_the_harvest():
    names = ["a.example:81", "a.example:82"]
    lines = [
        record(name, site="a.example", url=f"http://{name}/story") for name in names
    ]
    runs = [{"outlet": name, "flags": []} for name in names]
    outlets = list_outlets(read_harvest(lines, "article").stories, runs)
    assert [(one.name, one.stories, one.last_run["outlet"]) for one in outlets] == [
        (n, 1, n) for n in names
    ]


def test_browsing_and_searching_more_stories_than_are_shown_at_once(view, browse):
    lines = [
        record(
            str(n),
            confidence=1 - n / 1000,
            site=f"s{n % 40}.example",
            text="x",
            html=f"<p>Body <em>n{n}</em>.</p>",
        )
        for n in range(1000)
    ]
    lines[7] = record(
        "7", html="<p>The Caf<em>é</em> &amp; bar</p><p>by 防波堤</p>", complete=False
    )
    tab = browse(view("".join(lines) + '{"torn', name="articles.jsonl"))
    page, titles = tab.page, tab.page.locator("#list .title")
    expect(page.locator("#count")).to_have_text("1,000 stories")
    expect(titles).to_have_text([f"Story {n}" for n in range(999, 949, -1)])
    expect(page.locator("#skipped")).to_contain_text("1 line passed over")

    for key in ("j", "j", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#opened .body")).to_have_text("Body n998.")
    page.keyboard.press("j")
    expect(page.locator("#opened h1")).to_have_text("Story 997")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Show more").click()
    expect(titles).to_have_count(100)

    for query, title in [('"CAFE & bar" 波堤', "Story 7"), ("n432.", "Story 432")]:
        page.get_by_role("searchbox").fill(query)
        expect(titles).to_have_text([title])
    page.get_by_role("searchbox").fill("")
    page.get_by_role("button", name="s3.example", exact=True).click()
    expect(page.locator("#count")).to_have_text("25 of 1,000 stories")
    page.get_by_label("Outlet", exact=True).select_option(index=0)
    page.get_by_label("Kind of story").select_option("incomplete")
    expect(titles).to_have_text(["Story 7"])
    assert tab.errors == []


def test_fields_of_the_wrong_type_spoil_nothing(view, browse):
    fields = json.loads(record("a")).keys() - {"id", "text", "schema"}
    values = [None, True, 7, -1.5, "x", "\ud800", [None, 3], {"a": 1}]
    lines = [
        record(str(n), text="Plain <text>", **dict.fromkeys(fields, one))
        for n, one in enumerate(values)
    ]
    tab = browse(view("".join(lines), name="odd.jsonl"))
    expect(tab.page.locator("#list li")).to_have_count(len(values))
    tab.page.locator("#list button").first.click()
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
    assert (
        view(save(text), name="saved").read_bytes()
        == view(text, name="saved").read_bytes()
    )


def test_the_last_harvests_warnings_are_shown(serve, tmp_path):
    site, output = serve({"/news/sea-wall-vote": story("wall")}), tmp_path / "out.jsonl"
    newsclip(
        "harvest",
        site.url("/news/sea-wall-vote"),
        site.url("/gone"),
        "-o",
        output,
        *UNTHROTTLED,
    )
    run = newsclip("view", output, "-o", "-")
    assert run.stdout.count('<th scope="row">') == 1
    assert "a start URL could not be harvested" in run.stdout
    assert "Last harvest: 1 new" in run.stdout
