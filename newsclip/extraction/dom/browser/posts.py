"""A post from a social network, drawn as a card by the site itself."""

import re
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
from newsclip.extraction.dom.walk import Walk

MAX_CARD = 1200  # characters: a long post, with its author and its counts
MAX_AUTHOR = 80
MAX_CARDS = 200
MIN_FURTHER_LINE = 40  # characters; a card's dates and counts are shorter

# The addresses of posts on X, Bluesky, Threads, Mastodon, TikTok and Truth Social, and
# then on Instagram, Telegram and Facebook.
_POST_URL = re.compile(
    r"/(?:status(?:es)?/\d|profile/[^/]+/post/|@[^/]+/(?:posts?/|video/|\d+$)"
    r"|(?:www\.)?(?:instagram\.com/(?:p|reel)/|t\.me/\w+/\d|facebook\.com/[^/]+/posts/))"
)
_POST_NAME = re.compile(r"tweet|twitter|bluesky|bsky|mastodon|toot|social|insta")
_TWEET_NAME = re.compile(r"(?<![a-z])(?:tweet|toot|skeet)(?![a-z])")
_CARD_NAME = re.compile(rf"{_POST_NAME.pattern}|embed|card")
_FRAME_NAME = re.compile(r"header|footer|author|meta|action|stats|info|date|repl[iy]")
_BOX_TAGS = ("div", "figure", "aside", "article", "section", "a")
_HANDLE = re.compile(r"@\w[\w.@-]*")


def quote_cards(walk: Walk) -> bool:
    """Rewrite each card as a quotation, as the networks' own embed code has it."""
    links = [one for one in walk.links if _POST_URL.search(one.attributes["href"])]
    handles = [
        node
        for run, node in zip(walk.runs, walk.run_nodes, strict=True)
        if "@" in run and _HANDLE.fullmatch(run.strip())
    ]
    cards: dict[Element, str | None] = {}
    for link in links[:MAX_CARDS]:
        if (card := _card_around(link.element)) is not None:
            cards.setdefault(card, link.attributes["href"])
    for handle in handles[:MAX_CARDS]:
        if any(_TWEET_NAME.search(one.label) for one in islice(handle.lineage(), 4)):
            card = _card_around(handle.element)
            if card is not None and _TWEET_NAME.search(_name_of(card)):
                cards.setdefault(card, None)
    return sum(_quote(card, url, walk) for card, url in cards.items()) > 0


def _quote(card: Element, url: str | None, walk: Walk) -> bool:
    lines = [one for one in Walk(card, walk.visibility).blocks if not one.node.hidden]
    words = _words_of(lines)
    frame = [line.text for line in lines if line.text not in words]
    author = _author_in(frame) if words and frame else None
    if author is None:
        return False
    # A card shows two of these. A box about the story's own author shows one.
    has_handle = bool(_HANDLE.search(author))
    is_named = bool(_POST_NAME.search(_name_of(card)))
    if has_handle + is_named + (lines[0].text not in words) < 2:
        return False
    card.text = None
    card[:] = [_quotation(words, author, url)]
    if card.tag != "figure":
        card.tag = "div"
    return True


def _author_in(frame: list[str]) -> str | None:
    """Return a card's first line up to its handle, which may be on the next."""
    name, *rest = frame
    if rest and _HANDLE.fullmatch(rest[0]):
        name += rest[0]
    if handle := _HANDLE.search(name):
        name = name[: handle.end()]
    return clean_text(name.replace("@", " @", 1)) if len(name) <= MAX_AUTHOR else None


def _card_around(inner: Element) -> Element | None:
    """Return the outermost of the elements around this one that are named as a card.

    If none is, return the box that stands between the story's paragraphs.
    """
    card = None
    for element in (inner, *ancestors(inner)):
        inside = [one.tag for one in islice(element.iter(), MAX_SMALL_ELEMENT)]
        if "blockquote" in inside:
            return None
        if len(inside) == MAX_SMALL_ELEMENT or len(opening_text(element)) > MAX_CARD:
            break
        if "h1" not in inside and _CARD_NAME.search(_name_of(element)):
            card = element
        elif card is not None and not _FRAME_NAME.search(_name_of(card)):
            break
        elif card is None and element.tag in _BOX_TAGS and _is_between_prose(element):
            return element
    return card


def _is_between_prose(element: Element) -> bool:
    sides = (element.getprevious(), element.getnext())
    return all(one is not None and one.tag == "p" for one in sides)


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


def _quotation(words: list[str], author: str, url: str | None) -> Element:
    quotation = new_element("blockquote")
    quotation.set("class", "twitter-tweet")
    source = new_element("a", author)
    if url:
        source.set("href", printable(url))
    signature = new_element("span", "— ")
    signature.append(source)
    quotation.extend([*(new_element("p", line) for line in words), signature])
    return quotation
