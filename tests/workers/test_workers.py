"""Real worker processes that crash, hang and are orphaned."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path
from time import sleep

import pytest
from loopback import UNTHROTTLED, newsclip, read_records
from newsroom import rss, story

from newsclip.workers import Pool, WorkerError


@pytest.mark.parametrize(
    ("call", "timeout", "reason"),
    [
        ((os.abort,), 60, "worker_crashed"),
        ((re.match, "(a+)+b", "a" * 99), 4, "worker_timeout"),
        ((int, "x"), 60, "extraction_error"),
    ],
)
def test_a_crash_a_hang_or_an_error_costs_one_call(call, timeout, reason):
    with Pool(1, timeout=timeout) as pool:
        failing, following = pool.submit(*call), pool.submit(abs, -1)
        assert (failing.exception().reason, following.result()) == (reason, 1)


def test_a_worker_that_is_killed_while_idle_costs_nothing():
    with Pool(1) as pool:
        worker = pool.submit(os.getpid).result()
        os.kill(worker, signal.SIGKILL)
        os.waitpid(worker, 0)
        assert pool.submit(abs, -1).result() == 1


def test_closing_waits_for_no_call():
    with Pool(2, timeout=0) as pool:
        calls = [pool.submit(sleep, 600) for _ in range(4)]
    assert all(call.cancelled() or call.exception() for call in calls)


def test_a_second_worker_starts_only_for_a_load():
    with Pool(2) as pool:
        assert len({pool.submit(os.getpid).result() for _ in range(5)}) == 1
        busy = pool.submit(sleep, 600)
        while not busy.running():
            sleep(0.01)
        assert pool.submit(abs, -1).result() == 1


@pytest.mark.parametrize("size", [0, 2])
def test_map_keeps_the_order_and_reads_little_ahead(size):
    values = iter(["1", "x", *map(str, range(100))])
    with Pool(size) as pool:
        results = pool.map(int, values)
        assert next(results) == ("1", 1)
        assert isinstance(next(results)[1], WorkerError)
        assert int(next(values)) < 10


def test_a_worker_does_not_import_scrapy():
    with Pool(1) as pool:
        check = "[*map(__import__, ['newsclip.workers.scanning']), 'scrapy' in __import__('sys').modules][-1]"
        assert pool.submit(eval, check).result() is False


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_busy_worker_dies_with_its_parent():
    script = """
import os, time
from newsclip.workers import Pool
pool = Pool(1, timeout=600)
worker = pool.submit(os.getpid).result()
busy = pool.submit(time.sleep, 600)
time.sleep(0.2)
print(worker, flush=True)
busy.result()
"""
    with subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE
    ) as parent:
        worker = int(parent.stdout.readline())
        parent.kill()
    for _ in range(600):
        if not is_running(worker):
            return
        sleep(0.05)
    os.kill(worker, signal.SIGKILL)
    pytest.fail("the worker outlived its parent")


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def test_a_page_that_hangs_its_worker_costs_that_page_only(serve, tmp_path):
    # The user's own selector does the hanging: its cost grows with the fourth power of the elements.
    slow = "//*[count(//*[count(//*[count(//*) > 0]) > 0]) < 0]"
    site = serve(
        {
            "/a": story("a"),
            "/hang": story("hang", aside="<i>x</i>" * 2000),
            "/b": story("b"),
        }
    )
    site.pages["/rss"] = rss(dict.fromkeys(site.pages))
    settings = [
        f'NEWSCLIP_OVERRIDES={{"*": {{"drop": "{slow}"}}}}',
        "NEWSCLIP_PAGE_TIMEOUT=10",
        "NEWSCLIP_WORKERS=1",
    ]
    result = newsclip(
        "harvest",
        site.url("/rss"),
        "-o",
        tmp_path / "out.jsonl",
        *UNTHROTTLED,
        *(f"-s{one}" for one in settings),
    )
    assert len(read_records(tmp_path / "out.jsonl")) == 2
    assert "1 worker_timeout" in result.stdout
