"""A poll is one pass over one outlet. A visit is its work on one URL."""

import math
from collections import Counter, deque
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from time import monotonic, time
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from newsclip.article import Article
from newsclip.crawling.pool import ExtractionPool
from newsclip.extraction.result import PageResult
from newsclip.harvest import priorities
from newsclip.harvest.health import STORY_COUNTS
from newsclip.harvest.ledger import Ledger
from newsclip.harvest.outlet import NO_LIMIT, Outlet
from newsclip.items import Story
from newsclip.storage import Storage, Task, UrlState
from newsclip.storage.values import Validators
from newsclip.text.dates import in_utc
from newsclip.urls import without_trackers
from newsclip.urls.hints import (
    is_front_page,
    is_in_section,
    looks_like_story,
    section_of,
)
from newsclip.urls.identity import address_key
from newsclip.workers import WorkerError
from newsclip.workers.scanning import LinkScope

HUB_KINDS = ("listing", "empty")  # pages that may link to new stories at any time

# Feeds and sitemaps give too little if they hold less than a short feed does, or if
# the front page shows this many stories that they lack.
_ENOUGH_LISTED = 20
_MANY_UNLISTED = 3
_WITNESSES = 8
_LISTED_TWICE = 1_000  # the most that a news sitemap holds


class Poll:
    def __init__(
        self, crawler: Crawler, outlet: Outlet, ledger: Ledger, last: "Poll | None"
    ) -> None:
        storage = Storage.of(crawler)
        self.outlet, self.ledger, self.state = outlet, ledger, storage.state
        self.queue = storage.frontier.open_queue(
            outlet.name, last.started if last else 0
        )
        self.started: float = self.queue.started
        self.visits: dict[Task, Visit] = {}
        self.began = monotonic()
        self.discovery_time: float | None = None  # seconds until its first story
        self.is_overdue = False  # the outlet's next poll is due
        self.is_full = False  # it has reached its limit of new stories
        self.has_ended = self.was_stopped = False
        self.flags: list[str] = []
        self.stop_reason: str | None = None  # why the rest is left for a later poll
        self.last_failure: str | None = None
        self.timeouts = 0  # requests in a row with no answer, or "too many requests"
        self.walls_met_again = 0  # at URLs that had failed before, in a row
        self.barren_pages = 0  # linked pages in a row that gave no story
        self.served: deque[str] = deque(maxlen=_WITNESSES)  # URLs that gave a story
        self.walls: set[str] = set()  # keys of texts
        self.is_down = False  # the stories that it last served are gone too
        self.has_shared_places = False  # a number in its URLs proved to be no id
        self.doubted: dict[str, list[str]] = {}  # URLs with new dates, by their sample
        self._crawler = crawler
        self._in_stats = Counter[str]()
        self._add_to_stats(dict.fromkeys(STORY_COUNTS, 0))

    def first_tasks(self) -> list[Task]:
        limit = self.outlet.config.max_site_urls or NO_LIMIT
        until = math.inf if self.outlet.config.recheck else time()
        due = self.state.due_urls(self.outlet.name, limit, until)
        return [*self.outlet.start_tasks, *map(priorities.backlog_task_for, due)]

    def push(self, tasks: Iterable[Task], turn: str = "") -> None:
        """A task is queued once in each turn. A link moves up if a feed names it."""
        self.queue.push({f"{turn}{t.role} {address_key(t.url)}": t for t in tasks})

    def url_states(self, urls: Iterable[str]) -> list[UrlState]:
        """Return what is known of each distinct URL, under today's spelling of it."""
        by_key = {address_key(url): without_trackers(url) for url in urls}
        stored = self.state.urls(list(by_key))
        for key, url in by_key.items():
            stored.setdefault(key, UrlState(key, url, self.outlet.name)).url = url
        return [stored[key] for key in by_key]

    @cached_property
    def last_flags(self) -> list[str]:
        history = self.state.note("history", self.outlet.name)
        return history[-1]["flags"] if history else []

    @cached_property
    def _idle_parameters(self) -> set[str]:
        """Those that have made no difference to two stories."""
        seen = self.state.note("parameters", self.outlet.name) or {}
        return {name for name, stories in seen.items() if len(stories) > 1}

    def clean(self, url: str) -> str:
        """Return a URL that was found, without the parameters that mean nothing."""
        is_story = self._idle_parameters and looks_like_story(url)
        return without_trackers(url, self._idle_parameters if is_story else ())

    def believe_dates(self, key: str) -> None:
        """A sample of a sitemap's new dates has proved true, so visit the others."""
        urls = self.url_states(self.doubted.pop(key, ()))
        self.push(self.make_due([u for u in urls if (u.checked or 0) < self.started]))

    async def download(self, url: str) -> Response | None:
        """Fetch a page aside, as evidence about another."""
        with suppress(Exception):
            return await self._crawler.engine.download_async(Request(url, NO_CALLBACK))
        return None

    async def read(self, response: Response) -> PageResult | None:
        pool = ExtractionPool.of(self._crawler)
        with suppress(WorkerError):
            if response.status == 200:
                return (await pool.read(response, self.outlet.options)).result
        return None

    def make_due(self, urls: Sequence[UrlState]) -> list[Task]:
        """They are stored first, because a crash loses the queue and feeds move on."""
        now = time()
        for url in urls:
            url.outlet, url.due = self.outlet.name, min(url.due or now, now)
        self.state.save_urls(urls)
        return list(map(priorities.task_for, urls))

    def follows_links_at(self, url: str, depth: int | None) -> bool:
        if depth is None or depth >= self.outlet.max_depth:
            return False
        sections = map(section_of, self.outlet.site.urls)
        is_near = any(is_in_section(url, section) for section in sections)
        return depth == 0 or (is_near and self.needs_links())

    def needs_links(self) -> bool:
        counts = self.queue.counts()
        return counts["listed"] < _ENOUGH_LISTED or counts["unlisted"] >= _MANY_UNLISTED

    def count(self, amounts: Mapping[str, int]) -> None:
        if amounts := {name: amount for name, amount in amounts.items() if amount}:
            self.queue.count(amounts)
            self._add_to_stats(amounts)

    def count_dropped(self, reason: str, urls: Sequence[UrlState]) -> None:
        """Count each once, though a feed, a sitemap and a link all name it."""
        names = [f"dropped {url.key}" for url in urls[:_LISTED_TWICE]]
        amount = self.queue.mark_seen(names) + len(urls) - len(names)
        self.count({f"dropped/{reason}": amount})

    def final_counts(self) -> Counter[str]:
        """Return the counts of all workers, and bring the stats up to them."""
        counts = self.queue.counts()
        self._add_to_stats(counts - self._in_stats)
        return counts

    def send(self, signal: object, **arguments: Any) -> None:
        spider = self._crawler.spider
        self._crawler.signals.send_catch_log(signal, spider=spider, **arguments)

    def _add_to_stats(self, amounts: Mapping[str, int]) -> None:
        self._in_stats.update(amounts)
        for name, amount in amounts.items():
            if name in (*STORY_COUNTS, "withdrawn"):
                self._crawler.stats.inc_value(f"newsclip/stories/{name}", amount)
            elif name.startswith(("failed/", "dropped/", "deferred/")):
                self._crawler.stats.inc_value(f"newsclip/{name}", amount)


