"""The kinds of outlet: how each offers its stories, and how it misbehaves."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Kind:
    name: str
    # "feed", "sitemap", "index" (of sitemaps), "section" (paged) or "home" (links only)
    source: str = "feed"
    start: str = "/"
    holds: int | None = 10  # the newest stories that it lists; None for all
    backlog: int = 4  # stories from before the first run
    # Fails for some days. A "wall" hides the stories and leaves the first listing
    # up, a "block" hides everything, and a "redesign" hides nothing.
    trouble: str | None = None
    share: int = 1


KINDS = [
    Kind("feed", share=4),
    Kind("sitemap", "sitemap", holds=None, share=2),
    Kind("weekdays_only"),
    Kind("long_header"),
    Kind("feedless", "home"),
    Kind("view_counter"),
    Kind("updated_ago"),
    Kind("promotion"),
    Kind("ab_headline"),
    Kind("cache_buster"),
    Kind("any_slug"),
    Kind("paged_section", "section", "/news/", holds=None, backlog=40),
    Kind("restamping_sitemap", "sitemap", holds=None),
    Kind("undated_index", "index", holds=None, backlog=40),
    Kind("future_last_modified", start="/feed.xml"),
    # Stories leave these feeds before the wall lifts.
    Kind("known_wall", holds=3, trouble="wall"),
    Kind("foreign_wall", holds=3, trouble="wall"),
    Kind("walled_section", "section", "/news/", None, backlog=20, trouble="wall"),
    Kind("walled_site", trouble="block"),
    Kind("outage", trouble="block"),
    Kind("cut_robots", trouble="block"),
    Kind("lost_selector", trouble="redesign"),
]
