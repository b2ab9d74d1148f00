"""Keeps the keys in an outlet's start URLs out of alerts and messages."""

import re
from collections.abc import Iterable
from urllib.parse import urlsplit

_KEY_NAME = re.compile(r"(?i)key|token|auth(?!or)|secret|pass|pwd|sig(?:nature)?$")
# Long, and of letters and digits: no word, date or story's number.
_KEY_VALUE = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[^/]{8,}")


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
