"""The few links worth weighing. It runs on every page, so it reads only `href`s."""

import re
from urllib.parse import quote

from newsclip.extraction.dom import Node
from newsclip.extraction.pagination.url_parts import parts_of, without_page_number

MAX_LINKS = 300
_KEY_LENGTH = 20  # characters of a name; enough to tell it from those of other stories
_RELATIVE = re.compile(r"\?|(?:[^/:#]+|\.\.?/[^/]+)/?(?:[?#]|$)")


def links_like(url: str | None, links: list[Node]) -> list[Node]:
    """Return the links whose paths hold this URL's name or id, or are relative."""
    if url is None:
        return [a for a in links if without_page_number(a.attributes["href"])][
            :MAX_LINKS
        ]
    key = _key(url)
    quoted = quote(key).lower()
    itself = {"", url, url[url.find("/", len("https://")) :]}
    alike = []
    for link in links:
        href = link.attributes["href"]
        path = href.partition("?")[0].lower()  # a share button has the key in its query
        is_relative = not href.startswith(("/", "http")) and _RELATIVE.match(href)
        is_alike = key in path or quoted in path or is_relative
        if is_alike and href.partition("#")[0] not in itself:
            alike.append(link)
    return alike[:MAX_LINKS]


def _key(url: str) -> str:
    """Return a piece of a URL that the URLs of the story's other pages will hold."""
    parts = parts_of(url)
    if parts.ids:
        return max(parts.ids, key=lambda number: (len(number), number))
    # A page number may end the name, be all of it, or stand between its commas.
    name = parts.name
    stem = name[:-2] if len(name) > _KEY_LENGTH else name.rstrip("0123456789-_,")
    key = max(stem.split(","), key=len)[:_KEY_LENGTH] or name[:-2]
    return key or parts.path.rpartition("/")[0][-_KEY_LENGTH:] or "/"
