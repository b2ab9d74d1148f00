"""How large a response may be, and which responses are not worth downloading."""

import re
from contextlib import suppress
from dataclasses import dataclass, fields
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.http import Headers
from scrapy.settings import BaseSettings

from newsclip.options import Options
from newsclip.safety.refusal import Refused

_FEED_URL = re.compile(r"(?i)sitemap|feed|rss|atom|\.(?:xml|rdf|json|txt|gz)(?:\?|$)")
_FEED_TYPE = re.compile(r"(?<!xhtml\+)xml|gzip")
_MEDIA_TYPE = re.compile(
    r"(?:audio|video|image|font|model)/|text/event-stream|multipart/x-mixed-replace"
    r"|application/(?:x-)?(?:pdf|zip|rar|7z|tar|ogg|mp4|epub|wasm|rtf|postscript"
    r"|shockwave|ms(?:word|download)|mpegurl"
    r"|vnd\.(?:ms-|openxml|oasis|android|apple|rar))"
)
_MEDIA_SIGNATURE = re.compile(
    rb"(?s)%PDF-|PK\x03\x04|\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF|OggS|ID3[\x02-\x04]"
    rb"|fLaC|\x1aE\xdf\xa3|\0...ftyp"
)
_GZIP_OR_UTF16 = (b"\x1f\x8b", b"\xff\xfe", b"\xfe\xff")
_SNIFFED_BYTES = 512


@dataclass(frozen=True)
class ByteLimit:
    size: int
    setting: str

    def refusal(self) -> Refused:
        message = f"the response is larger than {self.size:,} bytes ({self.setting})"
        return Refused("too_large", message)


@dataclass(frozen=True)
class Limits:
    """The setting `NEWSCLIP_<NAME>` fills the field of that name."""

    max_page_bytes: int = Options.max_page_bytes
    max_sitemap_bytes: int = 52_428_800  # the sitemap protocol's limit; feeds share it
    max_sitemap_entries: int = 100_000  # twice its limit, which some sites overstep

    @classmethod
    def from_settings(cls, settings: BaseSettings) -> "Limits":
        values = {}
        for field in fields(cls):
            name = f"NEWSCLIP_{field.name.upper()}"
            if (typed := settings.get(name)) not in (None, ""):
                values[field.name] = _whole(name, typed)
        return cls(**values)

    @property
    def bulky_bytes(self) -> int:
        """Only a feed or sitemap may be larger, and only one at a time."""
        return max(self.max_page_bytes, Options.max_page_bytes)

    def for_response(
        self, request: Request, headers: Headers, maxsize: int
    ) -> ByteLimit:
        """Return the limit for a page, or for what may be a feed or sitemap."""
        limit = ByteLimit(self.max_page_bytes, "NEWSCLIP_MAX_PAGE_BYTES")
        kind = _content_type(headers)
        if _FEED_TYPE.search(kind) or ("html" not in kind and _has_feed_url(request)):
            limit = ByteLimit(self.max_sitemap_bytes, "NEWSCLIP_MAX_SITEMAP_BYTES")
        if 0 < (maxsize := request.meta.get("download_maxsize", maxsize)) < limit.size:
            return ByteLimit(maxsize, "DOWNLOAD_MAXSIZE")
        return limit


def _whole(name: str, typed: str | float) -> int:
    with suppress(TypeError, ValueError):
        if (number := float(typed)).is_integer() and number >= 1:
            return int(number)
    raise ValueError(f"{name} must be a whole number of 1 or more, not {typed!r}")


def check_type(request: Request, headers: Headers) -> None:
    """Refuse media by its declared type, unless it may be a mislabelled feed."""
    kind = _content_type(headers)
    if _MEDIA_TYPE.match(kind) and not _has_feed_url(request):
        raise Refused("not_a_page", f"the response is {kind[:80]!r}")


def check_first_bytes(data: bytes, headers: Headers) -> None:
    """Refuse media by its first bytes, whatever type it was given."""
    if headers.get("Content-Encoding"):
        return
    is_text = re.search("text/|html|xml|json", _content_type(headers))
    is_binary = b"\0" in data[:_SNIFFED_BYTES] and not data.startswith(_GZIP_OR_UTF16)
    if _MEDIA_SIGNATURE.match(data) or (is_binary and not is_text):
        raise Refused("not_a_page", "the response is a binary file")


def _content_type(headers: Headers) -> str:
    header = (headers.get("Content-Type") or b"").decode("latin-1")
    return header.partition(";")[0].strip().lower()


def _has_feed_url(request: Request) -> bool:
    parts = urlsplit(request.url)
    return bool(_FEED_URL.search(f"{parts.path}?{parts.query}"))
