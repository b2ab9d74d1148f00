"""Tell HTML from a feed or JSON by its first bytes, since servers mislabel them."""

import re
from typing import Literal

SNIFFED_BYTES = 4096  # room for a licence or a server's warnings before the root

_BLANK = b"\xef\xbb\xbf\xff\xfe \t\f\r\n"  # with the byte-order marks
_JSON = re.compile(rb'(?:\[\s*)?\{\s*"')
_COMMENT_OR_ROOT = re.compile(
    rb"<!--.*?(?:-->|\Z)"
    rb"|<(?:(?P<html>!doctype\s+html|html|head|body)"
    rb"|(?P<feed>rss|feed|rdf:rdf|urlset|sitemapindex))(?![\w:-])",
    re.IGNORECASE | re.DOTALL,
)


def sniff(content: bytes) -> Literal["html", "feed", "json"] | None:
    """Return the format that content opens as. A sitemap counts as a feed.

    Markup is known by the first root tag in it, so a fragment of HTML gives None.
    """
    opening = _opening(content)
    if not opening.startswith(b"<"):
        return "json" if _JSON.match(opening) else None
    for tag in _COMMENT_OR_ROOT.finditer(opening):
        if tag.lastgroup:
            return "html" if tag["html"] else "feed"
    return None


def is_html(content: bytes, content_type: str = "") -> bool:
    """Return whether a response is a page, by its declared type or its opening.

    With no declared type, any markup is a page unless it is a feed.
    """
    if "html" in content_type.lower():
        return True
    found = sniff(content)
    is_bare_markup = not content_type and _opening(content).startswith(b"<")
    return found == "html" or (found is None and is_bare_markup)


def _opening(content: bytes) -> bytes:
    """Without its zero bytes, the ASCII in UTF-16 reads as in any other encoding."""
    return content[:SNIFFED_BYTES].replace(b"\0", b"").lstrip(_BLANK)
