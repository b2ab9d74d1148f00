"""Delays and pauses. Only lower bounds on time are asserted, which a loaded machine cannot break."""

import threading
from time import monotonic

from loopback import UNTHROTTLED, Reply, newsclip, redirect
from newsroom import rss, stock, stories, story


def timed(page, times):
    return lambda _: times.append(monotonic()) or page


def test_a_short_retry_after_is_waited_out(serve, harvest):
    times = []

    def busy_once(_):
        times.append(monotonic())
        return (
            Reply(status=429, headers={"Retry-After": "1"})
            if len(times) == 1
            else story("a")
        )

    assert len(harvest(serve({"/a": busy_once}).url("/a"))) == 1
    assert times[1] - times[0] >= 0.99


def test_a_long_retry_after_holds_across_runs_and_costs_other_outlets_nothing(
    serve, harvest
):
    busy = serve(
        {
            "/rss": rss({"/a": None}),
            "/a": Reply(status=429, headers={"Retry-After": "3600"}),
        }
    )
    other = serve({"/b": story("b")})
    assert len(harvest(busy.url("/rss"), other.url("/b"))) == 1
    assert busy.paths.count("/a") == 1
    busy.hits.clear()
    harvest(busy.url("/rss"), other.url("/b"), status=3)
    assert not busy.hits
    assert harvest.outlets[0]["flags"] == ["paused"]


def test_a_server_error_for_robots_txt_leaves_the_outlet_for_a_later_run(
    serve, harvest
):
    site, other = serve(), serve({"/b": story("b")})
    stock(site, "ab")
    sound = site.pages["/robots.txt"]
    site.pages |= {"/robots.txt": redirect("/rules"), "/rules": Reply(status=500)}
    assert len(harvest(site.url(), other.url("/b"), status=3)) == 1
    assert set(site.paths) == {"/robots.txt", "/rules"}
    outlet = harvest.outlets[0]
    assert (outlet["flags"], outlet["deferred"]) == (
        ["robots_unavailable"],
        {"robots_unavailable": 1},
    )
    site.pages["/robots.txt"] = sound
    assert len(harvest(site.url(), other.url("/b"))) == 2


def test_a_story_elsewhere_waits_for_its_own_robots_txt_and_flags_no_outlet(
    serve, harvest
):
    elsewhere = serve({"/robots.txt": Reply(status=503), "/a": story("a")})
    site = serve(
        {"/b": story("b"), "/rss": rss({elsewhere.url("/a"): None, "/b": None})}
    )
    assert len(harvest(site.url("/rss"), "-s", "NEWSCLIP_ALLOW_PRIVATE=127.0.0.1")) == 1
    assert harvest.outlets[0]["failures"] == {"robots_unavailable": 1}
    assert "/a" not in elsewhere.paths


def test_no_answer_for_robots_txt_forbids_too_unless_robots_txt_is_not_obeyed(serve):
    site = serve({"/robots.txt": lambda _: None, "/a": story("a")})
    run = newsclip("extract", site.url("/a"), *UNTHROTTLED)
    assert run.returncode == 1 and "robots.txt" in run.stderr and "/a" not in site.paths
    assert (
        newsclip("extract", site.url("/a"), "-s", "ROBOTSTXT_OBEY=False").returncode
        == 0
    )


def test_a_sites_own_delay_and_a_crawl_delay_are_kept(serve, harvest, tmp_path):
    own, asked = [], []
    first = serve({path: timed(page, own) for path, page in stories("abcdef").items()})
    second = serve(
        {path: timed(page, asked) for path, page in stories("abcdef").items()}
    )
    first.pages["/rss"] = second.pages["/rss"] = rss(dict.fromkeys(stories("abcdef")))
    second.pages["/robots.txt"] = "User-agent: *\nCrawl-delay: 0.4"
    (tmp_path / "sites.toml").write_text(
        f'[[site]]\nurl = "{first.url("/rss")}"\ndelay = 0.4'
    )
    settings = [
        "-s",
        "AUTOTHROTTLE_ENABLED=True",
        "-s",
        "CONCURRENT_REQUESTS_PER_DOMAIN=1",
    ]
    harvest("--sites", tmp_path / "sites.toml", second.url("/rss"), *settings)
    # Two are in hand at most, so the last four took their turns after the first had arrived, however late.
    for times in (own, asked):
        assert times[-1] - times[0] > 2.9 * 0.4


def test_a_stalled_outlet_holds_up_no_other(serve, harvest):
    others_are_done = threading.Event()
    slow, quick = serve(), serve()
    stock(slow, range(40))
    stock(quick, range(40))
    for path, page in stories(range(40)).items():
        slow.pages[path] = lambda _, page=page: (
            page if others_are_done.wait(60) else Reply(status=500)
        )
    quick.pages["/news/harbour-report-39"] = lambda _: (
        others_are_done.set() or story(39)
    )
    assert len(harvest(slow.url(), quick.url(), "-s", "CONCURRENT_REQUESTS=16")) == 80
