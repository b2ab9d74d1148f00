"""What an address suggests before it is fetched."""

import re
from datetime import datetime, timedelta, timezone
from urllib.parse import urlsplit

from scrapy.linkextractors import IGNORED_EXTENSIONS

from newsclip.identity import site_key

_NOT_PAGES = tuple(f".{extension}" for extension in (*IGNORED_EXTENSIONS, "json", "woff2", "avif", "m3u8"))
_FRONT_PAGE = re.compile(r"/*(?:(?:index|default|home)(?:\.\w{2,5})?/?)?")
_STORY = re.compile(r"\d{5}|[^\W_][-_][^\W_]{1,40}[-_][^\W_]|/(?:19|20)\d\d/\d\d?/(?:\d\d?/)?[^/]*[^\d/]")
_DAY_IN_PATH = re.compile(r"/((?:19|20)\d\d)[/-](\d\d?)[/-](\d\d?)(?=[/-])")
_PERIOD_IN_NAME = re.compile(
    r"(?<!\d)((?:19[89]|20[0-9])\d)(?:(?:[-_/.]|&m\w{0,4}=)?(0[1-9]|1[0-2])(?:[-_/.]?([0-3]\d))?)?(?!\d)"
)


def is_front_page(url: str) -> bool:
    parts = urlsplit(url)
    return not parts.query and bool(_FRONT_PAGE.fullmatch(parts.path))


def is_media(url: str) -> bool:
    return urlsplit(url).path.lower().endswith(_NOT_PAGES)


def looks_like_story(url: str) -> bool:
    """It has a long number, a slug of three words, or a name under a date."""
    parts = urlsplit(url)
    return bool(_STORY.search(parts.path) or re.search(r"id=\d+(?:&|$)", parts.query))


def is_on_site(url: str, home: str) -> bool:
    """On the site whose key is `home`, or on a subdomain or parent domain of it."""
    site = site_key(url)
    return site == home or site.endswith(f".{home}") or ("." in site and home.endswith(f".{site}"))


def day_in(url: str) -> str | None:
    """The date in a story's path, as in `/2024/05/17/slug`."""
    match = _DAY_IN_PATH.search(url)
    return _last_day(*match.groups()) if match else None


def period_end_in(url: str) -> str | None:
    """The last day of the year, month or day that a sitemap is named after."""
    parts = urlsplit(url)
    match = _PERIOD_IN_NAME.search(f"{parts.path}?{parts.query}")
    return _last_day(*match.groups()) if match else None


def _last_day(year: str, month: str | None, day: str | None) -> str | None:
    try:
        start = datetime(int(year), int(month or 12), int(day or 1), tzinfo=timezone.utc)
    except ValueError:
        return None
    last = start if day else (start + timedelta(days=31)).replace(day=1) - timedelta(days=1)
    return last.date().isoformat()