@dataclass(eq=False)
class Visit:
    poll: Poll
    task: Task
    is_settled: bool = False  # its outcome is counted
    text_key: str | None = None  # by which a wall is known
    withdrawal: Story | None = None  # what to write, since the page is gone
    is_from_feed: bool = False  # the page was refused, and the feed's text stands in

    @property
    def outlet(self) -> Outlet:
        return self.poll.outlet

    @cached_property
    def known(self) -> UrlState:
        """The URL's state when the visit began."""
        return self.current()

    def current(self) -> UrlState:
        """Read the URL's state afresh, since a feed may have said more meanwhile."""
        return self.poll.url_states([self.task.url])[0]

    @property
    def is_home_page(self) -> bool:
        return self.task.role == "start" and is_front_page(self.task.url)

    @property
    def is_known_hub(self) -> bool:
        url = self.known
        is_hub = url.kind in ("listing", "feed") or url.origin.earlier is not None
        return is_hub and not url.origin.listed and not looks_like_story(url.url)

    @property
    def expects_story(self) -> bool:
        """Whether an article here is surely wanted, and so its other pages are too."""
        task, outlet = self.task, self.outlet
        is_in_time = not outlet.has_period or task.priority > priorities.UNDATED
        is_page = task.role not in ("feed", "probe")
        is_likely = task.role == "entry" or (is_page and looks_like_story(task.url))
        return is_likely and is_in_time and outlet.site.wants(task.url)

    @property
    def validators(self) -> list[Validators]:
        """Those with which a 304 would mean that there is nothing to do."""
        if self.known.kind == "feed":
            is_usable = self.outlet.has_covered(self.known)
        elif self.known.kind == "listing":
            is_usable = bool(self.stored_listing) and not self.outlet.config.recheck
        else:
            is_usable = bool(self.known.story) and not self.outlet.config.recheck
        return self.known.validators if is_usable else []

    @cached_property
    def stored_listing(self) -> list[Any] | None:
        """What the page linked to, which is what a 304 stands for."""
        is_kept = self.known.validators
        return self.poll.state.note("listings", self.known.key) if is_kept else None

    def link_scope(self, url: str) -> LinkScope:
        task = self.task
        if is_front_page(url) or is_front_page(task.url) or self.is_known_hub:
            return "always"
        if task.role != "start" and self.poll.follows_links_at(task.url, task.depth):
            return "always"
        return "unless_article"

    def complete(self, article: Article) -> Article:
        """Add what the feed and the sites file know of the story."""
        published, site = (
            article.published or self.known.origin.published,
            self.outlet.site,
        )
        if self.is_from_feed:
            article = replace(article, complete=False, stop_reason="feed_text")
        return replace(
            article,
            published=published,
            published_utc=in_utc(published),
            outlet=site.title or article.outlet,
            labels=dict(site.labels),
        )

    def settle(self, urls: Iterable[UrlState], counts: Mapping[str, int]) -> None:
        self.is_settled = True
        self.poll.state.save_urls(urls)
        self.poll.count(counts)

    def end(self) -> None:
        if not self.is_settled:  # someone else's component dropped it, so it stays due
            self.poll.count({"dropped/ignored": 1})
        del self.poll.visits[self.task]
        self.poll.queue.done(self.task)
