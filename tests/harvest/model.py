"""A model newsroom, and a harvester that drives the policy over it with no server."""

import heapq
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from unittest.mock import patch

from newsroom import paragraphs

from newsclip.config import read_config
from newsclip.discovery.entries import Entry, Feed
from newsclip.discovery.sites import Site
from newsclip.harvest.knowledge import StoredKnowledge
from newsclip.harvest.policy import admission, health, pages, priorities, stories
from newsclip.harvest.policy.discovery.feeds import take_feed
from newsclip.harvest.policy.outlet import Outlet, outlet_keys
from newsclip.harvest.policy.revisions import Fetch
from newsclip.harvest.policy.visit import Page
from newsclip.harvest.writer import Writer
from newsclip.records.filters import read_filters
from newsclip.storage import State, Task, tables
from newsclip.storage.migrations import migrate, urls_without_record
from newsclip.storage.sqlite import SqliteBackend
from newsclip.storage.values import HOUR, Validators
from newsclip.text.dates import utc_time
from newsclip.urls.identity import digest, story_id

HOST = "https://tide.example"
FEED = f"{HOST}/rss"
MONDAY = 1_767_603_600  # 2026-01-05, 09:00 UTC


@dataclass(frozen=True)
class Article:
    title: str
    lines: tuple
    published: str | None = None
    modified: str | None = None
    stop_reason: str | None = None
    kind: str = "article"
    canonical: str | None = None

    @property
    def text(self):
        return "\n\n".join(self.lines)


@dataclass
class Newsroom:
    """`pages` maps a URL to an `Article`, a status, a reason, or a URL to redirect to."""

    now: float = MONDAY
    pages: dict = field(default_factory=dict)
    feed: dict = field(default_factory=dict)
    hits: list = field(default_factory=list)
    detours: set = field(default_factory=set)  # URLs whose redirects are temporary

    def publish(self, name, *more, url=None, **fields):
        url = url or f"{HOST}/news/harbour-report-{name}"
        own = {
            "title": f"Harbour report {name}",
            "lines": (*paragraphs(name, 4), *more),
            "published": utc_time(self.now),
        }
        self.pages[url] = article = Article(**own | fields)
        self.feed[url] = Entry(url, article.published, title=article.title)
        return url

    def edit(self, url, dated=False, **fields):
        fields |= {"modified": utc_time(self.now)} if dated else {}
        self.pages[url] = replace(self.pages[url], **fields)

    def end_with(self, url, line, dated=False):
        self.edit(url, dated, lines=(*self.pages[url].lines[:4], line))

    def move(self, url, to, leaves=None):
        self.pages[to], self.pages[url] = self.pages[url], leaves or to
        self.feed[to] = replace(self.feed.pop(url, None) or Entry(to), url=to)
        return to

    def get(self, url):
        """Return the final URL, and its article or its failure's reason."""
        self.hits.append(url)
        while str(page := self.pages.get(url, 404)).startswith("https:"):
            url = page
        return url, f"http_{page}" if isinstance(page, int) else page

    def page(self, url):
        is_detour, (url, found) = url in self.detours, self.get(url)
        if isinstance(found, str):
            return Page(url, found)
        dates = {"published": found.published, "modified": found.modified}
        page = Page(url, found.kind, found.title, None, found.text, **dates)
        return page._replace(
            is_attributed=bool(found.published),
            canonical_url=found.canonical,
            is_detour=is_detour,
        )


