"""The OPML form of the sites file: the subscriptions that a feed reader exports."""

import html
import re
from collections.abc import Iterator

from newsclip.discovery.exceptions import Mistake, SitesError
from newsclip.discovery.sites.list_file import sites_from_rows
from newsclip.discovery.sites.model import Site
from newsclip.discovery.sites.start_urls import start_url
from newsclip.discovery.sites.url_list import UrlRow
from newsclip.discovery.xmltags import attributes_of, is_empty, name_of, scanner

_OUTLINE = scanner("outline")
_FEED_SCHEME = re.compile(r"(?i)^feed:(?://)?")


def is_opml(text: str) -> bool:
    return text.lstrip().startswith("<") and "<opml" in text.lower()


def parse_opml(text: str) -> tuple[list[Site], list[Mistake]]:
    """A feed's title is its outlet's name, and its folders are the label `category`."""
    rows: dict[str, UrlRow] = {}
    mistakes = []
    for line, address, title, folder in _subscriptions(text.encode()):
        try:
            url = start_url(_FEED_SCHEME.sub("", address))
        except SitesError as error:
            mistakes.append((line, str(error)))
            continue
        row = UrlRow(line, (url,), {"name": title} if title else {})
        cells = rows.setdefault(url, row).cells
        if folder:
            cells["category"] = "; ".join(filter(None, (cells.get("category"), folder)))
    # Publishers choose these names, and many call their feed "News".
    return sites_from_rows(list(rows.values()), names_join_hosts=False)[0], mistakes


def _subscriptions(markup: bytes) -> Iterator[tuple[int, str, str, str]]:
    """Yield the line, address, title and folder of each outline with an address."""
    folders: list[str] = []
    line, position = 1, 0
    for tag in filter(name_of, _OUTLINE.finditer(markup)):
        line += markup.count(b"\n", position, tag.start())
        position = tag.start()
        if tag["closes"]:
            del folders[-1:]
            continue
        attributes = attributes_of(tag)
        title = html.unescape(attributes.get("text") or attributes.get("title", ""))
        address = next(
            filter(None, map(attributes.get, ("xmlurl", "htmlurl", "url"))), ""
        )
        if address:
            yield line, address, title, "/".join(filter(None, folders))
        if not is_empty(tag):
            folders.append("" if address else title)
