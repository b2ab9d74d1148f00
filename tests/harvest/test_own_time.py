"""With `--every`, each outlet keeps its own time."""

import subprocess
from contextlib import contextmanager
from pathlib import Path
from threading import Event
from time import monotonic, sleep

import pytest
from newsroom import rss, stories, story


@contextmanager
def running(harvest, *arguments, **options):
    line = harvest.command(*arguments, "--every", "1s", "-s", "NEWSCLIP_WORKERS=0")
    with subprocess.Popen(line, **options) as process:

        def wait_for(condition):
            deadline = monotonic() + 120
            while not condition():
                assert process.poll() is None and monotonic() < deadline
                sleep(0.05)

        try:
            yield wait_for
        finally:
            process.kill()


@pytest.mark.parametrize("store", ["sqlite", "redis"])
def test_an_outlet_is_polled_while_another_hangs(serve, harvest, store, request):
    release = Event()
    slow = serve(
        {"/rss": rss({"/a": None}), "/a": lambda _: release.wait(120) and story("a")}
    )
    quick = serve(stories("bcd") | {"/rss": rss({})})
    shared = (
        ["--redis", request.getfixturevalue("redis").url] if store == "redis" else []
    )
    with running(harvest, slow.url("/rss"), quick.url("/rss"), *shared) as wait_for:
        for count, path in enumerate(stories("bcd"), start=1):
            quick.pages["/rss"] = rss({path: None})
            wait_for(lambda: harvest.lines == count)  # noqa: B023
        release.set()
        wait_for(lambda: harvest.lines == 4)


def test_a_new_story_goes_before_the_backlog(serve, harvest):
    backlog = stories(range(200))
    site = serve(backlog | stories(["new"]) | {"/rss": rss(dict.fromkeys(backlog))})
    with running(harvest, site.url("/rss"), "-s", "DOWNLOAD_DELAY=0.5") as wait_for:
        wait_for(lambda: harvest.lines)
        site.pages["/rss"] = rss(dict.fromkeys(stories(["new"])))
        wait_for(lambda: "/news/harbour-report-new" in site.paths)
        assert harvest.lines < 100


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_under_the_log_ends_nothing(serve, harvest):
    site = serve(stories("ab"))
    with (
        Path("/dev/full").open("w") as full,
        running(harvest, site.url("/rss"), stdout=full, stderr=full) as wait_for,
    ):
        for count, path in enumerate(stories("ab"), start=1):
            site.pages["/rss"] = rss({path: None})
            wait_for(lambda: harvest.lines == count)  # noqa: B023
