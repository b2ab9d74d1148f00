"""The download handler, which sees every request: redirects and robots.txt too."""

import gc
import re
from dataclasses import dataclass

from scrapy import Request, signals
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadTimeoutError, StopDownload
from scrapy.http import Headers, Response
from scrapy.utils.datatypes import LocalCache
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.defer import DeferredLock
from twisted.internet.threads import deferToThread

from newsclip.safety.addresses import Address, AddressPolicy, host_and_port
from newsclip.safety.connections import CheckedPool, look_up
from newsclip.safety.guard import guard_of, report
from newsclip.safety.limits import ByteLimit, check_first_bytes, check_type
from newsclip.safety.refusal import Refused
from newsclip.urls import without_userinfo

_CACHED_NAMES = 10_000  # as many as Scrapy's own DNS cache holds
# Twisted's releases nest TLS failures differently, but their text is the same.
_CERTIFICATE_FAULT = re.compile(
    "certificate verify failed|VerificationError|CertificateError"
)


@dataclass
class _Download:
    headers: Headers | None = None
    limit: ByteLimit | None = None
    received: int = 0
    refused: Refused | None = None
    has_turn: bool = False
    must_wait: bool = False

    def stop(self, refused: Refused) -> StopDownload:
        self.refused = refused
        return StopDownload(fail=False)


class GuardedDownloadHandler:
    """Scrapy's HTTP/1.1 handler, held to the address policy and the limits."""

    lazy = False

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._guard = guard_of(crawler)
        self._maxsize = crawler.settings.getint("DOWNLOAD_MAXSIZE")
        self._downloads: dict[Request, _Download] = {}
        self._bulky_turn = DeferredLock()
        self._proxied_hosts: LocalCache[str, list[Address]] = LocalCache(_CACHED_NAMES)

        self._direct = _checked_handler(crawler, self._guard.addresses)
        self._proxied = _checked_handler(crawler, None)

        crawler.signals.connect(self._headers_received, signals.headers_received)
        crawler.signals.connect(self._bytes_received, signals.bytes_received)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "GuardedDownloadHandler":
        return cls(crawler)

    async def download_request(self, request: Request) -> Response:
        download = self._downloads[request] = _Download()
        try:
            response = await self._download(request)
            if download.must_wait:
                del response
                await maybe_deferred_to_future(self._bulky_turn.acquire())
                download = self._downloads[request] = _Download(has_turn=True)
                response = await self._download(request)
            # A redirect or an error says all it has to say in its headers.
            if response.status >= 300:
                return _without_login(response)
            if not download.refused:
                return response
            refused = download.refused
            del response  # the refusal's traceback would keep the body in memory
        except Exception as error:
            if (known := download.refused or _as_refusal(request, error)) is None:
                raise
            refused = known
        finally:
            self._downloads.pop(request, None)
            if download.has_turn:
                gc.collect()  # a cycle of Twisted's objects holds an abandoned body
                self._bulky_turn.release()
        raise report(self._crawler, request, refused)

    async def close(self) -> None:
        await self._direct.close()
        await self._proxied.close()

    async def _download(self, request: Request) -> Response:
        if not request.meta.get("proxy"):
            return await self._direct.download_request(request)
        await self._check_behind_proxy(*host_and_port(request.url))
        return await self._proxied.download_request(request)

    async def _check_behind_proxy(self, host: str, port: int) -> None:
        """The proxy connects, so the host is judged by what it resolves to here."""
        if (addresses := self._proxied_hosts.get(host)) is None:
            lookup = maybe_deferred_to_future(deferToThread(look_up, host, port))
            addresses = self._proxied_hosts[host] = await lookup
        if not addresses:
            self._guard.addresses.check_unresolved(host, port)
        for address in addresses:
            self._guard.addresses.check(host, port, address)

    def _headers_received(
        self, headers: Headers, body_length: object, request: Request
    ) -> None:
        if (download := self._downloads.get(request)) is None:
            return
        limit = self._guard.limits.for_response(request, headers, self._maxsize)
        download.headers, download.limit = headers, limit
        if body_length == 0:
            return
        try:
            check_type(request, headers)
        except Refused as refused:
            raise download.stop(refused) from None
        if isinstance(body_length, int):
            self._check_size(download, limit, body_length)

    def _bytes_received(self, data: bytes, request: Request) -> None:
        download = self._downloads.get(request)
        if download is None or download.headers is None or download.limit is None:
            return
        if not download.received:
            try:
                check_first_bytes(data, download.headers)
            except Refused as refused:
                raise download.stop(refused) from None
        download.received += len(data)
        self._check_size(download, download.limit, download.received)

    def _check_size(self, download: _Download, limit: ByteLimit, size: int) -> None:
        """Bulky downloads take turns: one that must wait stops, and begins again."""
        if size > limit.size:
            raise download.stop(limit.refusal())
        if size > self._guard.limits.bulky_bytes and not download.has_turn:
            if self._bulky_turn.locked:
                download.must_wait = True
                raise StopDownload(fail=False)
            self._bulky_turn.acquire()
            download.has_turn = True


def _checked_handler(
    crawler: Crawler, policy: AddressPolicy | None
) -> HTTP11DownloadHandler:
    # Scrapy has no hook between connecting and sending. Without this private
    # attribute the handler fails to load, and nothing is fetched.
    handler = HTTP11DownloadHandler.from_crawler(crawler)
    handler._pool = CheckedPool(handler._pool, policy)  # type: ignore[assignment]
    return handler


def _without_login(response: Response) -> Response:
    """Scrapy logs a redirect's target before any middleware of ours sees it."""
    if location := response.headers.get("Location"):
        url = without_userinfo(location.decode("latin-1"))
        response.headers["Location"] = url.encode("latin-1")
    return response


def _as_refusal(request: Request, error: Exception) -> Refused | None:
    if isinstance(error, Refused):
        return error
    if isinstance(error, DownloadTimeoutError):
        return Refused("timeout", "the download took too long (DOWNLOAD_TIMEOUT)")
    if _CERTIFICATE_FAULT.search(str(error)):
        host, _ = host_and_port(request.url)
        message = f"the certificate of {host} is not valid, or its issuer is unknown"
        return Refused("bad_certificate", message)
    return None
