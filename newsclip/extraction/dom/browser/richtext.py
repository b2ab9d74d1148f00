"""A body as publishing systems store it, turned into HTML.

It may be a string of HTML or of lines, or a tree of blocks. The trees of Arc, Sanity,
Contentful, ProseMirror, Lexical, Draft.js and Editor.js differ mostly in their keys.
"""

import re
from html import escape, unescape
from typing import Any

MAX_DEPTH = 20

_KIND_KEYS = (
    "listItem",
    "style",
    "nodeType",
    "type",
    "_type",
    "__typename",
    "blockName",
    "kind",
)
_CONTENT_KEYS = """rendered html innerHTML text value content children items blocks
    content_elements paragraphs body data model json root document props
    attributes fields""".split()
_STORY_KEYS = frozenset({"slug", "headline", "headlines"})
_SKIPPED_KIND = re.compile(
    r"image|photo|picture|gallery|video|audio|embed|related|promo|teaser|newsletter"
    r"|interstitial|advert|^ad(?:$|[_-]|slot|unit)"
)
_TAG_OF_KIND = {
    "h2": re.compile(r"head(?:ing|er|line)|^h[1-6]$|crosshead|subhead"),
    "li": re.compile(r"list[-_]?item|^(?:li|bullet|number)$"),
    "ul": re.compile(r"list$|^[ou]l$"),
    "blockquote": re.compile(r"quote"),
    "p": re.compile(r"paragraph|^(?:p|normal|unstyled|block)$"),
}
_BLOCK_MARKUP = re.compile(r"</(?:p|div|h[1-6]|li|blockquote)>|<p>", re.IGNORECASE)
_MARKUP = re.compile(r"</\w+>|<br\b|&#?\w+;")
_MARKDOWN_LINK = re.compile(r"\[([^][]+)\]\(([^\s()]+)\)")
_MARKDOWN_STRONG = re.compile(r"\*\*([^*]+)\*\*")


def to_html(value: Any, in_line: bool = False, depth: int = 0) -> str:
    """Return the HTML of a value. `in_line` says that a paragraph is open around it."""
    if isinstance(value, str):
        return _text_to_html(value, in_line)
    if depth > MAX_DEPTH:
        return ""
    if isinstance(value, list):
        match value:
            case ["$", str(name), _, dict(props)]:  # an element in React's payload
                element = {"type": name, "children": props.get("children")}
                return "" if name == "h1" else to_html(element, in_line, depth + 1)
        return "".join(to_html(item, in_line, depth + 1) for item in value)
    if not isinstance(value, dict):
        return ""
    kinds = (value[key] for key in _KIND_KEYS if isinstance(value.get(key), str))
    kind = next(kinds, "").lower()
    # An object with a title of its own is another story.
    if _SKIPPED_KIND.search(kind) or (depth and not _STORY_KEYS.isdisjoint(value)):
        return ""
    if kind in ("hardbreak", "hard_break", "linebreak"):
        return "<br>"
    content = next((value[key] for key in _CONTENT_KEYS if value.get(key)), None)
    tag = next((tag for tag, name in _TAG_OF_KIND.items() if name.search(kind)), None)
    if tag is None and not kind and not in_line and _has_spans(value.get("children")):
        tag = "p"  # Slate names no kind for a paragraph
    if tag is None:
        return to_html(content, in_line, depth + 1)
    html = to_html(
        content, tag in ("p", "h2") or (tag != "ul" and _has_spans(content)), depth + 1
    )
    return (
        html if tag == "p" and _BLOCK_MARKUP.search(html) else f"<{tag}>{html}</{tag}>"
    )


def _has_spans(content: Any) -> bool:
    """Return whether an item or a quotation holds pieces of one line."""
    return isinstance(content, list) and any(
        isinstance(one, dict) and "text" in one for one in content
    )


def _text_to_html(text: str, in_line: bool) -> str:
    if "&lt;/" in text and "</" not in text:  # markup that was escaped for storage
        text = unescape(text)
    if _BLOCK_MARKUP.search(text):
        return text
    html = text if _MARKUP.search(text) else escape(text, quote=False)
    if in_line:
        return html
    html = _MARKDOWN_LINK.sub(r'<a href="\2">\1</a>', html)
    lines = _MARKDOWN_STRONG.sub(r"<strong>\1</strong>", html).splitlines()
    return "".join(
        f"<h2>{line.lstrip('# ')}</h2>" if line.startswith("##") else f"<p>{line}</p>"
        for line in lines
        if line.strip()
    )
