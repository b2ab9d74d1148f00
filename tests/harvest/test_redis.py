"""Workers that share a harvest through a real Redis server."""

import subprocess
import sys
import threading
from collections import Counter
from functools import partial
from time import monotonic, sleep

import pytest
from loopback import UNTHROTTLED, command, newsclip, read_records
from newsroom import paragraphs, stock, stories, story, urls_of
from scrapy.crawler import Crawler
from scrapy.statscollectors import StatsCollector

from newsclip import extract
from newsclip.harvest.policy.pages import read_fetch
from newsclip.harvest.policy.revisions import Fetch
from newsclip.harvest.policy.visit import Visit, counting, saving
from newsclip.harvest.run import Harvest
from newsclip.records.output import to_record
from newsclip.spiders import NewsSpider
from newsclip.storage import StorageError, journal
from newsclip.storage.journal import Journal
from newsclip.storage.values import Task, Validators


@pytest.fixture
def worker(redis, tmp_path):
    def start(name, *arguments):
        line = command(
            "harvest",
            "-o",
            tmp_path / f"{name}.jsonl",
            "--redis",
            redis.url,
            *UNTHROTTLED,
            *arguments,
        )
        return subprocess.Popen(
            [*line, "-s", f"USER_AGENT={name}"], stderr=subprocess.PIPE, text=True
        )

    return start


@pytest.fixture
def open_harvest(redis, tmp_path):
    """A worker in this process, which fetches nothing, so that a test can come between any two steps."""

    def open_one(name="one"):
        output = tmp_path / f"{name}.jsonl"
        settings = {"NEWSCLIP_OUTPUT": output, "NEWSCLIP_REDIS_URL": redis.url}
        crawler = Crawler(NewsSpider, settings)
        crawler.stats = StatsCollector(crawler)
        crawler.spider = NewsSpider.from_crawler(crawler, urls="gazette.example")
        harvest = Harvest.of(crawler)
        harvest.poll = harvest.begin(harvest.outlets[0])
        harvest.poll.begin_queue()
        return harvest

    return open_one


def enter(harvest, name):
    url = f"https://gazette.example/news/harbour-report-{name}"
    record = to_record(extract(story(name), url))
    poll = harvest.poll
    visit = Visit(poll.outlet, Task("entry", url, 0), poll.started)
    rule = partial(read_fetch, visit, Fetch(record))
    is_written = harvest.ledger.commit(poll, visit, rule, record, dict(record))
    return "new" if is_written else "duplicate"


def close(harvest):
    harvest.close("shutdown")
    harvest.storage.close()


def all_records(folder):
    return [record for path in folder.glob("*.jsonl") for record in read_records(path)]


def hold_until_both_work(site, names, times=None):
    """The workers' first three stories are served in step, however late or slow one of them is."""
    asked, change, both = (
        Counter(one=0, two=0),
        threading.Condition(),
        threading.Event(),
    )

    def serve_story(handler):
        with change:
            if times is not None:
                times.append(monotonic())
            asked[asker := handler.headers["User-Agent"]] += 1
            turn = min(asked[asker], 3)
            if min(asked.values()) >= 3:
                both.set()
            change.notify_all()
            change.wait_for(lambda: min(asked.values()) >= turn, 50)
        return pages[handler.path]

    pages = stories(names)
    site.pages |= dict.fromkeys(pages, serve_story)
    return both


def finish(*workers):
    for one in workers:
        assert (one.communicate(timeout=180)[1], one.returncode) == ("", 0)


def test_two_workers_share_one_site_and_its_delay_and_the_next_run_is_incremental(
    serve, worker, redis, tmp_path
):
    site, times = serve(), []
    urls = stock(site, range(24))
    hold_until_both_work(site, range(24), times)
    finish(
        *(
            worker(name, site.url(), "-s", "DOWNLOAD_DELAY=0.15")
            for name in ("one", "two")
        )
    )
    assert urls_of(all_records(tmp_path)) == sorted(urls)
    assert all(
        len(read_records(tmp_path / f"{name}.jsonl")) >= 3 for name in ("one", "two")
    )
    assert len(times) == 24
    # The two have four in hand at most, so the last 13 took their turns after the eighth had arrived.
    assert times[-1] - times[7] > 11.5 * 0.15

    urls += stock(site, ["fresh"])
    site.pages["/news/harbour-report-0"] = story(0, text=paragraphs(0, 6))
    finish(worker("three", site.url(), urls[0]))
    added = {
        record["url"]: record["revision"]
        for record in read_records(tmp_path / "three.jsonl")
    }
    assert added == {urls[0]: 2, urls[-1]: 1}
    assert f"127.0.0.1:{site.port}" in newsclip("status", "--redis", redis.url).stdout


def test_what_a_killed_worker_had_taken_comes_back_in_the_same_run(
    serve, worker, tmp_path
):
    site = serve()
    urls = stock(site, range(80))
    both = hold_until_both_work(site, range(80))
    doomed, survivor = worker("one", site.url()), worker("two", site.url())
    both.wait(60)
    while not (tmp_path / "one.jsonl").stat().st_size and doomed.poll() is None:
        sleep(0.002)
    doomed.kill()
    doomed.communicate()
    finish(survivor)
    assert urls_of(all_records(tmp_path)) == sorted(urls)


