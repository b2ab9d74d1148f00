"""Sitemaps, sitemap indexes and feeds, recognised by their content whatever their name or type."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterable, Iterator

from w3lib.encoding import html_to_unicode

from newsclip.discovery import feedxml
from newsclip.discovery.listing import (
    Entry,
    Listing,
    ListingRefused,
    RawEntry,
    iso_date,
)
from newsclip.urls import absolute_url

__all__ = [
    "MAX_BYTES",
    "MAX_ENTRIES",
    "Entry",
    "Listing",
    "ListingRefused",
    "read_listing",
]

MAX_BYTES = 52_428_800  # the sitemap protocol's limit, after decompression
MAX_ENTRIES = 100_000  # twice the protocol's limit, which some sites overstep
# JSON is loaded whole, and each value may take 30 times the room it took in the file.
_JSON_SHARE_OF_BYTES = 0.1
# The sitemap protocol allows 2,048 characters, and percent-encoding can triple that.
_LONGEST_URL = 6_144
# Time goes on markup, not on bytes. This leaves room for 50,000 entries of 65 tags each.
_BYTES_PER_MARK = 16
_MAX_GZIP_MEMBERS = 100_000  # one an entry, if a site appends to its file
_HEAD_BYTES = 4_096

_URL_LINE = re.compile(rb"https?://[^\s<>]+", re.IGNORECASE)
_LINE = re.compile(rb"(?<![^\r\n])[ \t]*[^\s#][^\r\n]*")
# Most addresses need no resolving or escaping, which would take most of the time of a large sitemap.
_PLAIN_URL = re.compile(
    r"https?://(?:[a-z0-9-]{1,63}\.){1,8}[a-z]{2,24}/(?!.*/[./])(?![./])[\w./~-]*",
    re.ASCII,
)


def read_listing(
    body: bytes,
    url: str,
    *,
    content_type: str | None = None,
    max_bytes: int = MAX_BYTES,
    max_entries: int = MAX_ENTRIES,
) -> Listing | None:
    """Read a sitemap, sitemap index or feed; None for anything else.

    `content_type` serves for its charset only. Raises `ListingRefused` past a limit.
    """
    truncated = False
    if body.startswith(b"\x1f\x8b"):
        body, truncated = _gunzip(body, max_bytes)
    encoding, head = html_to_unicode(content_type, body[:_HEAD_BYTES])
    if re.match(r"\s*<(?:!doctype html|html)", head, re.IGNORECASE):
        return None
    if len(body) > max_bytes:
        raise ListingRefused(
            "listing_too_large", f"the file is larger than {max_bytes:,} bytes"
        )
    if encoding != "utf-8":
        body = html_to_unicode(content_type, body)[1].encode()
    body = body.removeprefix(b"\xef\xbb\xbf")

    if head.lstrip().startswith("{"):
        items = _json_items(body, int(max_bytes * _JSON_SHARE_OF_BYTES))
        return (
            None
            if items is None
            else _listing("feed", map(_json_entry, items), url, max_entries, False)
        )
    if root := feedxml.find_root(body):
        if max(map(body.count, b"<&=")) > max(max_bytes, MAX_BYTES) // _BYTES_PER_MARK:
            raise ListingRefused(
                "listing_too_large", "it has too many tags, attributes or references"
            )
        truncated = truncated or not feedxml.is_closed(body, root)
        return _listing(
            root.kind, feedxml.scan_entries(body, root), url, max_entries, truncated
        )
    if _is_text_sitemap(body):
        return _listing(
            "sitemap", map(RawEntry, _lines(body)), None, max_entries, truncated
        )
    return None


def _gunzip(body: bytes, max_bytes: int) -> tuple[bytes, bool]:
    """The content, and whether it breaks off. Bytes after the last member are a common, harmless fault."""
    if body.count(b"\x1f\x8b\x08") > _MAX_GZIP_MEMBERS:
        raise ListingRefused("listing_too_large", "the archive has too many parts")
    content = io.BytesIO()
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(body)) as archive:
            while chunk := archive.read1(65_536):
                if content.tell() + len(chunk) > max_bytes:
                    raise ListingRefused(
                        "listing_too_large",
                        f"it unpacks to more than {max_bytes:,} bytes",
                    )
                content.write(chunk)
    except (OSError, EOFError, zlib.error) as error:
        if not content.tell():
            raise ListingRefused(
                "listing_damaged", f"it cannot be unpacked: {error}"
            ) from None
        return content.getvalue(), not isinstance(error, gzip.BadGzipFile)
    return content.getvalue(), False


def _json_items(body: bytes, max_bytes: int) -> list[object] | None:
    if b'"items"' not in body:
        return None
    if len(body) > max_bytes:
        raise ListingRefused(
            "listing_too_large", f"the JSON feed is larger than {max_bytes:,} bytes"
        )
    try:
        feed = json.loads(body.decode(errors="replace"), strict=False)
    except (ValueError, RecursionError) as error:
        if b"jsonfeed.org" not in body:
            return None
        raise ListingRefused(
            "listing_damaged", f"the JSON feed cannot be read: {error}"
        ) from None
    items = feed.get("items") if isinstance(feed, dict) else None
    return items if isinstance(items, list) else None


def _json_entry(item: object) -> RawEntry:
    fields = (
        {k: v for k, v in item.items() if isinstance(v, str)}
        if isinstance(item, dict)
        else {}
    )
    permalink = (
        fields["id"]
        if fields.get("id", "").startswith(("http://", "https://"))
        else None
    )
    return RawEntry(
        fields.get("url") or permalink,
        fields.get("date_published"),
        fields.get("date_modified"),
    )


def _lines(body: bytes) -> Iterator[str]:
    return (match[0].decode(errors="replace").strip() for match in _LINE.finditer(body))


def _is_text_sitemap(body: bytes) -> bool:
    lines = [line.encode() for line in _lines(body[:_HEAD_BYTES])]
    return 2 * sum(bool(_URL_LINE.fullmatch(line)) for line in lines) >= max(
        len(lines), 1
    )


def _listing(
    kind: str,
    found: Iterable[RawEntry],
    base: str | None,
    max_entries: int,
    truncated: bool,
) -> Listing:
    pages: dict[str, Entry] = {}
    sitemaps: dict[str, Entry] = {}
    unusable = 0
    for count, raw in enumerate(found, 1):
        if count > max_entries:
            raise ListingRefused(
                "listing_too_many_entries", f"it has more than {max_entries:,} entries"
            )
        if url := _address(raw.link, base):
            entries = sitemaps if raw.is_sitemap or kind == "sitemap_index" else pages
            entries.setdefault(
                url, Entry(url, iso_date(raw.published), iso_date(raw.lastmod))
            )
        else:
            unusable += 1
    return Listing(tuple(pages.values()), tuple(sitemaps.values()), unusable, truncated)


def _address(link: str | None, base: str | None) -> str | None:
    if not link or len(link) > _LONGEST_URL:
        return None
    url = link if _PLAIN_URL.fullmatch(link) else absolute_url(link, base)
    return url if url and len(url) <= _LONGEST_URL else None
