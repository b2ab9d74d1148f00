"""The spider that fetches the stories at given URLs, and follows no other links."""

from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from dataclasses import fields
from typing import Any

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.settings import BaseSettings
from twisted.python.failure import Failure

from newsclip.article import Article
from newsclip.config import read_config
from newsclip.crawling.access import prepare_access
from newsclip.crawling.failures import Fault, describe_failure, describe_status
from newsclip.crawling.process import run_spider
from newsclip.crawling.responses import SITE, STORY, content_type_of, is_page, url_of
from newsclip.crawling.robots import Robots
from newsclip.crawling.settings import apply_defaults
from newsclip.discovery.sites import Site
from newsclip.extraction.decoding import decode
from newsclip.fetching.results import Fetched, FetchError, Job, Outcome
from newsclip.items import ArticleItem, DropStory
from newsclip.records.filters import Filters, read_filters
from newsclip.records.outlets import labelled
from newsclip.records.output import to_record
from newsclip.safety import declare_start_urls
from newsclip.urls import absolute_url, without_userinfo

NumberedJob = tuple[int, Job]

_JOB = "newsclip_job"
_DEFAULTS = {
    # First in, first out, since the stories are wanted in order.
    "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
}


def fetch_stories(
    urls: Sequence[str], settings: Mapping[str, Any], *, keep_html: bool = False
) -> list[Outcome]:
    """Return an outcome for each URL, in order. It works only once in a process."""
    read_config(settings)
    outcomes: dict[int, Outcome] = {}

    async def jobs() -> AsyncIterator[NumberedJob]:
        for job in enumerate(map(Job, urls)):
            yield job

    def deliver(numbered: tuple[int, Outcome]) -> None:
        outcomes.update([numbered])

    _, interrupted = run_spider(
        FetchSpider, settings, jobs=jobs(), deliver=deliver, keep_html=keep_html
    )
    if interrupted:
        raise KeyboardInterrupt
    return [
        outcomes.get(number)
        or _error(url, Fault("postponed", "it was not fetched", True))
        for number, url in enumerate(urls)
    ]


def check_access(sites: Sequence[Site], settings: Mapping[str, Any]) -> None:
    """Raise `SitesError` if an outlet lacks a file, a variable or a browser."""
    prepare_access(Crawler(FetchSpider, dict(settings)), sites)


class FetchSpider(Spider):
    """Takes `jobs` as they come, and calls `deliver` with each number and outcome."""

    name = "fetch"
    jobs: AsyncIterator[NumberedJob]
    deliver: Callable[[tuple[int, Outcome]], None]
    keep_html = False
    _filters: Filters

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> "FetchSpider":
        spider = super().from_crawler(crawler, *args, **kwargs)
        spider._filters = read_filters(read_config(crawler.settings))
        return spider

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        apply_defaults(settings, _DEFAULTS)

    async def start(self) -> AsyncIterator[Request]:
        self._html: dict[str, str] = {}
        self._in_hand: dict[int, Job] = {}
        connect = self.crawler.signals.connect
        connect(self._keep_html, signals.response_received)
        connect(self._succeed, signals.item_scraped)
        connect(self._dropped, signals.item_dropped)
        connect(self._fail, signals.item_error)
        async for number, job in self.jobs:
            if not self._in_hand:  # so that a caller who tries again may succeed
                Robots.of(self.crawler).forget_failures()
            self._in_hand[number], typed = job, job.url.strip()
            meta = {STORY: True, _JOB: number} | ({SITE: job.site} if job.site else {})
            try:
                declare_start_urls(self.crawler, [typed])
                url = absolute_url(typed, None) or ""
                yield Request(url, errback=self._fail, meta=meta, dont_filter=True)
            except ValueError as error:
                self._end(number, Fault("bad_address", str(error), False))

    def parse(self, response: Response) -> Iterator[ArticleItem]:
        if response.status != 200:
            self._end(response.meta[_JOB], describe_status(response.status))
        elif not is_page(response):
            fault = Fault("not_a_page", "it is not a web page", False)
            self._end(response.meta[_JOB], fault)
        else:
            yield ArticleItem()

    def _keep_html(self, response: Response) -> None:
        if self.keep_html and response.status == 200 and is_page(response):
            html = decode(response.body, content_type_of(response))
            self._html[url_of(response)] = html

    def _succeed(self, item: ArticleItem, response: Response) -> None:
        article = Article(**{one.name: item[one.name] for one in fields(Article)})
        job = self._in_hand[number := response.meta[_JOB]]
        article = labelled(article, job.site, job.labels)
        if reason := self._filters.check(to_record(article)):
            return self._end(number, Fault(reason, f"left out: {reason}", False))
        html = {url: self._html[url] for url in article.pages if url in self._html}
        return self._end(number, Fetched(article, html))

    def _dropped(self, response: Response, exception: Exception) -> None:
        reason = exception.reason if isinstance(exception, DropStory) else "pipeline"
        self._end(response.meta[_JOB], Fault(reason, f"left out: {exception}", False))

    def _fail(self, failure: Failure, response: Response | None = None) -> None:
        request = response.request if response else failure.request  # type: ignore[attr-defined]
        assert request and failure.value
        self._end(request.meta[_JOB], describe_failure(failure.value))

    def _end(self, number: int, result: Fetched | Fault) -> None:
        url = self._in_hand.pop(number).url.strip()
        self.deliver(
            (number, _error(url, result) if isinstance(result, Fault) else result)
        )


def _error(typed: str, fault: Fault) -> FetchError:
    url = absolute_url(typed, None) or without_userinfo(typed)
    return FetchError(url, fault.reason, fault.message)
