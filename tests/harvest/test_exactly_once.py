"""However a run ends, the next leaves every story in the file once."""

import random
import resource
import signal
import subprocess
import threading
from time import sleep

import pytest
from loopback import UNTHROTTLED, Reply, newsclip, read_records, scrapy
from newsroom import hub, paragraphs, rss, stock, stories, story, urls_of


def wait_for(condition, process):
    while not condition() and process.poll() is None:
        sleep(0.002)


def test_kills_at_random_moments(serve, harvest):
    site, linked = serve(), serve(stories(range(100, 130)))
    urls = stock(site, range(100)) + [linked.url(path) for path in linked.pages]
    linked.pages |= {
        "/": hub(["/town", "/sport"]),
        "/town": hub(stories(range(100, 130))),
    }
    chance, pages = random.Random(4), stories(range(100))
    for _ in range(7):
        site.hits.clear()
        requests, killed = chance.randrange(1, 25), threading.Event()

        def serve_story(handler, most=requests + 4, killed=killed):
            """However late the kill comes, the run has stories left to fetch."""
            if len(site.hits) > most:
                killed.wait(120)
            return pages[handler.path]

        site.pages |= dict.fromkeys(pages, serve_story)
        process = subprocess.Popen(harvest.command(site.url(), linked.url()))
        wait_for(lambda requests=requests: len(site.hits) >= requests, process)
        sleep(chance.uniform(0, 0.02))
        process.kill()
        assert process.wait() == -signal.SIGKILL
        killed.set()
    harvest(site.url(), linked.url())
    assert urls_of(harvest.records) == sorted(urls)


@pytest.mark.parametrize(("count", "kept"), [(3, 0.5), (1, 0.01)])
def test_a_torn_last_line_is_written_again(serve, harvest, count, kept):
    site = serve()
    urls = stock(site, range(count))
    harvest(site.url())
    *whole, last = harvest.output.read_bytes().splitlines(keepends=True)
    harvest.output.write_bytes(b"".join(whole) + last[: int(len(last) * kept)])
    [record] = harvest(site.url())
    assert (urls_of(harvest.records), record["revision"]) == (urls, 1)


def test_whole_lines_that_a_power_cut_took_are_written_again(serve, harvest):
    site, release = serve(), threading.Event()
    urls = stock(site, "abcd")
    site.pages["/news/harbour-report-d"] = lambda _: release.wait(120) and story("d")
    process = subprocess.Popen(harvest.command(site.url()))
    wait_for(lambda: harvest.lines == 3, process)
    process.kill()
    process.wait()
    release.set()
    harvest.output.write_bytes(harvest.output.read_bytes().splitlines(keepends=True)[0])
    harvest(site.url())
    assert urls_of(harvest.records) == urls


