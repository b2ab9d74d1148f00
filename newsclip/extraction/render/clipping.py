"""Clipping (claims 16 and 32): the blocks of an article that a user chooses."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from html import escape
from itertools import islice
from typing import overload

from newsclip.article import Article
from newsclip.extraction.dom.model import Element
from newsclip.extraction.render.links import links_in
from newsclip.extraction.render.markdown import (
    body_elements,
    source_markdown,
    source_url,
    to_markdown,
)

_RANGE = re.compile(r"(\d{1,9})(?:-(\d{1,9})?)?")
_RANGE_DASH = re.compile(r" ?(?:-|–|—|\.\.) ?")
# A word in Hebrew, Arabic or another script that is written from the right.
_RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]\S*")
_RTL_SHARE = 0.4  # of the words; under half, as names, figures and quotations count


@dataclass(frozen=True, slots=True)
class Portion:
    """One part of a record's body."""

    number: int | None  # among the blocks, from 1; a figure has none
    text: str
    html: str
    element: Element

    @property
    def pictures(self) -> list[str | None]:
        return [image.get("src") for image in self.element.iter("img")]


@overload
def clip(
    article: Article, blocks: str | Iterable[int], *, format: None = None
) -> Article: ...
@overload
def clip(article: Article, blocks: str | Iterable[int], *, format: str) -> str: ...
def clip(
    article: Article, blocks: str | Iterable[int], *, format: str | None = None
) -> Article | str:
    """Return the article with only some blocks, given as "2-5,8" or as numbers from 1.

    With a `format`, "markdown" or "html", write it with its headline, address and date.
    """
    if format not in (None, "markdown", "html"):
        raise ValueError(f"unknown format {format!r}; choose from markdown, html")
    clipped = _cut(article, blocks)
    if format == "markdown":
        return (
            "\n\n".join(filter(None, [to_markdown(clipped), source_markdown(clipped)]))
            + "\n"
        )
    if format == "html":
        opening, closing = wrapper_html(article)
        return f"{heading_html(article)}{opening}{clipped.html}\n{closing}"
    return clipped


def direction_of(text: str) -> str:
    """Return "rtl" or "ltr". The first letter would not do: it may start a name."""
    if not (right := len(_RIGHT_TO_LEFT.findall(text))):
        return "ltr"
    return "rtl" if right > _RTL_SHARE * len(text.split()) else "ltr"


def wrapper_html(article: Article) -> tuple[str, str]:
    """Return the tags that give a right-to-left clip its direction."""
    if direction_of(article.text or article.title or "") == "ltr":
        return "", ""
    return f'<div dir="rtl" lang="{escape(article.language or "")}">\n', "</div>\n"


def heading_html(article: Article) -> str:
    """Return the headline and the source of a clip, as HTML."""
    url, date = escape(source_url(article)), escape(article.published or "")
    facts = ", ".join(
        filter(
            None,
            [url and f'<a href="{url}">{url}</a>', date and f"<time>{date}</time>"],
        )
    )
    direction = "rtl" if direction_of(article.title or "") == "rtl" else "auto"
    title = article.title and f'<h1 dir="{direction}">{escape(article.title)}</h1>'
    lines = ['<meta charset="utf-8">', title, facts and f"<p>Source: {facts}</p>"]
    return "".join(f"{line}\n" for line in lines if line)


def _cut(article: Article, blocks: str | Iterable[int]) -> Article:
    """A figure comes along when the blocks on both sides of it do."""
    parts = portions(article.text, article.html)
    count = sum(part.number is not None for part in parts)
    ranges = (
        parse_blocks(blocks)
        if isinstance(blocks, str)
        else [(number, number) for number in blocks]
    )
    for number in (end for pair in ranges for end in pair if end is not None):
        if not 1 <= number <= count:
            raise ValueError(f"there is no block {number}: the article has {count}")
    wanted = {
        number for first, last in ranges for number in range(first, (last or count) + 1)
    }

    kept, previous = [], 0
    for part in parts:
        previous = part.number or previous
        if previous in wanted and (part.number or previous + 1 in wanted):
            kept.append(part)
    shown = {url for part in kept for url in part.pictures}
    return replace(
        article,
        text="\n\n".join(part.text for part in kept if part.number),
        html="\n".join(part.html for part in kept),
        links=[link for part in kept for link in links_in(part.html)],
        images=[image for image in article.images if image["url"] in shown],
    )


def parse_blocks(typed: str) -> list[tuple[int, int | None]]:
    """The first and last block of each range; "7-" runs to the end."""
    ranges = []
    for piece in re.split(
        "[,; ]+", _RANGE_DASH.sub("-", " ".join(typed.split())).strip(",; ")
    ):
        match = _RANGE.fullmatch(piece)
        first = int(match[1]) if match else 0
        last = None if piece.endswith("-") else int(match[2] or first) if match else 0
        if first < 1 or (last is not None and last < first):
            raise ValueError(
                f"{typed!r} is no list of blocks; write it like 2-5,8, counting from 1"
            )
        ranges.append((first, last))
    return ranges


def portions(text: str, html: str) -> list[Portion]:
    """A record's `text` and `html`, cut into their matching parts."""
    stretches, lines = iter(text.split("\n\n")), iter(html.split("\n"))
    parts, number = [], 0
    for element in body_elements(html):
        # Only code has line breaks in its markup, and blank lines in its text.
        code = "".join(map(str, element.itertext())) if element.tag == "pre" else ""
        markup = "\n".join(islice(lines, 1 + code.count("\n")))
        if element.tag == "figure":
            parts.append(Portion(None, "", markup, element))
        else:
            number += 1
            parts.append(
                Portion(
                    number,
                    "\n\n".join(islice(stretches, 1 + code.count("\n\n"))),
                    markup,
                    element,
                )
            )
    return parts
