"""Workers that share a harvest through a real Redis server."""

import shutil
import subprocess
import threading
from importlib.util import find_spec
from time import monotonic, sleep

import pytest
from loopback import UNTHROTTLED, command, newsclip, read_records
from newsroom import paragraphs, stock, stories, story, urls_of
from redis_server import RedisServer

from newsclip import extract
from newsclip.config import Config
from newsclip.harvest.journal import Journal
from newsclip.harvest.opening import gather_sites
from newsclip.harvest.run import Harvest
from newsclip.harvest.stores import StorageError
from newsclip.identity import address_key
from newsclip.options import Options
from newsclip.output import to_record

pytestmark = pytest.mark.skipif(
    not (shutil.which("redis-server") and find_spec("scrapy_redis")),
    reason="needs redis-server and the extra newsclip[redis]",
)


@pytest.fixture
def redis(tmp_path):
    server = RedisServer(tmp_path)
    server.start()
    yield server
    server.close()


@pytest.fixture
def worker(redis, tmp_path):
    def start(name, *arguments):
        line = command(
            "harvest", "-o", tmp_path / f"{name}.jsonl", "--redis", redis.url, *UNTHROTTLED, *arguments
        )
        return subprocess.Popen([*line, "-s", f"USER_AGENT={name}"], stderr=subprocess.PIPE, text=True)

    return start


def all_records(folder):
    return [record for path in folder.glob("*.jsonl") for record in read_records(path)]


def hold_until_both_work(site, names, times=None):
    """No story is served before both workers have asked for one, however late the second starts."""
    askers, both = set(), threading.Event()

    def serve_story(handler):
        askers.add(handler.headers["User-Agent"])
        if times is not None:
            times.append(monotonic())
        if len(askers) > 1:
            both.set()
        both.wait(50)
        return pages[handler.path]

    pages = stories(names)
    site.pages |= dict.fromkeys(pages, serve_story)
    return both


def finish(*workers):
    for one in workers:
        assert (one.communicate()[1], one.returncode) == ("", 0)


def test_two_workers_share_one_site_and_its_delay_and_the_next_run_is_incremental(
    serve, worker, redis, tmp_path
):
    site, times = serve(), []
    urls = stock(site, range(24))
    hold_until_both_work(site, range(24), times)
    finish(*(worker(name, site.url(), "-s", "DOWNLOAD_DELAY=0.15") for name in ("one", "two")))
    assert urls_of(all_records(tmp_path)) == sorted(urls)
    assert all(len(read_records(tmp_path / f"{name}.jsonl")) >= 3 for name in ("one", "two"))
    assert len(times) == 24
    assert times[-1] - times[4] > 0.75 * 19 * 0.15

    urls += stock(site, ["fresh"])
    site.pages["/news/harbour-report-0"] = story(0, text=paragraphs(0, 6))
    finish(worker("three", site.url(), urls[0]))
    added = {record["url"]: record["revision"] for record in read_records(tmp_path / "three.jsonl")}
    assert added == {urls[0]: 2, urls[-1]: 1}
    assert f"127.0.0.1:{site.port}" in newsclip("status", "--redis", redis.url).stdout


def test_what_a_killed_worker_had_taken_comes_back_in_the_same_run(serve, worker, tmp_path):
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
def test_a_worker_that_redis_has_forgotten_stops_and_loses_nothing(serve, worker, redis, tmp_path, mishap):
    from redis import Redis

    def suffer_once(handler):
        site.pages[handler.path] = page
        with Redis.from_url(redis.url) as client:
            client.execute_command(*mishap.split())
        return page

    site = serve()
    urls = stock(site, range(30))
    page, site.pages["/news/harbour-report-10"] = site.pages["/news/harbour-report-10"], suffer_once
    failing = worker("one", site.url())
    assert "has dropped this worker's connection or lost its run" in failing.communicate()[1]
    assert failing.returncode == 1
    finish(worker("one", site.url()))
    assert urls_of(all_records(tmp_path)) == sorted(urls)


@pytest.mark.parametrize("moment", ["before the line", "after the line"])
def test_a_loss_of_data_between_two_stories_repeats_none(redis, tmp_path, monkeypatch, moment):
    from redis import Redis

    def open_harvest():
        config = Config(options=Options(), output=str(tmp_path / "one.jsonl"), redis_url=redis.url)
        sites = gather_sites("https://gazette.example/", None)
        return Harvest(sites, config, depth=1, delay=0, width=1, overwrite=False)

    def enter(harvest, name):
        url = f"https://gazette.example/news/harbour-report-{name}"
        return harvest.enter(to_record(extract(story(name), url)), address_key(url), []).verdict

    def lose_data():
        with Redis.from_url(redis.url) as client:
            client.flushall()

    harvest, append = open_harvest(), Journal.append
    assert enter(harvest, "a") == "new"
    with monkeypatch.context() as patch, pytest.raises(StorageError, match="lost its run"):
        if moment == "before the line":
            lose_data()
            enter(harvest, "a")
        else:
            patch.setattr(Journal, "append", lambda *arguments: (append(*arguments), lose_data()))
            enter(harvest, "b")
    harvest.close(finished=False)

    harvest = open_harvest()
    for name in "ab":
        enter(harvest, name)
    harvest.close(finished=True)
    assert [record["url"][-1] for record in all_records(tmp_path)] == ["a", "b"]


@pytest.mark.parametrize("address", ["http://127.0.0.1:{}", "redis://127.0.0.1:{}/0?colour=red"])
def test_a_mistyped_address_gets_one_line(redis, address):
    result = newsclip("status", "--redis", address.format(redis.port))
    [line] = result.stderr.splitlines()
    assert "the Redis address must look like" in line and result.returncode == 1


def test_a_lost_redis_is_a_clear_failure_that_loses_nothing(serve, worker, redis, tmp_path):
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