def test_a_full_disk_is_a_failure_that_loses_nothing(serve, harvest):
    site = serve()
    urls = stock(site, range(30))
    site.pages |= {
        path: story(path, text=paragraphs(path, 150)) for path in stories(range(30))
    }
    harvest(site.url(), "--limit", 20)  # so that the output is the largest file
    room = harvest.output.stat().st_size + 200_000
    harvest(
        site.url(),
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert f"cannot write to {harvest.output}" in harvest.result.stderr
    assert 20 < len(harvest.records) < 30
    harvest(site.url())
    assert urls_of(harvest.records) == sorted(urls)


@pytest.mark.parametrize(
    "lose", [lambda path: path.unlink(), lambda path: path.write_bytes(b"junk" * 999)]
)
def test_lost_state_is_rebuilt_from_the_output(serve, harvest, lose):
    site = serve()
    stock(site, "ab")
    harvest(site.url())
    lose(harvest.state)
    site.pages["/news/harbour-report-a"] = story("a", text=paragraphs("a", 6))
    [record] = harvest(site.url(), site.url("/news/harbour-report-a"))
    assert record["revision"] == 2
    assert harvest.outlets[0]["unchanged"] == 0


def test_a_moved_or_dated_output_gets_no_old_story(serve, harvest, tmp_path):
    site = serve()
    stock(site, "a")
    harvest(site.url())
    harvest.output.rename(tmp_path / "archived.jsonl")
    assert urls_of(harvest(*stock(site, "ab"))) == [site.url("/news/harbour-report-b")]
    stock(site, "abc")
    harvest(site.url(), "-o", tmp_path / "tuesday.jsonl", "--state", harvest.state)
    assert urls_of(read_records(tmp_path / "tuesday.jsonl")) == [
        site.url("/news/harbour-report-c")
    ]


def test_an_overlapping_run_is_refused_and_ctrl_c_stops_cleanly(
    serve, harvest, tmp_path
):
    site, release = serve(), threading.Event()
    urls = stock(site, range(6))
    site.pages["/news/harbour-report-5"] = lambda _: release.wait(120) and story(5)
    process = subprocess.Popen(
        harvest.command(site.url()), stderr=subprocess.PIPE, text=True
    )
    wait_for(lambda: "/news/harbour-report-5" in site.paths, process)
    for other in (
        ["-o", harvest.output],
        ["-o", tmp_path / "other.jsonl", "--state", harvest.state],
    ):
        second = newsclip("harvest", site.url(), *other)
        assert (second.returncode, "already running" in second.stderr) == (4, True)
    process.send_signal(signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == ("", 130)
    release.set()
    harvest(site.url())
    assert urls_of(harvest.records) == urls


def test_a_file_that_is_not_ours_is_left_alone(harvest, serve):
    harvest.output.write_text("My notes, with no line feed")
    result = newsclip("harvest", serve().url(), "-o", harvest.output)
    assert (result.returncode, "not a JSONL file" in result.stderr) == (1, True)
    assert harvest.output.read_text() == "My notes, with no line feed"


def test_scrapy_crawl_keeps_state_only_when_asked(serve, tmp_path):
    site, output = serve(), tmp_path / "out.jsonl"
    urls = stock(site, "ab")
    crawl = ["crawl", "news", "-a", f"urls={site.url()}", *UNTHROTTLED]
    stateful = [*crawl, "-s", f"NEWSCLIP_STATE={tmp_path / 'state'}"]
    scrapy(*stateful, "-o", output)
    urls += stock(site, "abc")[2:]
    scrapy(*stateful, "-o", output)
    assert urls_of(read_records(output)) == urls
    for feeds in (["-O", output], ["-o", tmp_path / "out.csv"], []):
        site.hits.clear()
        assert (scrapy(*stateful, *feeds).returncode, site.hits) == (2, [])
    assert urls_of(read_records(output)) == urls
    scrapy(*crawl, "-O", output)
    assert urls_of(read_records(output)) == urls
    scrapy(*crawl, "-s", f"NEWSCLIP_STATE={tmp_path / 'new-state'}", "-O", output)
    assert urls_of(read_records(output)) == urls


def test_lines_that_the_state_never_heard_of_are_not_written_again(serve, harvest):
    site = serve()
    stock(site, "a")
    harvest(site.url())
    earlier_state = harvest.state.read_bytes()
    urls = stock(site, "ab")
    harvest(site.url())
    harvest.state.write_bytes(earlier_state)
    assert harvest(site.url()) == []
    assert urls_of(harvest.records) == urls


def test_a_story_that_has_left_its_feed_outlasts_damage_to_the_state(serve, harvest):
    pages = stories("ab")
    (a, b), site = pages, serve(pages | {"/rss": rss(dict.fromkeys(pages))})
    site.pages[a] = Reply(status=500)
    harvest(site.url("/rss"), "-s", "RETRY_ENABLED=False")
    stored = harvest.state.read_bytes()
    harvest.state.write_bytes(stored.replace(b'"revision":', b"\0" * 11))
    site.pages |= pages | {"/rss": rss({b: None})}
    assert urls_of(harvest(site.url("/rss"))) == [site.url(a)]
    assert "set aside" in harvest.result.stderr


def test_a_last_recheck_that_is_still_owed_outlasts_the_state(serve, harvest):
    site = serve({"/a": story("a"), "/rss": rss({"/a": None})})
    harvest(site.url("/rss"))
    site.pages["/a"] = story("a", text=paragraphs("a", 6))
    harvest.state.unlink()
    harvest.days_ahead = 8
    assert [one["revision"] for one in harvest(site.url("/rss"))] == [2]


@pytest.mark.parametrize(
    ("argument", "advice"),
    [
        ("urls=ftp://tide.example", "is not a web address"),
        ("limit=5", "use -s NEWSCLIP_SITE_LIMIT="),
    ],
)
def test_scrapy_crawl_tells_a_mistake_in_one_line(argument, advice):
    result = scrapy("crawl", "news", "-a", argument, "-L", "ERROR")
    [line] = result.stderr.splitlines()
    assert (result.returncode, advice in line) == (2, True)
