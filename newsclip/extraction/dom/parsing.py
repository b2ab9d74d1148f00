"""From markup to a page, within the limits."""

import re

from lxml import etree

from newsclip.extraction.decoding import decode
from newsclip.extraction.dom.browser import display
from newsclip.extraction.dom.browser.noscript import close_frames, has_unclosed_frame
from newsclip.extraction.dom.browser.streaming import is_streamed, mark_boundaries
from newsclip.extraction.dom.model import Element, Node, matching_elements
from newsclip.extraction.dom.page import Page
from newsclip.extraction.dom.scrambled import find_scrambled
from newsclip.extraction.dom.walk import Walk
from newsclip.options import Options
from newsclip.text.sniffing import SNIFFED_BYTES, sniff
from newsclip.urls import absolute_url

SMALL_PAGE = 20_000  # bytes; such a page may hold nothing but a menu
MAX_URL_LENGTH = 4096
MAX_BINARY_SHARE = 0.02  # random or compressed data has 5 to 10 in 100, and text none

_URL = re.compile(
    r"\s*(?:https?://|www\.|[a-z\d.-]+\.[a-z]+/)[^\s<>]*\s*", re.IGNORECASE
)
_CLOSING = re.compile(rb"</(?:body|html)", re.IGNORECASE)
# The MIME Sniffing standard's binary bytes, less the zero that UTF-16 is full of.
_BINARY_BYTES = bytes(sorted({*range(1, 32)} - {*b"\t\n\f\r\x1b"}))
_BINARY_BYTE = re.compile(b"[%s]" % _BINARY_BYTES)
# With no tag in it: JSON, or ASCII with no space, such as Base64 or a file's name.
_BARE_DATA = re.compile(rb'\s*(?:\[\s*)?\{\s*"[^<]*|[!-;=-~\r\n]*')


class LimitExceeded(ValueError):
    """The page is past the limit in `Options` that the message names."""


def parse(
    html: str | bytes,
    url: str | None,
    options: Options,
    *,
    skip_menus: bool = False,
    content_type: str | None = None,
) -> Page:
    markup = html.encode(errors="replace") if isinstance(html, str) else html
    if len(markup) > options.max_page_bytes:
        raise LimitExceeded("max_page_bytes")
    if not isinstance(html, str):
        markup = decode(html, content_type).encode()
    markup = b"" if is_url(html) else _without_data(markup)
    root, truncated = _build_tree(markup, options.max_elements)
    if has_unclosed_frame(root) or is_streamed(root):
        markup = close_frames(mark_boundaries(markup))
        root, truncated = _build_tree(markup, options.max_elements)
    truncated |= _breaks_off(markup)
    has_menus = len(markup) > SMALL_PAGE
    shown = display(root, url, options.max_elements, skip_menus=has_menus)

    walk, overrides = shown.walk, options.overrides_for(url)
    dropped = matching_elements(root, overrides.drop) if overrides.drop else set()
    kept = matching_elements(root, overrides.keep) if overrides.keep else set()
    # A user's selector may point into a menu.
    needs_menus = not skip_menus or overrides.body or overrides.next_link
    if dropped or kept or (has_menus and needs_menus):
        walk = Walk(root, walk.visibility, has_menus and not needs_menus, dropped, kept)
    title = root.findtext("head/title") or ""
    scrambled = find_scrambled(title, walk.blocks, walk.visibility.styles)
    for block in scrambled:
        block.text = ""
        walk.runs[block.start : block.end] = [""] * (block.end - block.start)
    parts = walk.nodes, walk.runs, walk.run_nodes, walk.blocks, walk.links, walk.media
    base_url = _base_url(walk.nodes, url)
    return Page(
        url, base_url, root, *parts, truncated, shown.footnotes, bool(scrambled)
    )


def is_url(html: str | bytes) -> bool:
    """Return whether a caller gave a page's address in place of the page."""
    if len(html) > MAX_URL_LENGTH:
        return False
    return bool(_URL.fullmatch(html if isinstance(html, str) else decode(html)))


def _without_data(markup: bytes) -> bytes:
    """Return nothing of a data file, and of a page that turns binary its start."""
    is_data = markup.startswith(b"%PDF-") or _BARE_DATA.fullmatch(markup)
    if is_data or _is_binary(markup[:SNIFFED_BYTES]):
        return b""
    middle = len(markup) // 2
    if _is_binary(markup[middle : middle + SNIFFED_BYTES]):
        return _BINARY_BYTE.split(markup, maxsplit=1)[0].rpartition(b"</")[0]
    return markup


def _is_binary(sample: bytes) -> bool:
    count = len(sample) - len(sample.translate(None, _BINARY_BYTES))
    return count > MAX_BINARY_SHARE * len(sample) > 1


def _breaks_off(markup: bytes) -> bool:
    """Return whether a document ends amid text or a tag, and was never closed."""
    if markup[-SNIFFED_BYTES:].rstrip().endswith(b">") or _CLOSING.search(markup):
        return False
    return sniff(markup) == "html"


def _build_tree(markup: bytes, limit: int) -> tuple[Element, bool]:
    # A rough count, which spares the memory of a tree far past the limit.
    tags = markup.count(b"<") if len(markup) > len("<a>") * limit else 0
    if tags > 2 * limit and tags - markup.count(b"</") > 2 * limit:
        raise LimitExceeded("max_elements")
    parser = etree.HTMLParser(
        encoding="utf-8",
        huge_tree=True,  # libxml2 stops at a depth of 2,048, not 256
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    root = etree.fromstring(markup.replace(b"\0", b""), parser)
    if root is None:
        root = etree.Element("html")
    root.extend([*root.itersiblings()])  # whatever follows </html>
    if tags > limit and sum(1 for _ in root.iter()) > limit:
        raise LimitExceeded("max_elements")
    return root, any(error.level_name == "FATAL" for error in parser.error_log)


def _base_url(nodes: list[Node], url: str | None) -> str | None:
    if url is None:  # a saved page may declare its own
        canonical = nodes[0].element.find(".//link[@rel='canonical']")
        url = None if canonical is None else absolute_url(canonical.get("href"), None)
    bases = (node.attributes.get("href") for node in nodes if node.tag == "base")
    return absolute_url(next(bases, None), url) or url
