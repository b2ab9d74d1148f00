"""A body without what belongs to its page and not to the story."""

import re
from dataclasses import replace
from html import escape

from newsclip.extraction.body import Part
from newsclip.extraction.pagination.anchors import is_pager_text
from newsclip.extraction.result import PageResult


def without_pager(result: PageResult) -> PageResult:
    """Only a page that is one of several changes: "Next" may be a word of any other."""
    if not (result.pager.is_paged or result.pager.first_urls):
        return result
    body, texts = result.body, result.pager.anchor_texts
    kept = (x for x in body.parts if x.kind == "code" or not _is_pager(x.text, texts))
    parts = tuple(_trim(part, texts) for part in kept)
    standfirst = None if is_pager_text(body.standfirst or "") else body.standfirst
    return replace(result, body=replace(body, parts=parts, standfirst=standfirst))


def _is_pager(text: str, anchor_texts: frozenset[str]) -> bool:
    lines = (x in anchor_texts or is_pager_text(x) for x in text.splitlines())
    return bool(text) and (is_pager_text(text) or all(lines))


def _trim(part: Part, anchor_texts: frozenset[str]) -> Part:
    """Cut a pager that closes a paragraph, on lines of its own or as its last words."""
    lines = part.text.split("\n")
    marked_up = part.html.removesuffix("</p>").split("<br>")
    if part.kind != "paragraph" or len(lines) != len(marked_up):
        return part
    while len(lines) > 1 and _is_pager(lines[-1], anchor_texts):
        del lines[-1], marked_up[-1]
    for anchor in sorted(anchor_texts, key=len, reverse=True):
        if anchor and lines[-1].endswith(anchor):
            link = rf"<a [^<>]*>\s*{re.escape(escape(anchor, quote=False))}\s*</a>\s*$"
            if found := re.search(link, marked_up[-1]):
                lines[-1] = lines[-1].removesuffix(anchor).rstrip()
                marked_up[-1] = marked_up[-1][: found.start()].rstrip()
    return Part(part.kind, "\n".join(lines), f"{'<br>'.join(marked_up)}</p>")
