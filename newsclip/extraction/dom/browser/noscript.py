"""What a page offers in `noscript` to browsers that run no scripts."""

import re
from itertools import islice

from newsclip.extraction.dom.model import Element
from newsclip.extraction.dom.tree import empty, move_content, opening_text

MIN_PROSE = 120  # characters; less is a caption or a counter's label
MAX_NOTICE = 700  # characters of a request to turn scripts on
MAX_SHOWN = 200  # elements of a page

_END_TAG = re.compile(rb"</noscript", re.IGNORECASE)
_NOTICE = re.compile(
    r"java ?script|\bs[ck]ript|\bjs\b|cookie|скрипт|脚本|スクリプト"
    r"|browser|navegador|navigateur|przeglądar|браузер|浏览器|ブラウザ"
)


def has_unclosed_frame(root: Element) -> bool:
    """Return whether an `iframe` has swallowed the end of a `noscript`, and more."""
    return any("</noscript" in (one.text or "").lower() for one in root.iter("iframe"))


def close_frames(markup: bytes) -> bytes:
    """End any open `iframe` with its `noscript`. A needless end tag is ignored."""
    return _END_TAG.sub(rb"</iframe>\g<0>", markup)


def show_content(root: Element) -> None:
    """Show a `noscript` with prose or a pager, less the paragraphs shown anyway."""
    chosen = list(islice(filter(_has_content, root.iter("noscript")), MAX_SHOWN))
    if not chosen:
        return
    inside = {one for noscript in chosen for one in noscript.iter("p")}
    shown = {opening_text(one) for one in root.iter("p") if one not in inside}
    for paragraph in inside:
        text = opening_text(paragraph)
        if text and (text in shown or _is_request(text)):
            empty(paragraph)
    for noscript in chosen:
        move_content(noscript, noscript)


def _is_request(text: str) -> bool:
    return len(text) < 2 * MIN_PROSE and "javascript" in text.lower()


def _has_content(noscript: Element) -> bool:
    if next(noscript.iter("article", "main"), None) is not None:
        return True  # it was never closed
    text = opening_text(noscript).lower()
    # A pager is mostly links, or has numbers. "Watch it at example.com" is neither.
    linked = sum(
        len(opening_text(one)) for one in islice(noscript.iter("a"), MAX_SHOWN)
    )
    is_pager = linked > 0 and (2 * linked >= len(text) or any(map(str.isdigit, text)))
    return (len(text) >= MIN_PROSE or is_pager) and (
        len(text) >= MAX_NOTICE or not _NOTICE.search(text)
    )
