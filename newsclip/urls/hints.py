"""What a URL suggests about its page, before that is fetched."""

import re
from datetime import datetime, timedelta
from urllib.parse import unquote

from newsclip.text.dates import MONTHS, valid_day
from newsclip.text.languages import any_word, words
from newsclip.urls import is_within_site, site_key, split_url, without_trackers

Period = tuple[datetime, datetime]  # its first moment, and the first one after it

_MEDIA = """jpg jpeg png gif webp avif svg ico bmp tif tiff psd eps ai mp3 m4a wav ogg
    aac wma aiff mp4 m4v mov avi mpg wmv webm flv swf 3gp m3u8 pdf doc docx xls xlsx
    ppt pptx pps odt ods odp zip rar 7z tar gz bz2 xz iso dmg apk exe msi bin jar css
    js json rss woff2"""
_MEDIA_ENDINGS = tuple(f".{extension}" for extension in _MEDIA.split())
_SITE_PAGES = frozenset(words("urls.site_pages"))
_WALLS = _SITE_PAGES.union(words("urls.walls"))

_LANGUAGE = "[a-z]{2}(?:-[a-z]{2})?"
_FRONT_PAGE = re.compile(r"/*(?:(?:index|default|home)(?:\.\w{2,5})?/?)?")
_STORY = re.compile(
    r"\d{5}|\d{3}\.s?html?|(?=[a-f]*\d)[\da-f]{8}|[^\W_][-_][^\W_]{1,40}[-_][^\W_]"
    r"|/(?:19|20)\d\d/\d\d?/(?:\d\d?/)?[^/]*[^\d/]"
)
_TOP_PAGE = re.compile(
    rf"(?:/(?:{_LANGUAGE}|pages?|info|help|legal|users?)(?=/.))?/([^/.]*)(.*)"
)
_INDEX_SITEMAP = re.compile(
    rf"(?:(?:wp-)?sitemap[-_.])?{any_word('urls.index_sitemaps')}"
    r"(?:[-_]sitemap)?[-_]?\d*"
    r"|page-sitemap\d*|wp-sitemap-(?:taxonomies|posts-page)-.*"
)
_ARCHIVE = re.compile(
    rf"/(?:{any_word('urls.index_sitemaps')}/[^/]+|(?:19|20)\d\d(?:/\d\d?){{0,2}})/?"
)
_LATER_PAGE = re.compile(r"(?:page|seite|pagina|offset|start|[?&]p)\w{0,4}[-_/=]?\d")
_WORD = re.compile(r"[^\W\d_]+")
_YEAR = r"(19[89]\d|20\d\d)"
_DAY = re.compile(
    rf"/{_YEAR}[-/](\d\d?|[a-z]{{3}})/(\d\d?)/|/{_YEAR}/?(\d\d)-?(\d\d)/"
    rf"|(?<![\da-z]){_YEAR}[-_](\d\d)[-_](\d\d)(?![\da-z])"
)
_DAY_FIRST = re.compile(rf"/(1[3-9]|2\d|3[01])[-.](\d\d)[-.]{_YEAR}(?![\da-z])")
_MONTH = re.compile(rf"/{_YEAR}/([01]\d)/(?=[^/])")
_PERIOD = re.compile(
    rf"(?<!\d){_YEAR}(?:(?:[-_/.]|&m\w{{0,4}}=)?(0[1-9]|1[0-2])"
    r"(?:(?:[-_/.]|&d\w{0,2}=)?([0-3]\d))?)?(?!\d)"
)
_SHORT_SPAN = re.compile(r"(?<!\d)(20[12]\d[-_])(1[3-9]|[23]\d)(?!\d)")  # 2020-26
_OPEN_ENDED = re.compile(
    r"(?:since|after|from|before|until)[-_=/]?\d{4}|present|onward"
)


def is_front_page(url: str, *, any_language: bool = False) -> bool:
    """Return whether a URL is its site's root, or with `any_language` also `/de/`."""
    parts = split_url(without_trackers(url))
    path = re.sub(rf"^/{_LANGUAGE}\b", "", parts.path) if any_language else parts.path
    return not parts.query and bool(_FRONT_PAGE.fullmatch(path))


