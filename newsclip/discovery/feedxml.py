"""Scan RSS, Atom and sitemap files for the few tags that matter.

No XML parser sees them, so broken markup costs no entry, and no entity is expanded.
"""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from w3lib.html import remove_tags, replace_entities

from newsclip.discovery.entries import RawEntry, text_as_html
from newsclip.urls import absolute_url

Tag = re.Match[bytes]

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
_FOREIGN_TAGS = ("source", "content", "encoded", "description", "image", "video")


def _scanner(*names: str) -> re.Pattern[bytes]:
    """Match the named tags, and comments and CDATA to step over the tags in them."""
    # A quoted value may hold ">". Where the quotes do not pair, the first ">" counts.
    attributes = r"""[^<>"']*(?:(?:"[^<"]*"|'[^<']*')[^<>"']*){0,64}|[^<>]*"""
    pattern = (
        r"<(?:!--.*?(?:-->|\Z)|!\[CDATA\[.*?(?:\]\]>|\Z)"
        r"|(?P<closes>/?)(?:(?P<prefix>[\w.-]{1,32}):)?"
        rf"(?P<name>{'|'.join(names)})(?=[\s/>])(?P<attributes>{attributes})>)"
    )
    return re.compile(pattern.encode(), re.DOTALL | re.IGNORECASE)


_ROOT = _scanner(*_ENTRY_TAGS, *_HTML_TAGS)
_TAG = _scanner(
    *"channel item entry url sitemap title".split(), *_FIELD_TAGS, *_FOREIGN_TAGS
)
_ATTRIBUTE = re.compile(rb"""\s([\w:]{1,32})\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))""")
# Text, CDATA and comments in any order, up to the next tag.
_VALUE = re.compile(
    rb"(?s)[^<]*(?:<!(?:\[CDATA\[(?:(?!\]\]>).)*\]\]|--[^>]*)>[^<]*)*(?=<[^!])"
)
# In a URL, "&copy=1" is a parameter, so only XML's own entities are replaced.
_ESCAPE = re.compile(
    r"(?s)<!\[CDATA\[(?P<cdata>.*?)(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)"
    r"|(?P<entity>&(?:amp|lt|gt|quot|apos|#[0-9]{1,7}|#x[0-9a-fA-F]{1,6});)"
)


class Root(NamedTuple):
    name: str
    tag: Tag


def find_root(markup: bytes) -> Root | None:
    """Return the root of a feed or sitemap, unless an HTML tag comes first."""
    for tag in _ROOT.finditer(markup, 0, _PROLOGUE_BYTES):
        if (name := _name(tag)) and not tag["closes"]:
            return Root(name, tag) if name in _ENTRY_TAGS else None
    return None


def is_closed(markup: bytes, root: Root) -> bool:
    tail = _ROOT.finditer(markup, max(0, len(markup) - _PROLOGUE_BYTES))
    return any(
        _name(tag) == root.name and (tag["closes"] or _is_empty(tag)) for tag in tail
    )


def scan_entries(
    markup: bytes, root: Root, url: str, with_content: bool
) -> Iterator[RawEntry]:
    """An entry also ends where the next begins, so a damaged one costs no other."""
    base = root_base = _base(url, root.tag)
    own_prefixes = (None, root.tag["prefix"])
    entry: _OpenEntry | None = None
    for tag in _TAG.finditer(markup, root.tag.end()):
        name, is_own = _name(tag), tag["prefix"] in own_prefixes
        if is_own and name in _ENTRY_TAGS[root.name]:
            if entry:
                yield entry.close(tag.start(), with_content)
            is_sitemap = name == "sitemap" or root.name == "sitemapindex"
            entry = None if tag["closes"] else _OpenEntry(_base(base, tag), is_sitemap)
        elif entry and name:
            entry.add(name, tag, is_own)
        elif name == "channel":
            base = _base(root_base, tag)
    if entry and entry.values:
        yield entry.close(len(markup), with_content)


