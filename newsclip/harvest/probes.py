"""The pages that a decision asks for aside, as evidence about another page."""

from scrapy.crawler import Crawler
from scrapy.http import Response

from newsclip.crawling.failures import describe_failure, describe_status
from newsclip.crawling.locks import Locks
from newsclip.crawling.pool import ExtractionPool
from newsclip.crawling.responses import is_detour, request_aside, url_of, validators_of
from newsclip.harvest.policy.visit import Ask, Page, Visit
from newsclip.workers.scanning import Scan

_PAGES_KEPT = 500  # far more than the decisions that are under way can need


class Probes:
    """One poll's answers. Each URL is fetched once, through the spider's requests."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._locks = crawler, Locks()
        self._pages: dict[str, Page] = {}

    def answer(self, url: str) -> Page:
        if url not in self._pages:
            raise Ask(url)
        return self._pages[url]

    def answer_at_once(self, url: str) -> Page:
        return self._pages.get(url) or Page(url, "unknown")

    async def fetch(self, visit: Visit, url: str) -> None:
        await self._locks.acquire(url)
        try:
            if url not in self._pages:
                self._pages[url] = await self._download(visit, url)
            if len(self._pages) > _PAGES_KEPT:
                del self._pages[next(iter(self._pages))]
        finally:
            self._locks.release(url)

    def forget(self) -> None:
        self._pages.clear()

    async def _download(self, visit: Visit, url: str) -> Page:
        try:
            request = request_aside(self._crawler, visit.aside(url))
            response = await self._crawler.engine.download_async(request)
            if response.status != 200:
                return Page(url_of(response), describe_status(response.status).reason)
            pool = ExtractionPool.of(self._crawler)
            return page_of(response, await pool.read(response, visit.outlet.options))
        except Exception as error:
            return Page(url, describe_failure(error).reason)


def page_of(response: Response, scan: Scan) -> Page:
    metadata, body = scan.result.metadata, scan.result.body
    return Page(
        url_of(response),
        metadata.page_kind,
        title=metadata.title,
        summary=body.standfirst,
        text=body.text,
        published=metadata.published,
        modified=metadata.modified,
        is_attributed=bool(metadata.published or metadata.authors),
        is_detour=is_detour(response),
        canonical_url=metadata.canonical_url,
        links=scan.links,
        feeds=scan.feeds,
        next_page=scan.next_page,
        validators=validators_of(response),
    )
