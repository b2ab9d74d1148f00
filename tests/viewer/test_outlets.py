"""The report never calls a broken outlet sound."""

import json
import signal
import subprocess
import threading
from contextlib import closing
from datetime import datetime, timedelta, timezone

from forking import run_forked
from loopback import UNTHROTTLED, Reply, command
from newsroom import paragraphs, stock, story
from playwright.sync_api import expect
from view_pages import overflow, record

from newsclip import Options
from newsclip.cli import main
from newsclip.cli.stored import select_stories
from newsclip.config import read_config
from newsclip.records.filters import Filters
from newsclip.storage import State
from newsclip.storage.sqlite import SqliteBackend
from newsclip.storage.stores import default_state_path, outlet_reports
from newsclip.storage.tables import OUTLET_REPORTS
from newsclip.viewer import report_page
from newsclip.viewer.outlets import OutletNames
from newsclip.viewer.stories import Story

CHALLENGE = """<!doctype html><html lang="en"><title>Just a moment...</title>
<h1>Checking your browser</h1><p>Verify you are human to continue.</p></html>"""


def ago(**time):
    return (datetime.now(timezone.utc) - timedelta(**time)).isoformat()


def state_of(name, *hosts, **fields):
    own = {"outlet": name, "hosts": hosts, "checked": ago(hours=1), "flags": []}
    return own | {"failures": {}, "dropped": {}} | fields


def publish(site, names):
    """The stories have dates, as an outlet without them needs a look."""
    stock(site, names)
    for name in names:
        site.pages[f"/news/harbour-report-{name}"] = story(name, published="2025-01-01")


def harvest_command(sites, output, options=""):
    """`sites` maps names to websites. `options` is TOML for each one's entry."""
    entries = (
        f'[[site]]\nname = "{name}"\nurl = "{site.url()}"\n{options}\n'
        for name, site in sites.items()
    )
    (path := output.with_name("sites.toml")).write_text("".join(entries))
    settings = [*UNTHROTTLED, "-s", "NEWSCLIP_WORKERS=0"]
    return ["harvest", "--sites", path, "-o", output, *settings]


def test_each_story_goes_to_its_outlet():
    lines = (
        record("by-host", site="www.tide.example", outlet="As The Page Has It"),
        record("by-name", site="shared.example", outlet="Sport"),
        record("unsure", site="shared.example"),
        record("unnamed", site="b.example", outlet="As The Page Has It"),
        record("named", site="b.example", outlet="B Sport"),
        record("by-port", site="a.example", url="http://a.example:82/story"),
    )
    reports = [
        state_of("The Tide", "tide.example"),
        state_of("News", "shared.example"),
        state_of("Sport", "shared.example"),
        state_of("b.example", "b.example"),
        state_of("B Sport", "b.example"),
        state_of("a.example:81"),
        state_of("a.example:82"),
    ]
    stories = (Story(json.loads(line)) for line in lines)
    assert {one.id: OutletNames(reports).of(one) for one in stories} == {
        "by-host": "The Tide",
        "by-name": "Sport",
        "unsure": "shared.example",
        "unnamed": "b.example",
        "named": "B Sport",
        "by-port": "a.example:82",
    }


def test_broken_outlets_come_first_with_cause_time_and_counts(browse, screen, tmp_path):
    lines = (
        *(
            record(f"t{n}", site="tide.example", published=f"2025-03-0{3 + n // 2}")
            for n in range(3)
        ),
        record("cut", site="cut.example", complete=False),
    )
    reports = [
        state_of("Well", "well.example"),
        state_of("Stopped", stopped=True),
        state_of("Overdue", checked=ago(days=5)),
        state_of("Left out", checked=ago(days=9), flags=["paused"], is_abandoned=True),
        state_of("cut.example"),
        state_of(
            "The Tide",
            "tide.example",
            flags=["failing", "gone_quiet"],
            causes={"failing": {"detail": "the server answered 403"}},
            flagged_since="2025-03-05T06:00:00+00:00",
            failures={"http_503": 4, "timeout": 1},
            dropped={"robots_txt": 2},
            deferred={"unresponsive": 9},
        ),
    ]
    path = tmp_path / "report.html"
    (source := tmp_path / "out.jsonl").write_text("".join(lines))
    with select_stories([source], read_config({}), Filters()) as stories:
        path.write_bytes(b"".join(report_page(stories, reports, Options(), False)))
    page = browse(path, viewport=screen).page
    rows = page.locator(".outlets > li")
    expect(rows.locator("h3")).to_have_text(
        ["The Tide", "cut.example", "Left out", "Overdue", "Stopped", "Well"]
    )
    expect(rows.locator(".status")).to_have_text(
        ["broken", "needs a look", "unknown", "unknown", "unknown", "sound"]
    )
    for words in (
        "may not be fetched: the server answered 403. failing",
        "gone_quiet",
        "Since 2025-03-05 06:00 UTC.",
        "5 failed, 2 dropped, 9 left for later",
        "9 × the site stopped answering",
        "4 × the server answered 503 Service Unavailable",
        "2 × robots.txt forbids it",
    ):
        expect(rows.first.get_by_text(words)).to_be_visible()
    expect(rows.first.locator("svg title")).to_have_text(
        ["2025-03-03: 2 stories", "2025-03-04: 1 story"]
    )
    assert overflow(page) == 0
    page.get_by_role("link", name="The Tide", exact=True).click()
    expect(page.locator("#count")).to_have_text("3 of 4 stories")


def test_without_a_state_health_is_unknown(view, browse, screen):
    page = browse(view(record("a"), name="out.jsonl"), viewport=screen).page
    expect(page.locator(".status")).to_have_text("unknown")
    expect(page.locator("#totals")).not_to_contain_text("broken")


