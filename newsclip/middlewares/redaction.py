"""A response without the secrets of its request, which servers sometimes echo."""

import re
from base64 import b64decode
from binascii import Error as Base64Error
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import quote_from_bytes, unquote_to_bytes, urlsplit

from scrapy import Request
from scrapy.http import Response

from newsclip.crawling.responses import SITE, header_of, url_of
from newsclip.text.compression import decompress

Headers = list[tuple[bytes, bytes]]

_CREDENTIAL_HEADER = re.compile(
    rb"(?i)(?:set-)?cookie2?|(?:proxy-)?(?:authorization|authentication-info)"
)
# These hold no secret, and their values are in many a page.
_PUBLIC_HEADER = re.compile(
    rb"(?i)accept(?:-.*)?|referer|origin|host|cache-control|if-.*|content-.*"
)
_NEEDED_HEADER = re.compile(rb"(?i)location|content-.*|x-robots-tag|tdm-.*")
# Masking a shorter value, or a cookie such as `tier=subscriber`, would spoil stories.
_MIN_SECRET_BYTES = 8
_WORD_OR_DATE = re.compile(rb"[A-Z]?[a-z]{1,15}|\d{4}-\d\d-\d\d")


def without_secrets(
    request: Request, response: Response, max_bytes: int | None
) -> tuple[str, Headers, bytes]:
    """Return the URL, headers and body, with an `x` for each byte of a secret.

    A cookie that a site hands to any visitor is kept out of the headers only.
    """
    cookies = set(_cookie_values(request, response))
    secrets = set(_credentials(request))
    site = request.meta.get(SITE)
    if secrets or request.cookies or (site and site.access.cookies):
        path = urlsplit(request.url).path.encode()  # a cookie may name the last story
        secrets |= {one for one in cookies if one not in path}
    in_content, in_headers = _pattern(secrets), _pattern(secrets | cookies)
    headers = [
        (name, _masked(in_content if _NEEDED_HEADER.fullmatch(name) else in_headers, v))
        for name, values in response.headers.items()
        for v in values
        if not _CREDENTIAL_HEADER.fullmatch(name)
    ]
    url, body = url_of(response), response.body
    if in_content:
        url = _masked(in_content, url.encode()).decode()
        coding = header_of(response, "Content-Encoding")
        plain = (coding and decompress(body, coding, max_bytes)) or body
        if in_content.search(plain):
            body, stale = _masked(in_content, plain), b"content-encoding content-length"
            headers = [one for one in headers if one[0].lower() not in stale.split()]
    return url, headers, body


def _credentials(request: Request) -> Iterator[bytes]:
    """Yield the values of logins and of the user's own headers, and their parts."""
    site = request.meta.get(SITE)
    # An outlet may know its subscriber by a user agent that the sites file sets.
    has_own_agent = site and "user-agent" in map(str.lower, site.access.headers)
    ignored = (b"cookie",) if has_own_agent else (b"cookie", b"user-agent")
    for name, values in request.headers.items():
        if _PUBLIC_HEADER.fullmatch(name) or name.lower() in ignored:
            continue
        for value in values:
            scheme, _, token = value.partition(b" ")
            yield from (value,) if b" " in token else (value, token)
            with suppress(Base64Error):
                if scheme.lower() == b"basic":
                    yield (login := b64decode(token))
                    yield login.partition(b":")[2]


def _cookie_values(request: Request, response: Response) -> Iterator[bytes]:
    sent = b";".join(request.headers.getlist("Cookie")).split(b";")
    received = (one.split(b";")[0] for one in response.headers.getlist("Set-Cookie"))
    for pair in (*sent, *received):
        value = pair.partition(b"=")[2].strip(b' "')
        if not _WORD_OR_DATE.fullmatch(value):
            yield value


def _pattern(secrets: set[bytes]) -> re.Pattern[bytes] | None:
    spellings = {
        spelling
        for one in secrets
        for spelling in (one, unquote_to_bytes(one), quote_from_bytes(one, "").encode())
        if len(unquote_to_bytes(one)) >= _MIN_SECRET_BYTES
    }
    longest_first = map(re.escape, sorted(spellings, key=len, reverse=True))
    return re.compile(b"|".join(longest_first)) if spellings else None


def _masked(pattern: re.Pattern[bytes] | None, text: bytes) -> bytes:
    return pattern.sub(lambda found: b"x" * len(found[0]), text) if pattern else text
