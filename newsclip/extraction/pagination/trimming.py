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
    parts = tuple(_trim(p, texts) for p in body.parts if not _is_pager(p, texts))
    standfirst = None if is_pager_text(body.standfirst or "") else body.standfirst
    return replace(result, body=replace(body, parts=parts, standfirst=standfirst))


def _is_pager(part: Part, anchor_texts: frozenset[str]) -> bool:
    if not part.text or part.kind == "code":
        return False
    lines = part.text.splitlines()
    return is_pager_text(part.text) or all(
        _is_pager_line(x, anchor_texts) for x in lines
    )


def _is_pager_line(line: str, anchor_texts: frozenset[str]) -> bool:
    return line in anchor_texts or is_pager_text(line)


def _trim(part: Part, anchor_texts: frozenset[str]) -> Part:
    """Cut a pager that closes a paragraph, on lines of its own or as its last words."""
    if part.kind != "paragraph":
        return part
    lines = part.text.split("\n")
    marked_up = part.html.removesuffix("</p>").split("<br>")
    if len(lines) != len(marked_up):
        return part
    while len(lines) > 1 and _is_pager_line(lines[-1], anchor_texts):
        del lines[-1], marked_up[-1]
    for anchor in sorted(anchor_texts, key=len, reverse=True):
        if anchor and lines[-1].endswith(anchor):
            link = rf"<a [^<>]*>\s*{re.escape(escape(anchor, quote=False))}\s*</a>\s*$"
            if found := re.search(link, marked_up[-1]):
                lines[-1] = lines[-1].removesuffix(anchor).rstrip()
                marked_up[-1] = marked_up[-1][: found.start()].rstrip()
    return Part(part.kind, "\n".join(lines), f"{'<br>'.join(marked_up)}</p>")