class Harvester:
    def __init__(self):
        self.site, self.records, self.flags = Newsroom(), [], []
        self.site.pages[f"{HOST}/"] = Article("The Tide", (), kind="listing")
        self.site.pages[f"{HOST}/town"] = Article(
            "Town", ("All the news.",), kind="listing"
        )
        self.state = State(SqliteBackend(None))
        migrate(self.state)

    def poll(self, hours=1, name="tide.example", **settings):
        """Let time pass, run one poll, and return the records that it wrote."""
        self.site.now += hours * HOUR
        with ExitStack() as stack:
            for module in ("newsclip.harvest.writer", "newsclip.storage.state"):
                stack.enter_context(patch(f"{module}.time", lambda: self.site.now))
            before = len(self.records)
            self._poll(name, {f"NEWSCLIP_{k.upper()}": v for k, v in settings.items()})
            return self.records[before:]

    @property
    def latest(self):
        return {record["id"]: record for record in self.records}

    @property
    def exported(self):
        return [record for record in self.latest.values() if record["is_article"]]

    @property
    def fates(self):
        return {u.url: (u.fate, u.reason) for u in urls_without_record(self.state)}

    def _poll(self, name, settings):
        config, site = read_config(settings), Site(name=name, urls=(FEED,))
        stored = dict(self.state.scan(tables.OUTLETS))
        self._outlet = outlet = Outlet(
            key=outlet_keys([site], stored)[name],
            site=site,
            config=config,
            options=config.options,
            run_filters=read_filters(config),
        )
        self._writer = Writer(self.state, config.recheck_days)
        self._writer.open([outlet], stored)
        now = self.site.now
        due = self.state.due_urls(outlet.key, 999, 1e99 if config.recheck else now)
        self._queue, self._order, self._counts, self._probed = (
            [],
            count(),
            Counter(),
            {},
        )
        self._push([Task("start", FEED, priorities.START, 0)])
        self._push(map(priorities.backlog_task_for, due))
        for _ in range(1_000):
            if not self._queue:
                break
            task, known = heapq.heappop(self._queue)[2], self._known()
            refusal = admission.admit(outlet, task, now, admission.Streaks(), known)
            self._apply(
                refusal or self._visit(admission.visit_for(outlet, task, now, known))
            )
        assert not self._queue, "the poll does not end"
        was_flagged = bool(self.flags)
        self.flags = health.flags(outlet, *self._writer.fates(outlet.key), now)
        self._writer.end_poll(outlet.key, was_flagged, bool(self.flags))
        self._writer.tidy()

    def _visit(self, visit):
        self._visiting, url = visit, visit.task.url
        if url == FEED:
            feed = Feed(tuple(self.site.feed.values()))
            return take_feed(visit, feed, Validators(FEED, None, None), self._known())
        final, found = self.site.get(url)
        if isinstance(found, str):
            is_temporary = found != "robots_txt"
            return pages.read_failure(
                visit, found, "", is_temporary, self._known()
            ).effects
        reading = pages.read_page(visit, self.site.page(url), self._known())
        self.site.hits.pop()
        if not reading.is_story:
            return reading.effects
        self._apply(reading.effects)
        fetch = Fetch(
            _record(final, found),
            [final],
            is_attributed=bool(found.published),
            is_detour=url in self.site.detours,
        )
        effects = pages.read_fetch(visit, fetch, known := self._known())
        record = effects.record
        is_first = record and record["revision"] == 1
        if is_first and (reason := self._outlet.filters.check(record)):
            return stories.dropped(effects, stories.Drop(reason, True), known)
        return effects

    def _known(self):
        key, counts = self._outlet.key, partial(Counter, self._counts)
        return StoredKnowledge(
            self.state, key, self.site.now, counts, self._probe, bool(self.flags)
        )

    def _probe(self, url):
        if url not in self._probed:
            self._probed[url] = self.site.page(url)
            self._apply(pages.read_probe(self._visiting, url, self._known()))
        return self._probed[url]

    def _apply(self, effects):
        self.records += [dict(effects.record)] if effects.record else []
        self._writer.apply(effects, self._outlet.key)
        self._counts += effects.counts
        self._push([*effects.tasks, *effects.revisits])

    def _push(self, tasks):
        for task in tasks:
            heapq.heappush(self._queue, (-task.priority, next(self._order), task))


def _record(url, article):
    content_hash = digest(article.title, article.text)
    return {
        "id": story_id(url, article.canonical, content_hash),
        "url": url,
        "canonical_url": article.canonical,
        "title": article.title,
        "summary": None,
        "text": article.text,
        "published": article.published,
        "modified": article.modified,
        "content_hash": content_hash,
        "pages": [url],
        "complete": not article.stop_reason,
        "stop_reason": article.stop_reason,
        "paywalled": article.stop_reason == "paywall",
        "is_article": True,
        "confidence": 0.9,
        "withdrawn_at": None,
    }