class _OpenEntry:
    """An entry whose tags are still being read. The first of each name counts."""

    def __init__(self, base: str, is_sitemap: bool) -> None:
        self.values: dict[str, str] = {}
        self._tags: dict[str, Tag] = {}
        self._base = base
        self._is_sitemap = is_sitemap
        self._foreign_tag: str | None = None

    def add(self, name: str, tag: Tag, is_own: bool) -> None:
        if self._foreign_tag:
            if tag["closes"] and name == self._foreign_tag:
                self._foreign_tag = None
        elif tag["closes"]:
            return
        elif name in _FIELD_TAGS:
            is_wanted = name not in self.values and (is_own or name != "loc")
            if is_wanted and (value := _value(name, tag)):
                self.values[name], self._tags[name] = value, tag
        elif not _is_empty(tag):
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
            base=_base(self._base, self._tags[link]) if link else None,
            is_sitemap=self._is_sitemap,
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
    attributes = _attributes(tag)
    if name == "link" and "href" in attributes:
        is_html = "html" in attributes.get("type", "html").lower()
        is_story = is_html and attributes.get("rel", "alternate") == "alternate"
        return attributes["href"] if is_story else None
    value = _VALUE.match(tag.string, tag.end(), tag.end() + _VALUE_BYTES)
    if _is_empty(tag) or not value:
        return None
    text = _text(value[0])
    if b"<![" in value[0]:  # publishers escape URLs even in CDATA
        text = _text(text.encode())
    if name in ("guid", "id"):
        is_permalink = attributes.get("ispermalink", "true").lower() == "true"
        is_url = text.startswith(("http://", "https://", "/"))
        return text if is_permalink and is_url else None
    return text


def _title(tag: Tag, end: int) -> str:
    markup = _inner_markup(tag, min(end, tag.end() + _VALUE_BYTES))
    kind = _attributes(tag).get("type", "")
    text = markup.decode(errors="replace") if "xhtml" in kind else _text(markup)
    return html.unescape(remove_tags(text) if "html" in kind else text)


def _content(tag: Tag, end: int) -> str | None:
    """Return RSS's `content:encoded` or Atom's `content` (RFC 4287, 4.1.3) as HTML."""
    markup = _inner_markup(tag, end)
    kind = _attributes(tag).get("type", "html" if _name(tag) == "encoded" else "text")
    if "xhtml" in kind or re.match(rb"\s*<\w", markup):
        return markup.decode(errors="replace")
    if "html" in kind:
        return _text(markup)
    return text_as_html(_text(markup)) if kind.startswith("text") else None


def _inner_markup(tag: Tag, end: int) -> bytes:
    """Return what an element holds, or nothing if it is not closed before `end`."""
    for later in _TAG.finditer(tag.string, tag.end(), end):
        if later["closes"] and later.group("prefix", "name") == tag.group(
            "prefix", "name"
        ):
            return tag.string[tag.end() : later.start()]
    return b""


def _name(tag: Tag) -> str:
    return (tag["name"] or b"").decode().lower()


def _is_empty(tag: Tag) -> bool:
    return tag["attributes"].endswith(b"/")


def _attributes(tag: Tag) -> dict[str, str]:
    if not tag["attributes"]:
        return {}
    found = _ATTRIBUTE.findall(tag["attributes"], 0, _VALUE_BYTES)
    return {name.decode().lower(): _text(b"".join(value)) for name, *value in found}


def _text(markup: bytes) -> str:
    return _ESCAPE.sub(_unescape, markup.decode(errors="replace")).strip()


def _unescape(match: re.Match[str]) -> str:
    return replace_entities(match[0]) if match["entity"] else match["cdata"] or ""


def _base(outer: str, tag: Tag) -> str:
    """Return the base URL inside a tag, which `xml:base` may change."""
    return absolute_url(_attributes(tag).get("xml:base"), outer) or outer
