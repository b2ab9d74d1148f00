"""Find tags in XML with regular expressions, however broken the markup around them.

No entity is known but XML's own five, so none can be expanded or fetched.
"""

import re

from w3lib.html import replace_entities

from newsclip.urls import absolute_url

Tag = re.Match[bytes]

VALUE_BYTES = 8_192  # no URL, date or title is longer, even with its indentation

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


def scanner(*names: str) -> re.Pattern[bytes]:
    """Match the named tags, and comments and CDATA to step over the tags in them."""
    # A quoted value may hold ">". Where the quotes do not pair, the first ">" counts.
    attributes = r"""[^<>"']*(?:(?:"[^<"]*"|'[^<']*')[^<>"']*){0,64}|[^<>]*"""
    pattern = (
        r"<(?:!--.*?(?:-->|\Z)|!\[CDATA\[.*?(?:\]\]>|\Z)"
        r"|(?P<closes>/?)(?:(?P<prefix>[\w.-]{1,32}):)?"
        rf"(?P<name>{'|'.join(names)})(?=[\s/>])(?P<attributes>{attributes})>)"
    )
    return re.compile(pattern.encode(), re.DOTALL | re.IGNORECASE)


def name_of(tag: Tag) -> str:
    return (tag["name"] or b"").decode().lower()


def is_empty(tag: Tag) -> bool:
    return tag["attributes"].endswith(b"/")


def attributes_of(tag: Tag) -> dict[str, str]:
    found = _ATTRIBUTE.findall(tag["attributes"], 0, VALUE_BYTES)
    return {name.decode().lower(): unescape(b"".join(value)) for name, *value in found}


def unescape(markup: bytes) -> str:
    text = markup.decode(errors="replace")
    has_escapes = "&" in text or "<" in text
    return (_ESCAPE.sub(_replacement, text) if has_escapes else text).strip()


def _replacement(match: re.Match[str]) -> str:
    return replace_entities(match[0]) if match["entity"] else match["cdata"] or ""


def base_of(outer: str, tag: Tag) -> str:
    """Return the base URL inside a tag, which `xml:base` may change."""
    if not tag["attributes"]:
        return outer
    return absolute_url(attributes_of(tag).get("xml:base"), outer) or outer


def leading_text(tag: Tag) -> bytes:
    """Return the markup of the text after a tag, if another tag ends it."""
    value = _VALUE.match(tag.string, tag.end(), tag.end() + VALUE_BYTES)
    return value[0] if value and not is_empty(tag) else b""
