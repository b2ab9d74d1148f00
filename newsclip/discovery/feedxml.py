"""The entries of RSS, Atom and sitemap files."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from w3lib.html import remove_tags

from newsclip.discovery.entries import RawEntry, text_as_html
from newsclip.discovery.xmltags import (
    VALUE_BYTES,
    Tag,
    attributes_of,
    base_of,
    is_empty,
    leading_text,
    name_of,
    scanner,
    unescape,
)
from newsclip.urls import absolute_url

_PROLOGUE_BYTES = 65_536  # room for a licence, a DOCTYPE or a server's warnings

_FEED_ROOTS = ("rss", "rdf", "feed")
# The tags of an entry, by the tag of the root.
_ENTRY_TAGS = {
    **dict.fromkeys(_FEED_ROOTS, ("item", "entry")),
    **dict.fromkeys(("urlset", "sitemapindex"), ("url", "sitemap")),
}
_HTML_TAGS = ("!doctype html", *"html head body meta title script div p".split())
# The tags that may give each field, the most trusted first.
_LINK_TAGS = ("origlink", "loc", "link", "guid", "id")
_PUBLISHED_TAGS = ("publication_date", "pubdate", "published", "issued", "date")
_LASTMOD_TAGS = ("lastmod", "updated", "modified")
_FIELD_TAGS = (*_LINK_TAGS, *_PUBLISHED_TAGS, *_LASTMOD_TAGS)
# These hold the links and dates of something other than the entry.
_FOREIGN_TAGS = ("source", "content", "encoded", "description", "image", "video")


_ROOT = scanner(*_ENTRY_TAGS, *_HTML_TAGS)
_FEED_LINK = scanner("channel", "item", "entry", "link")
_TAG = scanner(
    *"channel item entry url sitemap title".split(), *_FIELD_TAGS, *_FOREIGN_TAGS
)


class Root(NamedTuple):
    name: str
    tag: Tag


def find_root(markup: bytes) -> Root | None:
    """Return the root of a feed or sitemap, unless an HTML tag comes first."""
    for tag in _ROOT.finditer(markup, 0, _PROLOGUE_BYTES):
        if (name := name_of(tag)) and not tag["closes"]:
            return Root(name, tag) if name in _ENTRY_TAGS else None
    return None


def is_closed(markup: bytes, root: Root) -> bool:
    tail = _ROOT.finditer(markup, max(0, len(markup) - _PROLOGUE_BYTES))
    return any(
        name_of(tag) == root.name and (tag["closes"] or is_empty(tag)) for tag in tail
    )


def scan_entries(
    markup: bytes, root: Root, url: str, with_content: bool
) -> Iterator[RawEntry]:
    """An entry also ends where the next begins, so a damaged one costs no other."""
    base = root_base = base_of(url, root.tag)
    own_prefixes = (None, root.tag["prefix"])
    entry: _OpenEntry | None = None
    for tag in _TAG.finditer(markup, root.tag.end()):
        name, is_own = name_of(tag), tag["prefix"] in own_prefixes
        if is_own and name in _ENTRY_TAGS[root.name]:
            if entry:
                yield entry.close(tag.start(), with_content)
            is_sitemap = name == "sitemap" or root.name == "sitemapindex"
            entry = (
                None if tag["closes"] else _OpenEntry(base_of(base, tag), is_sitemap)
            )
        elif entry and name:
            entry.add(name, tag, is_own)
        elif name == "channel":
            base = base_of(root_base, tag)
    if entry and entry.values:
        yield entry.close(len(markup), with_content)


def next_url(markup: bytes, root: Root, url: str) -> str | None:
    """Return the target of the feed's own `<link rel="next">` (RFC 5005, 3)."""
    if root.name not in _FEED_ROOTS:
        return None
    base, in_entry = base_of(url, root.tag), False
    for tag in _FEED_LINK.finditer(markup, root.tag.end()):
        name = name_of(tag)
        if name in ("item", "entry"):
            in_entry = not (tag["closes"] or is_empty(tag))
        elif name == "channel":
            base = base_of(base, tag)
        elif name == "link" and not in_entry:
            attributes = attributes_of(tag)
            if attributes.get("rel", "").lower() == "next":
                return absolute_url(attributes.get("href"), base_of(base, tag))
    return None


