"""The downloader middleware that offers a feed's text for a page that is refused."""

from html import escape

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import HtmlResponse, Response

from newsclip.config import read_config
from newsclip.crawling.responses import VISIT

_PAGE = (
    '<!doctype html><title>{0}</title><meta property="og:type" content="article">'
    "<article><h1>{0}</h1><div>{1}</div></article>"
)


class FeedTextMiddleware:
    """The text passes through the extractor, and so is cleaned as any page is."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "FeedTextMiddleware":
        if not read_config(crawler.settings).feed_text:
            raise NotConfigured
        return cls()

    def process_response(self, request: Request, response: Response) -> Response:
        if response.status != 403 or not (visit := request.meta.get(VISIT)):
            return response
        if not (entry := visit.poll.state.note("feed_texts", visit.known.key)):
            return response
        title, content = entry
        visit.is_from_feed = True
        page = _PAGE.format(escape(title or ""), content).encode(errors="replace")
        return HtmlResponse(visit.task.url, body=page, encoding="utf-8")
