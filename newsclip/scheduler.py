"""The scheduler that serves a harvest's requests from its frontier."""

from collections import deque
from typing import Any

from scrapy import Request, Spider
from scrapy.core.scheduler import Scheduler
from scrapy.utils.asyncio import create_looping_call
from scrapy.utils.defer import deferred_from_coro

from newsclip.crawling.pool import ExtractionPool
from newsclip.crawling.responses import visit_of
from newsclip.harvest.policy.visit import Visit
from newsclip.harvest.poll import Poll
from newsclip.harvest.run import Harvest

_LOOK_INTERVAL = 0.2  # seconds between looks at what other workers have queued


class FrontierScheduler(Scheduler):
    """Outlets take turns, so none waits for another. Queues lie on disk or in Redis.

    The frontier keeps only a request's task, and the spider makes the request anew when
    its turn comes. Requests that are not the harvest's go through Scrapy's own queues.
    """

    def open(self, spider: Spider) -> Any:
        self._crawler = crawler = spider.crawler
        self._harvest, self._pool = Harvest.of(crawler), ExtractionPool.of(crawler)
        self._max_waiting = crawler.settings.getint("SCRAPER_SLOT_MAX_ACTIVE_SIZE")
        self._polls: set[Poll] = set()
        self._ready: dict[Poll, None] = {}  # in the order of their turns
        self._unbegun: dict[Poll, None] = {}
        self._under_way: dict[Visit, Request] = {}
        self._resumed: deque[Request] = deque()  # redirects and retries
        self._looks = create_looping_call(self._look_at_shared_queues)
        if self._harvest.storage.frontier.is_shared:
            self._looks.start(_LOOK_INTERVAL, now=False)
        return super().open(spider)

    def close(self, reason: str) -> Any:
        if self._looks.running:
            self._looks.stop()
        return super().close(reason)

    def has_pending_requests(self) -> bool:
        is_busy = self._polls or self._unbegun or self._resumed
        return bool(is_busy) or super().has_pending_requests()

    def enqueue_request(self, request: Request) -> bool:
        if not (visit := visit_of(request)):
            return super().enqueue_request(request)
        if visit in self._under_way:
            self._under_way[visit] = request
            self._resumed.append(request)
        elif not (poll := self._harvest.poll_of(visit)).has_ended:
            self._unbegun[poll] = None  # it queues its start URLs itself
        return True

    def next_request(self) -> Request | None:
        if self._resumed:
            return self._resumed.popleft()
        if not self._harvest.failure:
            with self._harvest.guard():
                self._begin_polls()
                self._end_visits()
                if self._pool.waiting_bytes <= self._max_waiting:
                    return super().next_request() or self._next_in_turn()
        return None

    def _begin_polls(self) -> None:
        polls, self._unbegun = self._unbegun, {}
        for poll in polls:
            if poll not in self._polls and not poll.has_ended:
                self._polls.add(poll)
                poll.begin_queue()
                self._ready[poll] = None

    def _end_visits(self) -> None:
        """A visit is over once its request has left both downloader and pipelines."""
        engine = self._crawler.engine
        assert engine.scraper.slot
        active = engine.downloader.active | engine.scraper.slot.active
        for visit in [v for v, one in self._under_way.items() if one not in active]:
            del self._under_way[visit]
            (poll := self._harvest.poll_of(visit)).end_visit(visit)
            self._ready[poll] = None

    def _next_in_turn(self) -> Request | None:
        while self._ready:
            del self._ready[poll := next(iter(self._ready))]
            if visit := poll.next_visit():
                self._ready[poll] = None
                self._under_way[visit] = self.spider.make_request(visit)  # type: ignore[attr-defined]
                return self._under_way[visit]
            if poll.is_done():
                self._polls.remove(poll)
                self._harvest.end(poll)
        return None

    def _look_at_shared_queues(self) -> None:
        """The engine would look only every five seconds."""
        engine = self._crawler.engine
        self._ready |= dict.fromkeys(self._polls)
        if not engine.needs_backout() and (request := self.next_request()):
            engine.crawl(request)
        elif engine.running and engine.spider_is_idle():
            deferred_from_coro(engine.close_spider_async(reason="finished"))
