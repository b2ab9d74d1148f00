"""Entries of RSS, Atom and sitemap files.

The files are scanned for the few tags that matter, and no XML parser sees them. A recovering parser
drops stray ampersands from addresses and every entry after an unmatched end tag, and builds a tree
many times the file's size. A scan knows no entities but XML's own five, so it can expand or fetch none.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urljoin

from w3lib.html import replace_entities

from newsclip.discovery.listing import RawEntry

# Room for a licence comment, a DOCTYPE or a server's warnings before the root.
_PROLOGUE_BYTES = 65_536
# No address or date is longer, even with its indentation.
_VALUE_BYTES = 8_192

_KINDS = {
    "rss": "feed",
    "rdf": "feed",
    "feed": "feed",
    "urlset": "sitemap",
    "sitemapindex": "sitemap_index",
}
_PAGE_TAGS = (
    "!doctype html",
    "html",
    "head",
    "body",
    "meta",
    "title",
    "script",
    "div",
    "p",
)
_ENTRY_TAGS = {
    "feed": ("item", "entry"),
    "sitemap": ("url", "sitemap"),
    "sitemap_index": ("url", "sitemap"),
}
# The tags that may give each field, the most trusted first.
_LINK_TAGS = ("origlink", "loc", "link", "guid", "id")
_PUBLISHED_TAGS = ("publication_date", "pubdate", "published", "issued", "date")
_LASTMOD_TAGS = ("lastmod", "updated", "modified")
# These hold the links and dates of something other than the entry.
_FOREIGN_TAGS = ("source", "content", "description", "image", "video")


def _scanner(*names: str) -> re.Pattern[bytes]:
    """Matches the named tags. It also matches comments and CDATA, to step over the tags in them."""
    return re.compile(
        rb"<(?:!--.*?(?:-->|\Z)|!\[CDATA\[.*?(?:\]\]>|\Z)"
        rb"|(/?)(?:([\w.-]{1,32}):)?(%b)((?:[\s/][^<>]*)?)>)"
        % "|".join(names).encode(),
        re.DOTALL | re.IGNORECASE,
    )


_ROOT = _scanner(*_KINDS, *_PAGE_TAGS)
_TAG = _scanner(
    *_KINDS,
    "item",
    "entry",
    "url",
    "sitemap",
    *_LINK_TAGS,
    *_PUBLISHED_TAGS,
    *_LASTMOD_TAGS,
    *_FOREIGN_TAGS,
)
_VALUE = re.compile(
    rb"(?:\s*<!--[^>]*>)?(?:\s*<!\[CDATA\[(.*?)\]\]>|([^<]*)<)", re.DOTALL
)
_ATTRIBUTE = re.compile(
    rb"""\s([\w:]{1,32})\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))"""
)
# In an address, "&copy=1" is a parameter and not an entity.
_REFERENCE = re.compile(r"&(?:amp|lt|gt|quot|apos|#[0-9]{1,7}|#x[0-9a-fA-F]{1,6});")


class Root(NamedTuple):
    kind: str
    name: str
    prefix: bytes | None
    base: str
    end: int


def find_root(markup: bytes) -> Root | None:
    """The root of a feed or sitemap, unless a tag of a web page comes first."""
    for tag in _ROOT.finditer(markup, 0, _PROLOGUE_BYTES):
        if tag[3] and not tag[1]:
            name = tag[3].decode().lower()
            if name not in _KINDS:
                return None
            return Root(
                _KINDS[name],
                name,
                tag[2],
                _attributes(tag[4]).get("xml:base", ""),
                tag.end(),
            )
    return None


def is_closed(markup: bytes, root: Root) -> bool:
    tail = _ROOT.finditer(markup, max(0, len(markup) - _PROLOGUE_BYTES))
    return any(
        tag[3]
        and tag[3].decode().lower() == root.name
        and (tag[1] or tag[4].endswith(b"/"))
        for tag in tail
    )


def scan_entries(markup: bytes, root: Root) -> Iterator[RawEntry]:
    """An entry ends at its end tag or where the next begins, so one damaged entry costs no other."""
    fields: dict[str, str] | None = None
    entry_tag = foreign_tag = base = ""
    for tag in _TAG.finditer(markup, root.end):
        closes, prefix, spelled, attributes = tag.groups()
        if spelled is None:
            continue
        name = spelled.decode().lower()
        if name in _ENTRY_TAGS[root.kind] and prefix in (None, root.prefix):
            if fields is not None:
                yield _entry(fields, entry_tag, base)
            fields, entry_tag, foreign_tag = None if closes else {}, name, ""
            base = (
                _join(root.base, _attributes(attributes).get("xml:base", ""))
                if attributes
                else root.base
            )
        elif fields is None:
            continue
        elif foreign_tag:
            foreign_tag = "" if closes and name == foreign_tag else foreign_tag
        elif closes or name in fields:
            continue
        elif name in _FOREIGN_TAGS:
            foreign_tag = "" if attributes.endswith(b"/") else name
        elif (name != "loc" or prefix in (None, root.prefix)) and (
            value := _value(name, tag)
        ):
            fields[name] = value
    if fields:
        yield _entry(fields, entry_tag, base)


def _entry(fields: dict[str, str], entry_tag: str, base: str) -> RawEntry:
    link = next(filter(None, map(fields.get, _LINK_TAGS)), None)
    return RawEntry(
        link=_join(base, link) if base and link else link,
        published=next(filter(None, map(fields.get, _PUBLISHED_TAGS)), None),
        lastmod=next(filter(None, map(fields.get, _LASTMOD_TAGS)), None),
        is_sitemap=entry_tag == "sitemap",
    )


def _value(name: str, tag: re.Match[bytes]) -> str | None:
    attributes = _attributes(tag[4]) if tag[4] else {}
    if name == "link" and "href" in attributes:
        is_page = "html" in attributes.get("type", "html").lower()
        return (
            attributes["href"]
            if is_page and attributes.get("rel", "alternate") == "alternate"
            else None
        )
    if tag[4].endswith(b"/") or not (
        match := _VALUE.match(tag.string, tag.end(), tag.end() + _VALUE_BYTES)
    ):
        return None
    text = _text(match[1] or match[2] or b"")
    if name in ("guid", "id"):
        is_permalink = attributes.get("ispermalink", "true").lower() == "true"
        return (
            text
            if is_permalink and text.startswith(("http://", "https://", "/"))
            else None
        )
    return text


def _attributes(markup: bytes) -> dict[str, str]:
    found = _ATTRIBUTE.findall(markup, 0, _VALUE_BYTES)
    return {name.decode().lower(): _text(b"".join(value)) for name, *value in found}


def _text(markup: bytes) -> str:
    text = markup.decode(errors="replace")
    return (
        _REFERENCE.sub(lambda match: replace_entities(match[0]), text)
        if "&" in text
        else text
    ).strip()


def _join(base: str, link: str) -> str:
    with suppress(ValueError):
        return urljoin(base, link)
    return link
