"""A post from a social network, drawn as a card by the site itself."""

import re
from collections.abc import Sequence
from itertools import islice

from newsclip.extraction.dom.model import Block, Element
from newsclip.extraction.dom.text import clean_text, printable
from newsclip.extraction.dom.tree import (
    MAX_SMALL_ELEMENT,
    ancestors,
    label_of,
    new_element,
    opening_text,
)
from newsclip.extraction.dom.visibility import Visibility
from newsclip.extraction.dom.walk import Walk

MAX_CARD = 1200  # characters: a long post, with its author and its counts
MAX_AUTHOR = 80
MAX_CARDS = 200
MIN_FURTHER_LINE = 40  # characters; a card's dates and counts are shorter

# The addresses of posts on X, Bluesky, Threads and Mastodon.
_POST_URL = re.compile(
    r"/(?:status(?:es)?/\d|profile/[^/]+/post/|@[^/]+/(?:post/|\d+$))"
)
_POST_NAME = re.compile(r"tweet|twitter|bluesky|bsky|mastodon|toot|social")
_CARD_NAME = re.compile(rf"{_POST_NAME.pattern}|embed|card")
_FRAME_NAME = re.compile(r"header|footer|author|meta|action|stats|info|date|repl[iy]")
_HANDLE = re.compile(r"@\w[\w.@-]*")


def quote_cards(links: Sequence[tuple[Element, str]], visibility: Visibility) -> None:
    """Rewrite each card as a quotation, as the networks' own embed code has it."""
    to_posts = [(link, url) for link, url in links if _POST_URL.search(url)]
    for link, url in to_posts[:MAX_CARDS]:
        card = _card_around(link)
        if card is None:
            continue
        lines = [one for one in Walk(card, visibility).blocks if not one.node.hidden]
        words = _words_of(lines)
        frame = [line.text for line in lines if line.text not in words]
        author = _author_in(frame) if words and lines[0].text not in words else None
        # A card opens with its author, and is named for a network or has a handle.
        if author and (_HANDLE.search(author) or _POST_NAME.search(_name_of(card))):
            card.text = None
            card[:] = [_quotation(words, author, url)]
            if card.tag != "figure":
                card.tag = "div"


def _author_in(frame: list[str]) -> str | None:
    """Return a card's first line, with the handle if that is on the next."""
    name, *rest = frame
    if rest and _HANDLE.fullmatch(rest[0]):
        name += rest[0]
    return clean_text(name.replace("@", " @", 1)) if len(name) <= MAX_AUTHOR else None


def _card_around(link: Element) -> Element | None:
    """Return the outermost of the elements around a link that are named as a card."""
    card = None
    for element in (link, *ancestors(link)):
        inside = [one.tag for one in islice(element.iter(), MAX_SMALL_ELEMENT)]
        if "blockquote" in inside:
            return None
        if len(inside) == MAX_SMALL_ELEMENT or len(opening_text(element)) > MAX_CARD:
            break
        name = _name_of(element)
        if "h1" not in inside and _CARD_NAME.search(name):
            card = element
        elif card is not None and not _FRAME_NAME.search(_name_of(card)):
            break
    return card


def _name_of(element: Element) -> str:
    return f"{label_of(element)} {element.get('data-component-name', '').lower()}"


def _words_of(lines: list[Block]) -> list[str]:
    """Return the lines that are the post itself, and not its frame."""
    inner = [
        line
        for line in lines
        if not any(
            node.parent and _FRAME_NAME.search(f"{node.tag} {node.label}")
            for node in line.node.lineage()
        )
    ]
    longest = max(inner, key=lambda line: len(line.text), default=None)
    return [
        line.text
        for line in inner
        if longest
        and (
            line.node is longest.node
            or len(line.text) >= MIN_FURTHER_LINE
            or line.node.tag == longest.node.tag == "p"
        )
    ]


def _quotation(words: list[str], author: str, url: str) -> Element:
    quotation = new_element("blockquote")
    quotation.set("class", "twitter-tweet")
    source = new_element("a", author)
    source.set("href", printable(url))
    signature = new_element("span", "— ")
    signature.append(source)
    quotation.extend([*(new_element("p", line) for line in words), signature])
    return quotation
