"""Keeps the keys in an outlet's start URLs out of alerts and messages."""

import re
from collections.abc import Iterable
from urllib.parse import urlsplit

_KEY_NAME = re.compile(r"(?i)key|token|auth(?!or)|secret|pass|pwd|sig(?:nature)?$")
# Long, and of letters and digits: no word, date or story's number.
_KEY_VALUE = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[^/]{8,}")
_SHORTEST_PATH_KEY = 16  # a path has more names like sitemap1.xml than a query has


def without_keys(text: str, start_urls: Iterable[str]) -> str:
    """Remove from the URLs in a text each parameter that is a key in a start URL.

    A subscriber's feed often passes its key on to the links of its stories.
    """
    for url in start_urls:
        for parameter in urlsplit(url).query.split("&"):
            name, _, value = parameter.partition("=")
            if _KEY_NAME.search(name) or _KEY_VALUE.match(value or name):
                pair = rf"{re.escape(name)}(?:=[^&\s]*)?"
                text = re.sub(rf"(?<=[?&]){pair}&|[?&]{pair}(?!\S)", "", text)
    return text


def without_path_keys(text: str, start_urls: Iterable[str]) -> str:
    """Hide in a text each part of a start URL's path that may be a subscriber's key."""
    for url in start_urls:
        for part in urlsplit(url).path.split("/"):
            if len(part) >= _SHORTEST_PATH_KEY and _KEY_VALUE.match(part):
                text = re.sub(re.escape(part), "…", text, flags=re.IGNORECASE)
    return text
