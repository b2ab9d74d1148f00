"""Parse a feed or sitemap, recognised by its content whatever its name or type."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterable, Iterator
from typing import Any

from w3lib.encoding import html_to_unicode

from newsclip.discovery import feedxml
from newsclip.discovery.entries import Entry, Feed, RawEntry, text_as_html
from newsclip.discovery.exceptions import FeedRefused
from newsclip.text.dates import iso_date
from newsclip.urls import absolute_url

MAX_BYTES = 52_428_800  # the sitemap protocol's limit, after decompression
MAX_ENTRIES = 100_000  # twice the protocol's limit, which some sites overstep
_JSON_SHARE = 0.1  # JSON is loaded whole, and may then take 30 times its size
_MAX_URL_LENGTH = 3 * 2_048  # the protocol's limit, percent-encoded
_BYTES_PER_TAG = 16  # time goes on tags; this allows 50,000 entries of 65 each
_MAX_GZIP_MEMBERS = 100_000  # one an entry, if a site appends to its file
_HEAD_BYTES = 4_096

_URL_LINE = re.compile(r"https?://[^\s<>]+", re.IGNORECASE)
_LINE = re.compile(rb"(?<![^\r\n])[ \t]*[^\s#][^\r\n]*")


def parse_feed(
    body: bytes,
    url: str,
    *,
    content_type: str | None = None,
    max_bytes: int = MAX_BYTES,
    max_entries: int = MAX_ENTRIES,
    with_content: bool = False,
) -> Feed | None:
    """Return None for anything else. Raise `FeedRefused` past a limit.

    Entries have their title and content only `with_content`.
    """
    truncated = False
    if body.startswith(b"\x1f\x8b"):
        body, truncated = _gunzip(body, max_bytes)
    encoding, head = html_to_unicode(content_type, body[:_HEAD_BYTES])
    if re.match(r"\s*<(?:!doctype html|html)", head, re.IGNORECASE):
        return None
    _check_size(len(body), max_bytes, "bytes")
    if encoding != "utf-8":
        body = html_to_unicode(content_type, body)[1].encode()
    body = body.removeprefix(b"\xef\xbb\xbf")

    if head.lstrip().startswith("{"):
        if (items := _json_items(body, int(max_bytes * _JSON_SHARE))) is None:
            return None
        found = (_json_entry(item, url, with_content) for item in items)
        return _collect(found, max_entries, truncated=False)
    if root := feedxml.find_root(body):
        max_tags = max(max_bytes, MAX_BYTES) // _BYTES_PER_TAG
        _check_size(max(map(body.count, b"<&=")), max_tags, "tags or attributes")
        truncated = truncated or not feedxml.is_closed(body, root)
        scanned = feedxml.scan_entries(body, root, url, with_content)
        return _collect(scanned, max_entries, truncated)
    if _is_text_sitemap(body):
        return _collect(map(RawEntry, _lines(body)), max_entries, truncated)
    return None


def feed_or_refusal(
    body: bytes, url: str, **options: Any
) -> Feed | tuple[str, str] | None:
    """`parse_feed` for a worker: a refusal comes back as its reason and message."""
    try:
        return parse_feed(body, url, **options)
    except FeedRefused as refusal:
        return refusal.reason, str(refusal)


def _check_size(size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise FeedRefused("listing_too_large", f"it has more than {limit:,} {unit}")


def _gunzip(body: bytes, max_bytes: int) -> tuple[bytes, bool]:
    """Return the content, and whether it breaks off."""
    _check_size(body.count(b"\x1f\x8b\x08"), _MAX_GZIP_MEMBERS, "gzip members")
    content = io.BytesIO()
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(body)) as archive:
            while chunk := archive.read1(65_536):
                _check_size(content.tell() + len(chunk), max_bytes, "bytes unpacked")
                content.write(chunk)
    except (OSError, EOFError, zlib.error) as error:
        if not content.tell():
            raise FeedRefused("listing_damaged", f"bad gzip: {error}") from None
        # Stray bytes after the last member are common, and harmless.
        return content.getvalue(), not isinstance(error, gzip.BadGzipFile)
    return content.getvalue(), False


def _json_items(body: bytes, max_bytes: int) -> list[object] | None:
    if b'"items"' not in body:
        return None
    _check_size(len(body), max_bytes, "bytes of JSON")
    try:
        items = json.loads(body.decode(errors="replace"), strict=False).get("items")
    except (ValueError, RecursionError) as error:
        if b"jsonfeed.org" not in body:
            return None
        raise FeedRefused("listing_damaged", f"bad JSON: {error}") from None
    return items if isinstance(items, list) else None


def _json_entry(item: object, url: str, with_content: bool) -> RawEntry:
    pairs = item.items() if isinstance(item, dict) else ()
    fields = {key: value for key, value in pairs if isinstance(value, str)}
    permalink = fields["id"] if _URL_LINE.match(fields.get("id", "")) else None
    link = fields.get("url") or permalink
    dates = fields.get("date_published"), fields.get("date_modified")
    entry = RawEntry(link, *dates, base=url)
    if not with_content:
        return entry
    content = fields.get("content_html") or text_as_html(fields.get("content_text", ""))
    return entry._replace(title=fields.get("title"), content=content)


def _lines(body: bytes) -> Iterator[str]:
    return (line[0].decode(errors="replace").strip() for line in _LINE.finditer(body))


def _is_text_sitemap(body: bytes) -> bool:
    """At least half of its first lines are URLs."""
    are_urls = [bool(_URL_LINE.fullmatch(line)) for line in _lines(body[:_HEAD_BYTES])]
    return any(are_urls) and 2 * sum(are_urls) >= len(are_urls)


def _collect(found: Iterable[RawEntry], max_entries: int, truncated: bool) -> Feed:
    pages: dict[str, Entry] = {}
    sitemaps: dict[str, Entry] = {}
    unusable = 0
    for count, raw in enumerate(found, 1):
        if count > max_entries:
            message = f"it has more than {max_entries:,} entries"
            raise FeedRefused("listing_too_many_entries", message)
        if url := _resolve(raw.link, raw.base):
            published = iso_date(raw.published) if raw.published else None
            lastmod = iso_date(raw.lastmod) if raw.lastmod else None
            title = " ".join((raw.title or "").split()) or None
            content = (raw.content or "").strip() or None
            entry = Entry(url, published, lastmod, title, content)
            (sitemaps if raw.is_sitemap else pages).setdefault(url, entry)
        else:
            unusable += 1
    return Feed(tuple(pages.values()), tuple(sitemaps.values()), unusable, truncated)


def _resolve(link: str | None, base: str | None) -> str | None:
    url = absolute_url(link, base) if len(link or "") <= _MAX_URL_LENGTH else None
    return url if len(url or "") <= _MAX_URL_LENGTH else None
