"""Download an archive as a stream, which Scrapy cannot do, within a crawl's guards."""

from collections.abc import Mapping
from http.client import HTTPException
from typing import Any
from urllib import request
from urllib.error import URLError

from scrapy.settings import Settings

from newsclip.config import SettingError
from newsclip.crawling.settings import apply_defaults
from newsclip.safety import Refused
from newsclip.safety.addresses import host_and_port
from newsclip.safety.connections import look_up
from newsclip.safety.guard import Guard
from newsclip.urls import absolute_url


class Download:
    """The body at a URL that the user typed. Every failure is an `OSError`."""

    def __init__(self, typed_url: str, typed_settings: Mapping[str, Any]) -> None:
        settings = Settings(dict(typed_settings))
        apply_defaults(settings, {})
        try:
            guard, timeout = Guard(settings), settings.getfloat("DOWNLOAD_TIMEOUT")
        except ValueError as error:
            raise SettingError(str(error)) from None
        opener = request.build_opener(_GuardHandler(guard))
        opener.addheaders = [("User-Agent", settings["USER_AGENT"])]
        try:
            guard.declare(typed_url)
            url = absolute_url(typed_url, None) or ""
            self._response = opener.open(url, timeout=timeout or None)
        except (Refused, HTTPException, ValueError) as error:
            raise OSError(str(error)) from None
        except URLError as error:
            status = getattr(error, "code", None)
            raise OSError(f"HTTP status {status}" if status else error.reason) from None
        self.size: int = self._response.length or 0

    def read(self, size: int) -> bytes:
        try:
            data: bytes = self._response.read(size)
        except HTTPException:
            raise OSError("the download broke off") from None
        if not data and self._response.length:
            raise OSError("the download broke off")
        return data

    def close(self) -> None:
        self._response.close()


class _GuardHandler(request.BaseHandler):
    """Sees the first request and each redirect before it is sent."""

    def __init__(self, guard: Guard) -> None:
        self._guard = guard

    def http_request(self, asked: request.Request) -> request.Request:
        host, port = host_and_port(asked.full_url)
        if not (addresses := look_up(host, port)):
            self._guard.addresses.check_unresolved(host, port)
        for address in addresses:
            self._guard.addresses.check(host, port, address)
        if login := self._guard.login_for(asked.full_url):
            asked.add_unredirected_header("Authorization", login.decode())
        return asked

    https_request = http_request

    def ftp_request(self, asked: request.Request) -> request.Request:
        raise OSError("it redirects to FTP, and only http and https are fetched")