class _OpenEntry:
    """An entry whose tags are still being read. The first of each name counts."""

    def __init__(self, base: str, is_sitemap: bool) -> None:
        self.values: dict[str, str] = {}
        self._tags: dict[str, Tag] = {}
        self._base = base
        self._is_sitemap = is_sitemap
        self._foreign_tag: str | None = None
        self._guid: str | None = None
        self._source: str | None = None

    def add(self, name: str, tag: Tag, is_own: bool) -> None:
        if name == "source" and is_own and not self._foreign_tag:
            self._source = self._source or attributes_of(tag).get("url")
        if self._foreign_tag:
            if tag["closes"] and name == self._foreign_tag:
                self._foreign_tag = None
            elif (self._foreign_tag, name) == ("source", "link") and not tag["closes"]:
                self._source = self._source or attributes_of(tag).get("href")
        elif tag["closes"]:
            return
        elif name in _FIELD_TAGS:
            if is_own and name in ("guid", "id"):
                self._guid = self._guid or unescape(leading_text(tag))
            is_wanted = name not in self.values and (is_own or name != "loc")
            if is_wanted and (value := _value(name, tag)):
                self.values[name], self._tags[name] = value, tag
        elif not is_empty(tag):
            if name in _FOREIGN_TAGS:
                self._foreign_tag = name
            if is_own or tag["prefix"] in (b"content", b"news"):
                self._tags.setdefault(name, tag)

    def close(self, end: int, with_content: bool) -> RawEntry:
        link, published, lastmod = (
            next(filter(self.values.__contains__, names), "")
            for names in (_LINK_TAGS, _PUBLISHED_TAGS, _LASTMOD_TAGS)
        )
        entry = RawEntry(
            link=self.values.get(link),
            published=self.values.get(published),
            lastmod=self.values.get(lastmod),
            base=base_of(self._base, self._tags[link]) if link else None,
            is_sitemap=self._is_sitemap,
            guid=self._guid,
            source=self._source,
        )
        if not with_content:
            return entry
        title, encoded, content = map(self._tags.get, ("title", "encoded", "content"))
        return entry._replace(
            title=title and _title(title, end),
            content=(encoded and _content(encoded, end))
            or (content and _content(content, end)),
        )


def _value(name: str, tag: Tag) -> str | None:
    attributes = attributes_of(tag) if tag["attributes"] else {}
    if name == "link" and "href" in attributes:
        is_html = "html" in attributes.get("type", "html").lower()
        is_story = is_html and attributes.get("rel", "alternate") == "alternate"
        return attributes["href"] if is_story else None
    markup = leading_text(tag)
    text = unescape(markup)
    if b"<![" in markup:  # publishers escape URLs even in CDATA
        text = unescape(text.encode())
    if name in ("guid", "id"):
        is_permalink = attributes.get("ispermalink", "true").lower() == "true"
        is_url = text.startswith(("http://", "https://", "/"))
        return text if is_permalink and is_url else None
    return text


def _title(tag: Tag, end: int) -> str:
    markup = _inner_markup(tag, min(end, tag.end() + VALUE_BYTES))
    kind = attributes_of(tag).get("type", "")
    text = markup.decode(errors="replace") if "xhtml" in kind else unescape(markup)
    return html.unescape(remove_tags(text) if "html" in kind else text)


def _content(tag: Tag, end: int) -> str | None:
    """Return RSS's `content:encoded` or Atom's `content` (RFC 4287, 4.1.3) as HTML."""
    markup = _inner_markup(tag, end)
    kind = attributes_of(tag).get(
        "type", "html" if name_of(tag) == "encoded" else "text"
    )
    if "xhtml" in kind or re.match(rb"\s*<\w", markup):
        return markup.decode(errors="replace")
    if "html" in kind:
        return unescape(markup)
    return text_as_html(unescape(markup)) if kind.startswith("text") else None


def _inner_markup(tag: Tag, end: int) -> bytes:
    """Return what an element holds, or nothing if it is not closed before `end`."""
    for later in _TAG.finditer(tag.string, tag.end(), end):
        if later["closes"] and later.group("prefix", "name") == tag.group(
            "prefix", "name"
        ):
            return tag.string[tag.end() : later.start()]
    return b""
