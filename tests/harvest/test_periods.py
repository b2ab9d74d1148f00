"""The period that was asked for is reached cheaply, or the report says that it was not."""

import random
from datetime import datetime, timedelta, timezone

import pytest
from newsroom import feed_link, hub, rss, sitemap, story, urls_of

NOW = datetime.now(timezone.utc).replace(microsecond=0)


def blog(serve, ages):
    """Give a site with a post of each age in days, and their times by path."""
    times = {
        f"/post-number-{n}": NOW - timedelta(days=age, hours=1)
        for n, age in enumerate(ages)
    }
    pages = {
        path: story(path, published=time.isoformat()) for path, time in times.items()
    }
    return serve(pages), times


def page_feed(site, times, size=4):
    newest = sorted(times.items(), key=lambda pair: pair[1], reverse=True)
    for number, start in enumerate(range(0, len(newest), size), start=1):
        path = "/feed/" + f"?paged={number}" * (number > 1)
        site.pages[path] = rss(dict(newest[start : start + size]))


def posts_asked(site):
    return sum(path.startswith("/post-") for path in site.paths)


@pytest.mark.parametrize(
    ("has_feed", "step", "most"), [(True, 1, 6), (False, 1, 20), (False, -1, 20)]
)
def test_an_undated_sitemap_is_sampled(serve, harvest, has_feed, step, most):
    site, times = blog(serve, [*range(2200, 2000, -1), 1, 0.5, 0])
    site.pages["/sitemap.xml"] = sitemap(
        dict.fromkeys(map(site.url, list(times)[::step]))
    )
    site.pages["/"] = hub([], feed_link("/feed/") * has_feed)
    if has_feed:
        page_feed(site, times)
    assert urls_of(harvest(site.url(), "--since", "2d")) == sorted(
        map(site.url, list(times)[-3:])
    )
    assert posts_asked(site) <= most
    site.hits.clear()
    assert (harvest(site.url(), "--since", "2d"), posts_asked(site)) == ([], 0)
    assert len(harvest(site.url(), "--since", "2010d")) == 9


def test_a_sitemap_with_no_order_is_read_whole(serve, harvest):
    ages = [*range(100, 400, 10), 0, 1]
    random.Random(1).shuffle(ages)
    site, times = blog(serve, ages)
    site.pages["/sitemap.xml"] = sitemap(dict.fromkeys(map(site.url, times)))
    assert len(harvest(site.url("/sitemap.xml"), "--since", "2d")) == 2


def test_a_feeds_later_pages_are_followed_to_the_period_or_to_what_is_known(
    serve, harvest
):
    site, times = blog(serve, range(20))
    page_feed(site, times)
    assert len(harvest(site.url("/feed/"), "--since", "6d")) == 6
    assert len(harvest(site.url("/feed/"), "--since", "10d")) == 4
    assert ("/feed/?paged=4" in site.paths, harvest.outlets[0]["reached"]) == (
        False,
        None,
    )

    burst = {f"/post-burst-{n}": NOW - timedelta(minutes=n) for n in range(9)}
    site.pages |= {path: story(path) for path in burst}
    page_feed(site, times | burst)
    site.pages["/"] = hub(list(burst)[:4], feed_link("/feed/"))
    site.hits.clear()
    assert len(harvest(site.url(), "--since", "10d")) == 9
    assert "/feed/?paged=5" not in site.paths


def test_a_period_that_cannot_be_reached_is_reported_and_is_no_flag(serve, harvest):
    site, times = blog(serve, range(3))
    site.pages["/feed/"] = site.pages["/feed/?paged=2"] = rss(times)
    assert len(harvest(site.url("/feed/"), "--since", "30d")) == 3
    assert f"go back only to {min(times.values()).date()}" in harvest.result.stdout
    assert "/feed/?paged=3" not in site.paths
