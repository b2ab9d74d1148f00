"""The few links that are worth weighing. This runs on every page, so it reads nothing but raw `href`s."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from newsclip.extraction.dom import Node
from newsclip.extraction.pagination.addresses import read_address

MAX_LINKS = 300
_KEY_LENGTH = 20  # characters of a name; enough to tell it from those of other stories
_RELATIVE = re.compile(r"\0(?:\?|[^\0/:#]+/?[\0?#]|\.\.?/[^\0/]+/?[\0?#])")


def links_like(url: str, links: list[Node]) -> list[Node]:
    """The links whose paths hold the name or the id of this address, or are relative to it."""
    hrefs = [link.attributes["href"] for link in links]
    # One search of all the addresses costs a fraction of a search of each. No parsed text holds a NUL.
    joined = "\0".join(("", *hrefs, "")).lower()
    keys = _keys(url)
    places = {place for key in keys for place in _places(key, joined)}
    places.update(_places_of_relative(joined))

    itself = {"", url, url[url.find("/", len("https://")) :]}
    alike, index, start = set(), -1, 0
    for place in sorted(places):
        index += joined.count("\0", start, place)
        start = place
        in_query = (
            "?" in joined[joined.rfind("\0", 0, place) : place]
        )  # as in a share button
        if (
            not in_query
            and index < len(hrefs)
            and hrefs[index].partition("#")[0] not in itself
        ):
            alike.add(index)
    return [links[index] for index in sorted(alike)[:MAX_LINKS]]


def _places(key: str, joined: str) -> Iterator[int]:
    """Where the key first stands in each address that holds it."""
    place = joined.find(key, 1)
    while 0 < place < len(joined):
        yield place
        place = joined.find(key, joined.find("\0", place) + 1)


def _places_of_relative(joined: str) -> Iterator[int]:
    place = 0
    while found := _RELATIVE.search(joined, place):
        place = found.start() + 1
        yield place


def _keys(url: str) -> set[str]:
    """Pieces of an address, one of which the addresses of its other pages will hold."""
    address = read_address(url)
    if address.ids:
        return {max(address.ids, key=lambda number: (len(number), number))}
    # A page number may end the name, or be all of it.
    name = (
        address.name[:-2]
        if len(address.name) > _KEY_LENGTH
        else address.name.rstrip("0123456789-_,")
    )
    # Where commas part a name's fields, the page number may come between them.
    key = (
        max(name.split(","), key=len)[:_KEY_LENGTH]
        or address.name[:-2]
        or address.path.rpartition("/")[0][-_KEY_LENGTH:]
    )
    return {key or "/", quote(key or "/").lower()}
