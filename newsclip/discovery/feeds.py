"""Parse a feed or sitemap, recognised by its content whatever its name or type."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import parse_qsl

from w3lib.encoding import html_to_unicode

from newsclip.discovery import feedxml
from newsclip.discovery.entries import Entry, Feed, RawEntry, text_as_html
from newsclip.discovery.exceptions import FeedRefused
from newsclip.text.dates import iso_date
from newsclip.text.sniffing import sniff
from newsclip.urls import absolute_url, split_url

MAX_BYTES = 52_428_800  # the sitemap protocol's limit, after decompression
MAX_ENTRIES = 100_000  # twice the protocol's limit, which some sites overstep
_JSON_SHARE = 0.1  # JSON is loaded whole, and may then take 30 times its size
_MAX_URL_LENGTH = 3 * 2_048  # the protocol's limit, percent-encoded
_BYTES_PER_TAG = 16  # time goes on tags; this allows 50,000 entries of 65 each
_MAX_GZIP_MEMBERS = 100_000  # one an entry, if a site appends to its file
_HEAD_BYTES = 4_096

_URL_LINE = re.compile(r"https?://[^\s<>]+", re.IGNORECASE)
_WORDPRESS_FEED = re.compile(r"/feed(?:/(?:rss2?|atom|rdf))?/?$")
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
    if sniff(body) == "html":
        return None
    encoding, head = html_to_unicode(content_type, body[:_HEAD_BYTES])
    _check_size(len(body), max_bytes, "bytes")
    if encoding != "utf-8":
        body = html_to_unicode(content_type, body)[1].encode()
    body = body.removeprefix(b"\xef\xbb\xbf")

    if head.lstrip().startswith("{"):
        if (document := _json_feed(body, int(max_bytes * _JSON_SHARE))) is None:
            return None
        found = (_json_entry(item, url, with_content) for item in document["items"])
        next_url = _resolve(_text_fields(document).get("next_url"), url)
        return _collect(found, max_entries, truncated, next_url)
    if root := feedxml.find_root(body):
        max_tags = max(max_bytes, MAX_BYTES) // _BYTES_PER_TAG
        _check_size(max(map(body.count, b"<&=")), max_tags, "tags or attributes")
        truncated = truncated or not feedxml.is_closed(body, root)
        scanned = feedxml.scan_entries(body, root, url, with_content)
        next_url = feedxml.next_url(body, root, url)
        return _collect(scanned, max_entries, truncated, next_url)
    if _is_text_sitemap(body):
        return _collect(map(RawEntry, _lines(body)), max_entries, truncated)
    return None


def guess_next_url(url: str) -> str | None:
    """Return the likely next page of a feed that declares none: WordPress's `?paged=`.

    Past its last page WordPress answers 404. Other software with such an address
    ignores the parameter, and gives the same entries again.
    """
    parts = split_url(url)
    query = dict(parse_qsl(parts.query))
    page = query.get("paged", "1")
    is_wordpress = "feed" in query or _WORDPRESS_FEED.search(parts.path)
    if not is_wordpress or not re.fullmatch(r"[0-9]{1,9}", page):
        return None
    kept = [p for p in parts.query.split("&") if p and not p.startswith("paged=")]
    paged = f"paged={max(int(page), 1) + 1}"
    return parts._replace(query="&".join([*kept, paged])).geturl()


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


def _json_feed(body: bytes, max_bytes: int) -> dict[str, Any] | None:
    if b'"items"' not in body:
        return None
    _check_size(len(body), max_bytes, "bytes of JSON")
    try:
        document = json.loads(body.decode(errors="replace"), strict=False)
    except (ValueError, RecursionError) as error:
        if b"jsonfeed.org" not in body:
            return None
        raise FeedRefused("listing_damaged", f"bad JSON: {error}") from None
    return document if isinstance(document.get("items"), list) else None


def _text_fields(item: object) -> dict[str, str]:
    pairs = item.items() if isinstance(item, dict) else ()
    return {key: str(value) for key, value in pairs if type(value) in (str, int)}


def _json_entry(item: object, url: str, with_content: bool) -> RawEntry:
    fields = _text_fields(item)
    permalink = fields["id"] if _URL_LINE.match(fields.get("id", "")) else None
    link = fields.get("url") or permalink
    dates = fields.get("date_published"), fields.get("date_modified")
    entry = RawEntry(link, *dates, base=url, guid=fields.get("id"))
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


def _collect(
    found: Iterable[RawEntry],
    max_entries: int,
    truncated: bool,
    next_url: str | None = None,
) -> Feed:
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
            guid, source = raw.guid or None, _resolve(raw.source, raw.base)
            entry = Entry(url, published, lastmod, title, content, guid, source)
            (sitemaps if raw.is_sitemap else pages).setdefault(url, entry)
        else:
            unusable += 1
    return Feed(
        tuple(pages.values()), tuple(sitemaps.values()), unusable, truncated, next_url
    )


def _resolve(link: str | None, base: str | None) -> str | None:
    url = absolute_url(link, base) if len(link or "") <= _MAX_URL_LENGTH else None
    return url if len(url or "") <= _MAX_URL_LENGTH else None
