"""The article in a Scrapy callback. Scrapy is imported only once a response comes."""

import sys
from typing import TYPE_CHECKING

from newsclip.article import Article
from newsclip.extraction import analysis
from newsclip.fetching.results import FetchError
from newsclip.options import Options

if TYPE_CHECKING:
    from scrapy.http import Response
    from typing_extensions import TypeIs

_NO_CRAWL = (
    "newsclip.stitch() takes a response that a crawl has downloaded with the add-on: "
    'set ADDONS = {"newsclip.addon.Addon": 500}. Without a crawl, '
    "newsclip.extract(response) reads one page and newsclip.fetch(url) all of them."
)


def extract(
    html: "str | bytes | Response",
    url: str | None = None,
    *,
    method: str | None = None,
    options: Options | None = None,
) -> Article:
    """Return the article on one page. Its further pages are not fetched.

    For a response, `method` and `options` default to the add-on's settings.
    """
    if not _is_response(html):
        return analysis.extract(html, url, method=method or "auto", options=options)

    from newsclip.crawling.failures import Failed
    from newsclip.crawling.pool import scan_here
    from newsclip.middlewares.continuation import ContinuationMiddleware, Pages

    response = html.replace(url=url) if url else html
    if not (middleware := ContinuationMiddleware.of(response)):
        options = options or Options()
        return Pages(
            response, scan_here(response, method or "auto", options), options
        ).merge()
    try:
        return middleware.extract(response, method, options)
    except Failed as error:
        raise FetchError(
            response.url, error.fault.reason, error.fault.message
        ) from None


async def stitch(response: "Response") -> Article:
    """Return the whole story. Its other pages come through the crawl's downloader."""
    if not _is_response(response):
        raise TypeError(_NO_CRAWL)

    from newsclip.crawling.failures import Failed
    from newsclip.middlewares.continuation import ContinuationMiddleware

    if not (middleware := ContinuationMiddleware.of(response)):
        raise RuntimeError(_NO_CRAWL)
    try:
        return await middleware.stitch(response)
    except Failed as error:
        raise FetchError(
            response.url, error.fault.reason, error.fault.message
        ) from None


def _is_response(value: object) -> "TypeIs[Response]":
    http = sys.modules.get("scrapy.http")
    return http is not None and isinstance(value, http.Response)