@pytest.mark.parametrize("mishap", ["CLIENT KILL TYPE pubsub", "FLUSHALL"])
def test_a_worker_that_redis_has_forgotten_stops_and_loses_nothing(
    serve, worker, client, tmp_path, mishap
):
    def suffer_once(handler):
        site.pages[handler.path] = page
        client.execute_command(*mishap.split())
        return page

    site = serve()
    urls = stock(site, range(30))
    page, site.pages["/news/harbour-report-10"] = (
        site.pages["/news/harbour-report-10"],
        suffer_once,
    )
    failing = worker("one", site.url())
    assert (
        "has dropped this worker's connection or lost its run"
        in failing.communicate()[1]
    )
    assert failing.returncode == 1
    finish(worker("one", site.url()))
    assert urls_of(all_records(tmp_path)) == sorted(urls)


@pytest.mark.parametrize("moment", ["before the line", "after the line"])
def test_a_loss_of_data_between_two_stories_repeats_none(
    open_harvest, client, tmp_path, monkeypatch, moment
):
    harvest, append = open_harvest(), Journal.append
    assert enter(harvest, "a") == "new"
    with (
        monkeypatch.context() as patch,
        pytest.raises(StorageError, match="lost its run"),
    ):
        if moment == "before the line":
            client.flushall()
            enter(harvest, "a")
        else:
            patch.setattr(
                Journal,
                "append",
                lambda *arguments: (append(*arguments), client.flushall()),
            )
            enter(harvest, "b")
    close(harvest)

    harvest = open_harvest()
    for name in "ab":
        enter(harvest, name)
    close(harvest)
    assert [record["url"][-1] for record in all_records(tmp_path)] == ["a", "b"]


def test_a_worker_from_before_a_loss_leaves_nothing_for_the_next_run(
    open_harvest, client
):
    stale = open_harvest()
    feed = stale.poll.known().url("https://gazette.example/rss")
    feed = feed._replace(kind="feed", validators=[Validators(feed.url, '"one"', None)])
    client.flushall()
    with pytest.raises(StorageError, match="lost its run"):
        stale.poll.apply(saving(feed))  # its ETag would hide pending entries
    with pytest.raises(StorageError, match="lost its run"):
        stale.poll.carry_out(counting("new"))

    fresh = open_harvest("two")
    assert stale.poll.next_visit() is None
    assert fresh.poll.next_visit().task.role == "start"
    for harvest in (stale, fresh):
        close(harvest)


def test_a_dropped_worker_does_not_slip_back_into_its_run(
    open_harvest, client, monkeypatch
):
    from redis.client import PubSub

    harvest, ping = open_harvest(), PubSub.ping
    monkeypatch.setattr(
        PubSub,
        "ping",
        lambda one: (client.client_kill_filter(_type="pubsub"), ping(one)),
    )
    for step in (harvest.poll.is_done, harvest.storage.state.confirm_intact):
        with pytest.raises(StorageError, match="has dropped this worker's connection"):
            step()
    close(harvest)


def test_a_dying_neighbours_last_line_is_read_once_it_lets_go_of_its_output(
    open_harvest, monkeypatch
):
    doomed, survivor, try_lock = open_harvest(), open_harvest("two"), journal.try_lock
    monkeypatch.setattr(doomed.writer, "apply", lambda *_: sys.exit())
    with pytest.raises(SystemExit):
        enter(doomed, "a")
    doomed.storage.state.close()

    def lock_as_it_dies(descriptor, patience):
        if patience > 0:
            close(doomed)
        return try_lock(descriptor, patience)

    doomed.failure = StorageError("killed")
    monkeypatch.setattr(journal, "try_lock", lock_as_it_dies)
    assert enter(survivor, "a") == "duplicate"
    close(survivor)


@pytest.mark.parametrize(
    "address", ["http://127.0.0.1:{}", "redis://127.0.0.1:{}/0?colour=red"]
)
def test_a_mistyped_address_gets_one_line(redis, address):
    result = newsclip("status", "--redis", address.format(redis.port))
    [line] = result.stderr.splitlines()
    assert "the Redis address must look like" in line and result.returncode == 1


def test_a_lost_redis_is_a_clear_failure_that_loses_nothing(
    serve, worker, redis, tmp_path
):
    site = serve()
    urls = stock(site, range(30))
    page = site.pages["/news/harbour-report-20"]
    site.pages["/news/harbour-report-20"] = lambda _: redis.close() or page
    for _ in ("midway", "from the start"):
        failing = worker("one", site.url())
        log = failing.communicate()[1]
        assert failing.returncode == 1
        assert f"cannot use Redis at 127.0.0.1:{redis.port}" in log
        assert "Traceback" not in log and "hunter2" not in log
    site.pages["/news/harbour-report-20"] = page
    redis.start()
    finish(worker("one", site.url()))
    assert urls_of(all_records(tmp_path)) == sorted(urls)