def test_walls_missed_selectors_and_withdrawals_of_a_real_harvest_are_in_words(
    serve, browse, screen, tmp_path
):
    sites = {name: serve() for name in ("The Tide", "The Ebb", "The Surge")}
    tide, ebb, surge = sites.values()
    for site, names in zip(sites.values(), ("a", "b", "cd"), strict=True):
        publish(site, names)
    output, report = tmp_path / "out.jsonl", tmp_path / "report.html"
    harvest = harvest_command(sites, output, 'body = ".story-body"')
    run_forked(harvest)

    publish(tide, "aef")
    tide.pages |= {path: CHALLENGE for path in tide.pages if "/news/" in path}
    publish(ebb, "g")
    path = "/news/harbour-report-g"
    ebb.pages[path] = ebb.pages[path].replace("story-body", "text")
    surge.pages["/news/harbour-report-c"] = Reply("Gone", 410)
    run_forked([*harvest, "--recheck"])

    assert main(["view", str(output), "-o", str(report)]) == 0
    page = browse(report, viewport=screen).page
    expect(page.locator("#totals")).to_contain_text("2 broken outlets")
    for name, words in [
        ("The Tide", "It serves a consent form, a challenge or a block"),
        ("The Tide", "3 × it is a consent wall"),
        ("The Ebb", "Its body selector misses its latest stories"),
        ("The Surge", "sound"),
    ]:
        expect(page.locator(".outlets > li", has_text=name)).to_contain_text(words)
    assert overflow(page) == 0
    page.get_by_role("link", name="1 withdrawn").click()
    page.locator("#list a", has_text="Harbour report c").click()
    expect(page.locator("#opened .notice")).to_contain_text("The outlet withdrew")
    expect(page.locator("#opened .body p")).to_have_text(paragraphs("c"))
    expect(page.locator("#opened .correction")).to_have_count(0)


def test_two_outlets_on_one_host_keep_their_names(serve, browse, tmp_path):
    site, output, report = serve(), tmp_path / "out.jsonl", tmp_path / "report.html"
    publish(site, "ab")
    start = site.url("/news/harbour-report-")
    entries = (f'[[site]]\nname = "Desk {one}"\nurl = "{start}{one}"\n' for one in "ab")
    harvest = harvest_command({}, output)
    output.with_name("sites.toml").write_text("".join(entries))
    run_forked(harvest)
    assert main(["view", str(output), "-o", str(report)]) == 0
    page = browse(report).page
    expect(page.locator(".outlets h3")).to_have_count(2)
    for one in "ab":
        page.get_by_role("link", name=f"Desk {one}", exact=True).click()
        expect(page.locator("#list .title")).to_contain_text([f"report {one} "])


def test_a_flag_outlasts_one_sound_story_but_not_a_new_name(serve, tmp_path):
    site, output = serve(), tmp_path / "out.jsonl"
    options = ["-o", output, *UNTHROTTLED, "-s", "NEWSCLIP_WORKERS=0"]

    def flagged():
        report = json.loads(run_forked(["status", output, "--json"]).stdout)
        return [one["flags"] for one in report["flagged"]]

    run_forked(["harvest", site.url(), *options])
    publish(site, "a")
    run_forked(["harvest", site.url("/news/harbour-report-a"), *options])
    assert flagged() == [["unreachable"]]
    assert "(unreachable), since 20" in run_forked(["status", output]).stdout

    run_forked(harvest_command({"The Tide": site}, output))
    assert flagged() == []
    state = default_state_path(output)
    assert [one["outlet"] for one in outlet_reports(state, read_config({}))] == [
        "The Tide"
    ]

    with closing(State(SqliteBackend(state))) as opened:
        for name, days in (("Recent", 6), ("Taken off", 8)):
            note = state_of(name, checked=ago(days=days), flags=[name])
            opened.put(OUTLET_REPORTS, {name: note})
    assert flagged() == [["Recent"]]


def test_a_broken_outlet_stays_broken_through_partial_and_stopped_runs(
    serve, browse, screen, tmp_path
):
    sites = {name: serve() for name in ("The Tide", "The Ebb", "The Surge")}
    tide, ebb, _ = sites.values()
    for name, site in sites.items():
        publish(site, [name[4:]])
    output, report = tmp_path / "out.jsonl", tmp_path / "report.html"

    def harvest(*names):
        return harvest_command({name: sites[name] for name in names}, output)

    def shown(**statuses):
        assert main(["view", str(output), "-o", str(report)]) == 0
        rows = browse(report, viewport=screen).page.locator(".outlets > li")
        expect(rows).to_have_count(len(sites))
        for name, status in statuses.items():
            row = rows.filter(has_text=f"The {name}")
            expect(row.locator(".status")).to_have_text(status)
            expect(row.locator(".yield")).to_contain_text("1 story,")
        return rows.first.inner_text()

    run_forked(harvest(*sites))
    shown(Tide="sound", Ebb="sound", Surge="sound")

    tide.pages = dict.fromkeys(["/", "/map.xml"], Reply("Gone", 500))
    run_forked(harvest("The Tide"))
    first = shown(Tide="broken", Ebb="sound")
    assert "Since 20" in first and "the server answered 500" in first

    run_forked(harvest("The Surge"))
    assert shown(Tide="broken", Surge="sound") == first

    asked, release = threading.Barrier(3, timeout=120), threading.Event()
    for site in (tide, ebb):
        site.pages["/"] = lambda _: [asked.wait(), release.wait(120), None][-1]
    process = subprocess.Popen(command(*harvest("The Tide", "The Ebb")))
    asked.wait()
    process.send_signal(signal.SIGTERM)
    release.set()
    process.wait()
    assert "Since 20" in shown(Tide="broken", Ebb="unknown", Surge="sound")
