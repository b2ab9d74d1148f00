"""What an address suggests before it is fetched."""

import re
from datetime import datetime, timedelta, timezone
from urllib.parse import unquote, urlsplit

from scrapy.linkextractors import IGNORED_EXTENSIONS

from newsclip.discovery.words import INDEX_SITEMAPS, STANDING_PAGES, WALLS
from newsclip.urls.identity import site_key, without_trackers

_NOT_PAGES = tuple(
    f".{extension}"
    for extension in (*IGNORED_EXTENSIONS, "json", "woff2", "avif", "m3u8")
)
_FRONT_PAGE = re.compile(r"/*(?:(?:index|default|home)(?:\.\w{2,5})?/?)?")
_STORY = re.compile(
    r"\d{5}|[^\W_][-_][^\W_]{1,40}[-_][^\W_]|/(?:19|20)\d\d/\d\d?/(?:\d\d?/)?[^/]*[^\d/]"
)
_DATES_IN_PATH = (
    re.compile(r"/((?:19|20)\d\d)[/-](\d\d?)[/-](\d\d?)(?=[/-])"),
    re.compile(r"/(20[0-3]\d)([01]\d)([0-3]\d)/"),
    re.compile(r"/((?:19|20)\d\d)/([01]\d)/()(?=[^/])"),
)
_TOP_PAGE = re.compile(
    r"(?:/(?:[a-z]{2}(?:-[a-z]{2})?|pages?|info|help|legal|users?)(?=/.))?/([^/.]*)(.*)"
)
_INDEX_SITEMAP = re.compile(
    rf"(?:(?:wp-)?sitemap[-_.])?(?:{'|'.join(INDEX_SITEMAPS)})(?:[-_]sitemap)?[-_]?\d*"
    r"|page-sitemap\d*|wp-sitemap-(?:taxonomies|posts-page)-.*"
)
_LATER_PAGE = re.compile(
    r"(?:page|seite|pagina|offset|start|[?&]p)\w{0,4}[-_/=]?\d+", re.IGNORECASE
)
_PERIOD_IN_NAME = re.compile(
    r"(?<!\d)((?:19[89]|20[0-9])\d)(?:(?:[-_/.]|&m\w{0,4}=)?(0[1-9]|1[0-2])(?:[-_/.]?([0-3]\d))?)?(?!\d)"
)


def is_front_page(url: str) -> bool:
    parts = urlsplit(without_trackers(url))
    return not parts.query and bool(_FRONT_PAGE.fullmatch(parts.path))


def is_media(url: str) -> bool:
    return urlsplit(url).path.lower().endswith(_NOT_PAGES)


def looks_like_story(url: str) -> bool:
    """It has a long number, a slug of three words, or a name under a date."""
    parts = urlsplit(url)
    return bool(_STORY.search(parts.path) or re.search(r"id=\d+(?:&|$)", parts.query))


def is_site_page(url: str) -> bool:
    """It is about the site, or leads into it: the imprint, the terms, a login."""
    return _top_name(url) in STANDING_PAGES


def is_wall(url: str, asked: str) -> bool:
    """Whether a redirect from `asked` to `url` is to something that stands in for the page."""
    parts, path = urlsplit(url), urlsplit(asked).path
    if is_front_page(url):
        return looks_like_story(asked)
    leads_back = (
        len(path) > 1 and unquote(path) in unquote(parts.query) and parts.path != path
    )
    name = _top_name(url)
    is_named = (name in WALLS or name in STANDING_PAGES) and name != _top_name(asked)
    return is_named or (leads_back and not looks_like_story(url))


def lists_no_stories(sitemap: str) -> bool:
    """Its name says that it holds tag, category or author pages, of which a site may have 100,000."""
    name = urlsplit(sitemap).path.rpartition("/")[2].lower()
    return bool(_INDEX_SITEMAP.fullmatch(re.sub(r"\.xml(?:\.gz)?$", "", name)))


def section_of(url: str) -> str:
    """The last word of a section's path, as `world` in `/news/world/index.html`; empty for a whole site."""
    words = re.findall(
        r"[^\W\d_]+", re.sub(r"\.\w{2,5}$", "", unquote(urlsplit(url).path).lower())
    )
    return next(
        (
            word
            for word in reversed(words)
            if word not in ("index", "default", "home", "page")
        ),
        "",
    )


def is_in_section(url: str, section: str) -> bool:
    """A later page of a list belongs wherever the page that linked to it does."""
    parts = urlsplit(url)
    place = unquote(f"{parts.path}?{parts.query}").lower()
    return (
        not section
        or section in re.findall(r"[^\W\d_]+", place)
        or bool(_LATER_PAGE.search(place))
    )


def is_on_site(url: str, home: str) -> bool:
    """On the site whose key is `home`, or on a subdomain or parent domain of it."""
    site = site_key(url)
    return (
        site == home
        or site.endswith(f".{home}")
        or ("." in site and home.endswith(f".{site}"))
    )


def day_in(url: str) -> str | None:
    """The date in a story's path, as in `/2024/05/17/slug`, or the month's last for `/2024/05/slug`."""
    match = next(
        filter(None, (pattern.search(url) for pattern in _DATES_IN_PATH)), None
    )
    return _last_day(*match.groups()) if match else None


def period_end_in(url: str) -> str | None:
    """The last day of the year, month or day that a sitemap is named after."""
    parts = urlsplit(url)
    match = _PERIOD_IN_NAME.search(f"{parts.path}?{parts.query}")
    return _last_day(*match.groups()) if match else None


def _top_name(url: str) -> str | None:
    """The first name in a path, after any language; None if a story follows, as under a section."""
    match = _TOP_PAGE.match(urlsplit(url).path.lower().replace("_", "-"))
    return match[1] if match and not _STORY.search(match[2]) else None


def _last_day(year: str, month: str | None, day: str | None) -> str | None:
    try:
        start = datetime(
            int(year), int(month or 12), int(day or 1), tzinfo=timezone.utc
        )
    except ValueError:
        return None
    last = (
        start
        if day
        else (start + timedelta(days=31)).replace(day=1) - timedelta(days=1)
    )
    return last.date().isoformat()
