"""Fetch the stories at given addresses, within the same guards as a harvest, following no links."""

from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from time import time
from typing import Any

from scrapy import Request, Spider
from scrapy.http import Response
from scrapy.settings import BaseSettings
from twisted.python.failure import Failure

from newsclip.article import Article
from newsclip.config import read_config
from newsclip.crawling.defaults import apply_defaults
from newsclip.crawling.failures import describe_failure, describe_status
from newsclip.crawling.process import run_spider
from newsclip.crawling.reader import address_of, is_page, markup_of
from newsclip.middlewares import ContinuationMiddleware
from newsclip.output import utc_time
from newsclip.safety import declare_start_urls
from newsclip.urls import absolute_url


@dataclass
class Fetched:
    """Has either an `article` or an `error`."""

    url: str  # as asked for, without credentials
    article: Article | None = None
    error: str | None = None  # one line, for the user
    html: dict[str, str] = field(
        default_factory=dict
    )  # by the addresses in `article.pages`, if asked for


def fetch_stories(
    urls: Sequence[str], settings: Mapping[str, Any], *, keep_html: bool = False
) -> list[Fetched]:
    """One result for each absolute URL that the user typed, in order.

    It runs Twisted's reactor, so it can be called once in a process. Ctrl-C raises `KeyboardInterrupt`.
    """
    read_config(settings)
    results = [
        Fetched(absolute_url(url, None) or url, error="it was not fetched")
        for url in urls
    ]
    _, interrupted = run_spider(
        _FetchSpider, settings, typed=urls, results=results, keep_html=keep_html
    )
    if interrupted:
        raise KeyboardInterrupt
    return results


class _FetchSpider(Spider):
    name = "fetch"
    typed: Sequence[str]
    results: list[Fetched]
    keep_html: bool

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        apply_defaults(settings, {"HTTPERROR_ALLOW_ALL": True})

    async def start(self) -> AsyncIterator[Request]:
        declare_start_urls(self.crawler, self.typed)
        for result in self.results:
            yield Request(
                result.url,
                self._stitch,
                errback=self._fail,
                cb_kwargs={"result": result},
                dont_filter=True,
            )

    async def _stitch(self, response: Response, result: Fetched) -> None:
        if response.status != 200 or not is_page(response):
            result.error = (
                "it is not a web page"
                if response.status == 200
                else describe_status(response.status).message
            )
            return
        continuations = self.crawler.get_downloader_middleware(ContinuationMiddleware)
        assert continuations
        options, pages = continuations.config.options, [response]
        try:
            reading = await continuations.reader.read(response, options)
        except Exception as error:
            result.error = describe_failure(error).message
            return
        chain = await continuations.follow(response, reading, options, pages.append)
        result.article, result.error = (
            replace(chain.merge(), fetched_at=utc_time(time())),
            None,
        )
        if self.keep_html:
            result.html = {address_of(page): markup_of(page) for page in pages}

    def _fail(self, failure: Failure) -> None:
        assert failure.value
        failure.request.cb_kwargs["result"].error = describe_failure(  # type: ignore[attr-defined]
            failure.value
        ).message
