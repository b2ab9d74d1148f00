"""Download an archive as a stream, which Scrapy cannot do, within a crawl's guards."""

import re
import socket
import time
from collections.abc import Mapping
from http.client import HTTPException, HTTPResponse
from ssl import SSLCertVerificationError
from typing import Any
from urllib import request
from urllib.error import HTTPError, URLError

from scrapy.settings import Settings

from newsclip.config import SettingError
from newsclip.crawling.responses import http_time
from newsclip.crawling.settings import apply_defaults
from newsclip.safety import Refused
from newsclip.safety.addresses import host_and_port
from newsclip.safety.connections import look_up
from newsclip.safety.guard import Guard
from newsclip.urls import absolute_url

# Common Crawl asks for many retries, and for no more than one a second.
_RETRY_TIMES = 15  # about two minutes
_FIRST_WAIT, _LONGEST_WAIT = 1.0, 10.0
_LONGEST_RETRY_AFTER = 600.0
_CONTENT_RANGE = re.compile(r"bytes (\d+)-\d+/(\d+|\*)")
_CHUNK_BYTES = 1 << 20


class _Passing(OSError):
    """A fault that another try may not meet."""

    def __init__(self, message: str, retry_after: float = 0.0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Client:
    """Makes the requests of one command. Every failure is an `OSError`."""

    def __init__(self, typed_settings: Mapping[str, Any]) -> None:
        settings = Settings({"RETRY_TIMES": _RETRY_TIMES, **typed_settings})
        apply_defaults(settings, {})
        try:
            self._guard = Guard(settings)
            self._timeout = settings.getfloat("DOWNLOAD_TIMEOUT") or None
            is_retrying = settings.getbool("RETRY_ENABLED")
            self.retries = settings.getint("RETRY_TIMES") if is_retrying else 0
        except ValueError as error:
            raise SettingError(str(error)) from None
        self._opener = request.build_opener(_GuardHandler(self._guard))
        self._opener.addheaders = [("User-Agent", settings["USER_AGENT"])]
        # Until a host has answered, a failure to reach it is likelier a typing mistake.
        self.is_reachable = False

    def get(self, typed_url: str, headers: dict[str, str]) -> HTTPResponse:
        try:
            self._guard.declare(typed_url)
            asked = request.Request(absolute_url(typed_url, None) or "", None, headers)
            response: HTTPResponse = self._opener.open(asked, timeout=self._timeout)
        except HTTPError as error:
            self.is_reachable = True
            error.close()
            failure = _failure_of(error)
            if not isinstance(failure, _Passing):  # a list's next archive may follow
                time.sleep(_FIRST_WAIT)
            raise failure from None
        except (Refused, ValueError) as error:
            raise OSError(str(error)) from None
        except URLError as error:
            cause = error.reason
            is_absent = isinstance(cause, ConnectionRefusedError | socket.gaierror)
            is_final = isinstance(cause, str | SSLCertVerificationError) or (
                is_absent and not self.is_reachable
            )
            raise (OSError if is_final else _Passing)(str(cause)) from None
        except (OSError, HTTPException):
            raise _Passing("the server gave no answer") from None
        self.is_reachable = True
        return response


class Download:
    """The body at a URL. It waits out a busy server, and resumes where it broke off."""

    def __init__(self, client: Client, typed_url: str) -> None:
        self._client, self._url = client, typed_url
        self._response: HTTPResponse | None = None
        self._version: str | None = None  # the ETag or date of the file
        self._given = 0  # bytes
        self._position = 0  # in the file, of the response's next byte
        self.size = 0  # known after the first read, if the server tells

    def read(self, size: int) -> bytes:
        """Return at most `size` bytes, and none only at the end."""
        failures = 0
        while True:
            try:
                return self._read(size)
            except _Passing as fault:
                self.close()
                if failures >= self._client.retries:
                    self._client.is_reachable = False
                    raise
                wait = min(_FIRST_WAIT * 2 ** min(failures, 10), _LONGEST_WAIT)
                time.sleep(max(wait, min(fault.retry_after, _LONGEST_RETRY_AFTER)))
                failures += 1

    def close(self) -> None:
        if self._response:
            self._response.close()
        self._response = None

    def _read(self, size: int) -> bytes:
        if 0 < self.size <= self._given:
            return b""
        response = self._response or self._open()
        # A server that ignores `Range` starts again from the top.
        while (repeated := self._given - self._position) > 0:
            self._receive(response, min(repeated, _CHUNK_BYTES))
        data = self._receive(response, size)
        self._given += len(data)
        return data

    def _receive(self, response: HTTPResponse, size: int) -> bytes:
        try:
            data = response.read1(size)
        except (OSError, HTTPException):
            raise _Passing("the download broke off") from None
        if not data and self._position < max(self.size, self._given):
            raise _Passing("the download broke off")
        self._position += len(data)
        return data

    def _open(self) -> HTTPResponse:
        asked = {"Range": f"bytes={self._given}-"} if self._given else {}
        self._response = response = self._client.get(self._url, asked)
        self._position, size = 0, response.length or 0
        if response.status == 206:
            part = _CONTENT_RANGE.fullmatch(response.headers.get("Content-Range", ""))
            if not part or int(part[1]) > self._given:
                raise OSError("the server sent another part than was asked for")
            self._position, size = int(part[1]), int(part[2].replace("*", "0"))
        version = response.headers["ETag"] or response.headers["Last-Modified"]
        if not self._given:
            self.size, self._version = size, version
        elif _differ(size, self.size) or _differ(version, self._version):
            raise OSError("the file changed while it was being downloaded")
        self.size = self.size or size
        return response


def _differ(one: object, other: object) -> bool:
    return bool(one and other and one != other)


def _failure_of(error: HTTPError) -> OSError:
    message = f"HTTP status {error.code}"
    if error.code in (404, 410):
        return FileNotFoundError(message)
    if error.code not in (408, 429, 500, 502, 503, 504):
        return OSError(message)
    when = error.headers.get("Retry-After", "").strip()
    wait = float(when) if when.isdecimal() else (http_time(when) or 0) - time.time()
    return _Passing(message, wait)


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
        raise URLError("it redirects to FTP, and only http and https are fetched")
