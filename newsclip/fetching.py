"""Fetch the stories at given URLs, as politely and safely as a harvest does."""

from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from scrapy import Request, Spider, signals
from scrapy.http import Response
from scrapy.settings import BaseSettings
from twisted.python.failure import Failure

from newsclip.article import Article
from newsclip.config import read_config
from newsclip.crawling.failures import describe_failure, describe_status
from newsclip.crawling.process import run_spider
from newsclip.crawling.responses import STORY, content_type_of, is_page, url_of
from newsclip.crawling.settings import apply_defaults
from newsclip.extraction.decoding import decode
from newsclip.items import ArticleItem
from newsclip.safety import declare_start_urls
from newsclip.urls import absolute_url


@dataclass
class Fetched:
    """Has either an `article` or an `error`."""

    url: str  # as asked for, without credentials
    article: Article | None = None
    error: str | None = "it was not fetched"
    html: dict[str, str] = field(default_factory=dict)  # by URL, if asked for


def fetch_stories(
    urls: Sequence[str], settings: Mapping[str, Any], *, keep_html: bool = False
) -> list[Fetched]:
    """Return a result for each URL, in order. It can be called once in a process."""
    read_config(settings)
    results = [Fetched(absolute_url(url, None) or url) for url in urls]
    arguments = {"typed": urls, "results": results, "keep_html": keep_html}
    if run_spider(_FetchSpider, settings, **arguments)[1]:
        raise KeyboardInterrupt
    return results


class _FetchSpider(Spider):
    name = "fetch"
    typed: Sequence[str]
    results: list[Fetched]
    keep_html: bool

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        apply_defaults(settings, {})

    async def start(self) -> AsyncIterator[Request]:
        declare_start_urls(self.crawler, self.typed)
        self._html: dict[str, str] = {}
        self.crawler.signals.connect(self._keep_html, signals.response_received)
        self.crawler.signals.connect(self._keep_article, signals.item_scraped)
        self.crawler.signals.connect(self._fail, signals.item_error)
        for result in self.results:
            meta = {STORY: True, "result": result}
            yield Request(result.url, errback=self._fail, meta=meta, dont_filter=True)

    def parse(self, response: Response) -> Iterator[ArticleItem]:
        if response.status != 200:
            response.meta["result"].error = describe_status(response.status).message
        elif not is_page(response):
            response.meta["result"].error = "it is not a web page"
        else:
            yield ArticleItem()

    def _keep_html(self, response: Response) -> None:
        if self.keep_html and response.status == 200 and is_page(response):
            html = decode(response.body, content_type_of(response))
            self._html[url_of(response)] = html

    def _keep_article(self, item: ArticleItem, response: Response) -> None:
        result = response.meta["result"]
        item.pop("markdown", None)
        result.article, result.error = Article(**item), None
        result.html = {
            url: self._html[url] for url in item["pages"] if url in self._html
        }

    def _fail(self, failure: Failure, response: Response | None = None) -> None:
        request = response.request if response else failure.request  # type: ignore[attr-defined]
        assert request and failure.value
        request.meta["result"].error = describe_failure(failure.value).message
