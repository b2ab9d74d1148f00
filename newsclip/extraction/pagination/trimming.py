"""A body without what belongs to its page and not to the story."""

import re
from dataclasses import replace
from html import escape

from newsclip.extraction.body import Part
from newsclip.extraction.pagination.captions import is_pager_text
from newsclip.extraction.result import PageResult


def without_pager(result: PageResult) -> PageResult:
    """Only a page that is one of several is touched, since "Next" may be a word of any other."""
    if not (result.pager.is_paged or result.pager.first_urls):
        return result
    body, captions = result.body, result.pager.captions
    parts = tuple(
        _trim(part, captions) for part in body.parts if not _is_pager(part, captions)
    )
    standfirst = None if is_pager_text(body.standfirst or "") else body.standfirst
    return replace(result, body=replace(body, parts=parts, standfirst=standfirst))


def _is_pager(part: Part, captions: frozenset[str]) -> bool:
    if not part.text or part.kind == "code":
        return False
    return is_pager_text(part.text) or all(
        _is_pager_line(line, captions) for line in part.text.splitlines()
    )


def _is_pager_line(line: str, captions: frozenset[str]) -> bool:
    return line in captions or is_pager_text(line)


def _trim(part: Part, captions: frozenset[str]) -> Part:
    """Cut a pager that closes a paragraph, on lines of its own or as its last words."""
    if part.kind != "paragraph":
        return part
    lines, marked_up = (
        part.text.split("\n"),
        part.html.removesuffix("</p>").split("<br>"),
    )
    if len(lines) != len(marked_up):
        return part
    while len(lines) > 1 and _is_pager_line(lines[-1], captions):
        del lines[-1], marked_up[-1]
    for caption in sorted(captions, key=len, reverse=True):
        if caption and lines[-1].endswith(caption):
            link = rf"<a [^<>]*>\s*{re.escape(escape(caption, quote=False))}\s*</a>\s*$"
            if found := re.search(link, marked_up[-1]):
                lines[-1] = lines[-1].removesuffix(caption).rstrip()
                marked_up[-1] = marked_up[-1][: found.start()].rstrip()
    return Part(part.kind, "\n".join(lines), f"{'<br>'.join(marked_up)}</p>")
