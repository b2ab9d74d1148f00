"""Dates in the data that a page hands to its scripts."""

import re
from collections.abc import Iterator
from datetime import datetime

from newsclip.extraction.dom import Page
from newsclip.text.dates import Moment, parse_date

MAX_DATES = 20

_PUBLISHED = re.compile(
    r"""ub(?:lished|lication|lish)?_?(?:[dD]ate|[aA]t|[tT]ime)?["']?\s?[:=]\s?["']"""
    r"(20\d\d-\d\d-\d\d[\d:.TZ +-]{0,22})"
)


def only_date(page: Page) -> Moment | None:
    """Return the time under a key such as `publishedAt`, if the page has only one."""
    values = {
        value for script in _scripts(page) for value in _PUBLISHED.findall(script)
    }
    return parse_date(values.pop()) if len(values) == 1 else None


def local_times(page: Page, like: datetime) -> Iterator[Moment]:
    """Yield the times, other than in UTC, with the same day and minute as `like`."""
    day, minute = f"{like:%Y-%m-%d}", f":{like:%M}"
    for script in _scripts(page):
        for rest in script.split(day, MAX_DATES)[1:]:
            moment = parse_date(day + rest[:25]) if rest[3:6] == minute else None
            if (
                moment
                and moment.detail
                and (moment.detail == 1 or moment.time.utcoffset())
            ):
                yield moment


def _scripts(page: Page) -> Iterator[str]:
    return (script.text or "" for script in page.root.iter("script"))
