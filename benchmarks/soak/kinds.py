"""The kinds of outlet: how each offers its stories, and how it misbehaves."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Kind:
    name: str
    # "feed", "sitemap", "index" (of sitemaps), "section" (paged) or "home" (links only)
    source: str = "feed"
    start: str = "/"
    holds: int | None = 10  # the newest stories that it lists; None for all
    backlog: int = 4  # days of stories from before the first run
    # Fails for some days. A "block" hides everything. A "wall", a "ban" in robots.txt
    # and "gone" (410) hide the stories and leave the first listing up. A "refusal"
    # hides only the new stories. A "redesign" and a "frozen" feed hide nothing.
    trouble: str | None = None
    cause: str = ""  # a word that the flag for its trouble must hold
    share: int = 1
    per_day: int = 1
    weekends: bool = True
    corrected: float = 0.15  # shares of the stories
    withdrawn: float = 0.03
    # Builds its pages for each request, so it sends no Last-Modified.
    is_dynamic: bool = False
    # Kinds that need other options or another clock have a harvest of their own.
    # So do those whose fault a lost state would hide: only "main" has mishaps.
    harvest: str = "main"


def _plotted(name: str, **fields: object) -> Kind:
    """A kind whose stories change only as `plots.py` says."""
    return Kind(name, corrected=0, withdrawn=0, is_dynamic=True, **fields)


KINDS = [
    Kind("feed", share=4),
    Kind("sitemap", "sitemap", holds=None, share=2),
    Kind("weekdays_only", weekends=False),
    Kind("long_header"),
    Kind("feedless", "home"),
    Kind("paged_section", "section", "/news/", holds=None, backlog=40),
    Kind("restamping_sitemap", "sitemap", holds=None, is_dynamic=True),
    Kind("undated_index", "index", holds=None, backlog=40),
    Kind("future_last_modified", start="/feed.xml"),
    # The record must catch up with the page.
    _plotted("market_report"),
    _plotted("reverted_headline"),
    _plotted("rechecked_headline", harvest="recheck"),
    _plotted("stale_cache"),
    Kind("cut_page", is_dynamic=True),
    _plotted("clock_ahead", harvest="clock"),
    # Changes that are no corrections.
    Kind("view_counter", is_dynamic=True),
    Kind("updated_ago", is_dynamic=True),
    Kind("promotion", is_dynamic=True),
    Kind("ab_headline", is_dynamic=True),
    Kind("closing_line", is_dynamic=True),
    Kind("curly_apostrophes", is_dynamic=True),
    # One story at several addresses, and several stories that look like one.
    Kind("cache_buster", is_dynamic=True),
    Kind("any_slug", is_dynamic=True),
    _plotted("lottery"),
    _plotted("morning_briefing", holds=1),
    Kind("moved_host", is_dynamic=True),
    _plotted("moved_section"),
    _plotted("rewritten_stub"),
    _plotted("breaking_stubs"),
    _plotted("podcast"),
    # Walls. Stories leave the first two feeds before the wall lifts.
    Kind("known_wall", holds=3, trouble="wall"),
    Kind("foreign_wall", holds=3, trouble="wall"),
    _plotted("lasting_wall", trouble="wall"),
    Kind("walled_section", "section", "/news/", None, backlog=20, trouble="wall"),
    Kind("walled_site", trouble="block"),
    # Withdrawals, and what only looks like one.
    _plotted("removal_notice"),
    _plotted("removed_to_home"),
    _plotted("removed_451"),
    _plotted("brief_404", per_day=4),
    Kind("all_410", trouble="gone", cause="410"),
    # The user changes the options.
    Kind("mistyped_match", harvest="match"),
    _plotted("renamed", holds=1, harvest="steady"),
    # Broken outlets.
    Kind("outage", trouble="block"),
    Kind("cut_robots", trouble="block"),
    Kind("lost_selector", trouble="redesign", is_dynamic=True),
    Kind("new_403", trouble="refusal", cause="403", per_day=4),
    Kind("robots_ban", trouble="ban", cause="robots"),
    _plotted("frozen_feed", start="/feed.xml", trouble="frozen"),
    # Sound outlets that may look broken.
    _plotted("quiet_watchlist", harvest="watchlist", per_day=6),
    Kind("empty_on_monday", "sitemap", "/sitemap.xml", weekends=False, is_dynamic=True),
    _plotted("three_briefs", harvest="steady", per_day=2),
]