def looks_like_story(url: str) -> bool:
    """Return whether a URL has an id, a slug of three words, or a name under a date."""
    parts = split_url(url)
    return bool(_STORY.search(parts.path) or re.search(r"id=\d+(?:&|$)", parts.query))


def is_media(url: str) -> bool:
    return split_url(url).path.lower().endswith(_MEDIA_ENDINGS)


def is_site_page(url: str) -> bool:
    """Return whether a URL is about the site itself: the imprint, terms or login."""
    return _top_name(url) in _SITE_PAGES


def is_archive(url: str) -> bool:
    """Return whether a URL names the page of a tag, category, author or month."""
    return bool(_ARCHIVE.fullmatch(split_url(url).path.lower()))


def is_diversion(url: str, asked: str) -> bool:
    """Return whether a redirect from `asked` to `url` withholds the page."""
    if is_front_page(url):
        return looks_like_story(asked)
    parts, path, name = split_url(url), split_url(asked).path, _top_name(url)
    if name in _WALLS and name != _top_name(asked):
        return True
    leads_back = len(path) > 1 and unquote(path) in unquote(parts.query)
    return leads_back and parts.path != path and not looks_like_story(url)


def lists_no_stories(sitemap: str) -> bool:
    """Return whether a sitemap is named for tag, category or author pages."""
    name = split_url(sitemap).path.rpartition("/")[2].lower()
    return bool(_INDEX_SITEMAP.fullmatch(re.sub(r"\.xml(?:\.gz)?$", "", name)))


def section_of(url: str) -> str:
    """Return `world` for `/news/world/index.html`, and "" for a whole site."""
    path = re.sub(r"\.\w{2,5}$", "", unquote(split_url(url).path).lower())
    names = reversed(_WORD.findall(path))
    return next((n for n in names if n not in ("index", "default", "home", "page")), "")


def is_in_section(url: str, section: str) -> bool:
    """A later page of a list belongs wherever the page that linked to it does."""
    parts = split_url(url)
    place = unquote(f"{parts.path}?{parts.query}").lower()
    return section in ("", *_WORD.findall(place)) or bool(_LATER_PAGE.search(place))


def is_on_site(url: str, home: str) -> bool:
    """Return whether a URL is on the site with the key `home`, or above or below it."""
    site = site_key(url)
    return is_within_site(url, home) or ("." in site and home.endswith(f".{site}"))


def exact_day_in(url: str) -> datetime | None:
    """Return the day in a path such as `/2024/03/05/floods`."""
    path = split_url(url).path.lower()
    if match := _DAY.search(path):
        year, month, day = filter(None, match.groups())
    elif match := _DAY_FIRST.search(path):
        day, month, year = match.groups()
    else:
        return None
    number = int(month) if month.isdigit() else MONTHS.get(month, 0)
    return valid_day(int(year), number, int(day))


def day_in(url: str) -> str | None:
    """Return the day in a story's path, or the month's last for `/2024/05/floods`."""
    if day := exact_day_in(url):
        return day.date().isoformat()
    match = _MONTH.search(url)
    return _last_day(_period(match[1], match[2], "")) if match else None


def period_in(url: str) -> Period | None:
    """Return the year, month, day or span of them that a sitemap is named after."""
    parts = split_url(url)
    name = _SHORT_SPAN.sub(r"\g<1>20\2", f"{parts.path}?{parts.query}".lower())
    periods = [p for numbers in _PERIOD.findall(name) if (p := _period(*numbers))]
    if not periods or (len(periods) == 1 and _OPEN_ENDED.search(name)):
        return None
    return min(start for start, _ in periods), max(end for _, end in periods)


def _period(year: str, month: str, day: str) -> Period | None:
    if not (start := valid_day(int(year), int(month or 1), int(day or 1))):
        return None
    if day:
        return start, start + timedelta(days=1)
    return start, (start + timedelta(days=31 if month else 366)).replace(day=1)


def _last_day(period: Period | None) -> str | None:
    return (period[1] - timedelta(days=1)).date().isoformat() if period else None


def _top_name(url: str) -> str | None:
    """Return the path's first name after any language, unless a story follows it."""
    match = _TOP_PAGE.match(split_url(url).path.lower().replace("_", "-"))
    return match[1] if match and not _STORY.search(match[2]) else None
