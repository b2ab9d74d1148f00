"""Scan RSS, Atom and sitemap files for the few tags that matter.

No XML parser sees them, so broken markup costs no entry, and no entity is expanded.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urljoin

from w3lib.html import replace_entities

from newsclip.discovery.entries import RawEntry

_PROLOGUE_BYTES = 65_536  # room for a licence, a DOCTYPE or a server's warnings
_VALUE_BYTES = 8_192  # no URL or date is longer, even with its indentation

# The tags of an entry, by the tag of the root.
_ENTRY_TAGS = {
    **dict.fromkeys(("rss", "rdf", "feed"), ("item", "entry")),
    **dict.fromkeys(("urlset", "sitemapindex"), ("url", "sitemap")),
}
_HTML_TAGS = ("!doctype html", *"html head body meta title script div p".split())
# The tags that may give each field, the most trusted first.
_LINK_TAGS = ("origlink", "loc", "link", "guid", "id")
_PUBLISHED_TAGS = ("publication_date", "pubdate", "published", "issued", "date")
_LASTMOD_TAGS = ("lastmod", "updated", "modified")
_FIELD_TAGS = (*_LINK_TAGS, *_PUBLISHED_TAGS, *_LASTMOD_TAGS)
# These hold the links and dates of something other than the entry.
_FOREIGN_TAGS = ("source", "content", "description", "image", "video")


def _scanner(*names: str) -> re.Pattern[bytes]:
    """Match the named tags, and comments and CDATA to step over the tags in them."""
    return re.compile(
        rb"<(?:!--.*?(?:-->|\Z)|!\[CDATA\[.*?(?:\]\]>|\Z)"
        rb"|(?P<closes>/?)(?:(?P<prefix>[\w.-]{1,32}):)?(?P<name>%b)"
        rb"(?P<attributes>(?:[\s/][^<>]*)?)>)" % "|".join(names).encode(),
        re.DOTALL | re.IGNORECASE,
    )


_ROOT = _scanner(*_ENTRY_TAGS, *_HTML_TAGS)
_TAG = _scanner("item", "entry", "url", "sitemap", *_FIELD_TAGS, *_FOREIGN_TAGS)
_VALUE = re.compile(rb"(?s)(?:\s*<!--[^>]*>)?(?:\s*<!\[CDATA\[(.*?)\]\]>|([^<]*)<)")
_ATTRIBUTE = re.compile(rb"""\s([\w:]{1,32})\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))""")
# Only XML's own entities: in a URL, "&copy=1" is a parameter.
_REFERENCE = re.compile(r"&(?:amp|lt|gt|quot|apos|#[0-9]{1,7}|#x[0-9a-fA-F]{1,6});")


class Root(NamedTuple):
    name: str
    prefix: bytes | None
    base: str
    end: int


def find_root(markup: bytes) -> Root | None:
    """Return the root of a feed or sitemap, unless an HTML tag comes first."""
    for tag in _ROOT.finditer(markup, 0, _PROLOGUE_BYTES):
        if (name := _name(tag)) and not tag["closes"]:
            root = Root(name, tag["prefix"], _base("", tag), tag.end())
            return root if name in _ENTRY_TAGS else None
    return None


def is_closed(markup: bytes, root: Root) -> bool:
    tail = _ROOT.finditer(markup, max(0, len(markup) - _PROLOGUE_BYTES))
    return any(
        _name(tag) == root.name and (tag["closes"] or _is_empty(tag)) for tag in tail
    )


def scan_entries(markup: bytes, root: Root) -> Iterator[RawEntry]:
    """An entry also ends where the next begins, so a damaged one costs no other."""
    fields: dict[str, str] | None = None
    foreign_tag = base = ""
    is_sitemap = False
    for tag in _TAG.finditer(markup, root.end):
        name, closes = _name(tag), tag["closes"]
        is_own = tag["prefix"] in (None, root.prefix)
        if is_own and name in _ENTRY_TAGS[root.name]:
            if fields is not None:
                yield _entry(fields, base, is_sitemap)
            fields, foreign_tag = None if closes else {}, ""
            base = _base(root.base, tag) if tag["attributes"] else root.base
            is_sitemap = name == "sitemap" or root.name == "sitemapindex"
        elif foreign_tag:
            foreign_tag = "" if closes and name == foreign_tag else foreign_tag
        elif fields is None or closes or not name or name in fields:
            continue
        elif name in _FOREIGN_TAGS:
            foreign_tag = "" if _is_empty(tag) else name
        elif (is_own or name != "loc") and (value := _value(name, tag)):
            fields[name] = value
    if fields:
        yield _entry(fields, base, is_sitemap)


def _entry(fields: dict[str, str], base: str, is_sitemap: bool) -> RawEntry:
    link, published, lastmod = (
        next(filter(None, map(fields.get, tags)), None)
        for tags in (_LINK_TAGS, _PUBLISHED_TAGS, _LASTMOD_TAGS)
    )
    return RawEntry(link and _join(base, link), published, lastmod, is_sitemap)


def _value(name: str, tag: re.Match[bytes]) -> str | None:
    attributes = _attributes(tag) if tag["attributes"] else {}
    if name == "link" and "href" in attributes:
        is_html = "html" in attributes.get("type", "html").lower()
        is_story = is_html and attributes.get("rel", "alternate") == "alternate"
        return attributes["href"] if is_story else None
    value = _VALUE.match(tag.string, tag.end(), tag.end() + _VALUE_BYTES)
    if _is_empty(tag) or not value:
        return None
    text = _text(value[1] or value[2] or b"")
    if name in ("guid", "id"):
        is_permalink = attributes.get("ispermalink", "true").lower() == "true"
        is_url = text.startswith(("http://", "https://", "/"))
        return text if is_permalink and is_url else None
    return text


def _name(tag: re.Match[bytes]) -> str:
    return (tag["name"] or b"").decode().lower()


def _is_empty(tag: re.Match[bytes]) -> bool:
    return tag["attributes"].endswith(b"/")


def _attributes(tag: re.Match[bytes]) -> dict[str, str]:
    found = _ATTRIBUTE.findall(tag["attributes"], 0, _VALUE_BYTES)
    return {name.decode().lower(): _text(b"".join(value)) for name, *value in found}


def _text(markup: bytes) -> str:
    text = markup.decode(errors="replace")
    return _REFERENCE.sub(lambda match: replace_entities(match[0]), text).strip()


def _base(outer: str, tag: re.Match[bytes]) -> str:
    return _join(outer, _attributes(tag).get("xml:base", ""))


def _join(base: str, link: str) -> str:
    with suppress(ValueError):
        return urljoin(base, link)
    return link
