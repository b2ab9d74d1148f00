"""The downloader middleware that offers a feed's text for a page that is refused."""

from html import escape

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import HtmlResponse, Response

from newsclip.config import read_config
from newsclip.crawling.responses import visit_of
from newsclip.reasons import Reason
from newsclip.storage import Storage
from newsclip.storage.tables import FEED_TEXTS
from newsclip.urls.identity import address_key

_PAGE = (
    '<!doctype html><title>{0}</title><meta property="og:type" content="article">'
    "<article><h1>{0}</h1><div>{1}</div></article>"
)


class FeedTextMiddleware:
    """The text passes through the extractor, and so is cleaned as any page is."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "FeedTextMiddleware":
        if not read_config(crawler.settings).feed_text:
            raise NotConfigured
        return cls(crawler)

    def process_response(self, request: Request, response: Response) -> Response:
        visit = visit_of(request)
        if response.status != 403 or not visit or visit.task.role == "probe":
            return response
        state, url = Storage.of(self._crawler).state, visit.task.url
        if not (entry := state.get(FEED_TEXTS, address_key(url))):
            return response
        title, content = entry
        page = _PAGE.format(escape(title or ""), content).encode(errors="replace")
        return HtmlResponse(url, body=page, encoding="utf-8", flags=[Reason.FEED_TEXT])
