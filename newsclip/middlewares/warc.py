"""The downloader middleware that keeps each response in WARC files."""

from http.client import responses as REASON_PHRASES
from pathlib import Path

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from newsclip.config import SettingError, read_config
from newsclip.crawling.access import PAGE_PART
from newsclip.crawling.failures import Failed, Fault
from newsclip.crawling.responses import EXPECTS_FEED
from newsclip.crawling.robots import Robots
from newsclip.middlewares.redaction import without_secrets
from newsclip.storage.warc import WarcFiles


class WarcMiddleware:
    """It stands next to the downloader, so it sees redirects, and bodies as sent."""

    def __init__(self, crawler: Crawler, files: WarcFiles) -> None:
        self._stats, self._files = crawler.stats, files
        self._robots = Robots.of(crawler)
        self._max_body_bytes = crawler.settings.getint("DOWNLOAD_MAXSIZE") or None
        crawler.signals.connect(files.close, signals.engine_stopped)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "WarcMiddleware":
        config = read_config(crawler.settings)
        if not config.warc:
            raise NotConfigured
        folder, agent = Path(config.warc).expanduser(), crawler.settings["USER_AGENT"]
        try:
            return cls(crawler, WarcFiles(folder, config.warc_max_bytes, agent))
        except OSError as error:
            message = f"--warc (NEWSCLIP_WARC): cannot write to {folder}"
            raise SettingError(f"{message}: {error.strerror}") from None

    async def process_response(self, request: Request, response: Response) -> Response:
        # Neither holds a page. The second is a script or the like, loaded by a browser.
        if response.status == 304 or request.meta.get(PAGE_PART):
            return response
        status = f"{response.status} {REASON_PHRASES.get(response.status, 'Unknown')}"
        url, headers, body = without_secrets(request, response, self._max_body_bytes)
        # The chunks are joined already.
        headers = [one for one in headers if one[0].lower() != b"transfer-encoding"]
        is_cut = bool({"download_stopped", "dataloss"} & set(response.flags))
        is_page = response.status == 200 and not request.meta.get(EXPECTS_FEED)
        opt_outs = await self._robots.opt_outs_for(request, response) if is_page else ()
        try:
            self._files.write(url, status, headers, body, is_cut, opt_outs)
        except OSError as error:
            message = f"it cannot be written to the WARC file: {error.strerror}"
            raise Failed(Fault("warc_not_written", message, True)) from None
        self._stats.inc_value("newsclip/warc/responses")
        return response
