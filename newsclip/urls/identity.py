"""One id for a story, whichever of its URLs it was found under."""

import hashlib
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any
from urllib.parse import parse_qsl, unquote, urlencode

from newsclip.urls import (
    EDITION_PREFIX,
    is_same_site,
    is_tracker,
    netloc_of,
    site_key,
    split_url,
)
from newsclip.urls.hints import is_front_page, looks_like_story

_PATH_SESSION = re.compile(r";jsessionid=[^/]*", re.IGNORECASE)
_AMP_IN_PATH = re.compile(r"/amp(?=/|$)|[._-]amp(?=\.html?$)|\.amp$")
_AMP_PARAMETER = re.compile(r"(?i)_?amp=.*|(?:outputtype|output|format|view)=amp")
ID_PARAMETER = re.compile(r"(?i).*id|p|n|no|num|ref|article|story|post|news|item|slug")
_VIEW_OF_A_STORY = re.compile(r"(?:/(?:print|all|full|page|\d{1,2}))+")


def digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()[:32]


def story_id(url: str | None, canonical_url: str | None, content_hash: str) -> str:
    """Return an id from a credible canonical URL, the page's URL, or else its text."""
    if canonical_url and (
        is_credible(canonical_url, url) if url else not is_front_page(canonical_url)
    ):
        url = canonical_url
    return digest(_story_key(url) if url else content_hash)


def twin_key(record: Mapping[str, Any]) -> str:
    """Return a key for the same text under the same path, whatever the query."""
    path = address_key(record.get("canonical_url") or record["url"]).partition("?")[0]
    return digest(site_key(record["url"]), path, record["content_hash"])


def is_credible(canonical_url: str, url: str) -> bool:
    """Return whether a canonical URL is on the page's site and no template's slip."""
    if not is_same_site(canonical_url, url):
        return False
    canonical, own = (split_url(f"//{_story_key(one)}") for one in (canonical_url, url))
    if canonical == own:
        return True
    if is_front_page(canonical.geturl()):
        return False
    path = canonical.path
    if path == own.path:
        if not canonical.query and (
            looks_like_story(path) or re.search(r"\d{3}", path)
        ):
            return True
        # `article.php?id=7` is not `article.php`, nor `article.php?id=1`.
        dropped = set(parse_qsl(own.query)) - set(parse_qsl(canonical.query))
        return not any(ID_PARAMETER.fullmatch(name) for name, _ in dropped)
    if own.path.startswith(f"{path}/"):  # it may be the story's section
        is_view = _VIEW_OF_A_STORY.fullmatch(own.path, len(path)) and "/" in path[1:]
        ends_in_story = looks_like_story(path[path.rfind("/") :])
        return bool(is_view or ends_in_story or re.search(r"\d{5}", path))
    return True


@lru_cache(maxsize=2_048)  # a crawl asks for the same few keys many times
def address_key(url: str) -> str:
    """Return a URL without scheme, `www.`, trackers, fragment or closing slash."""
    parts = split_url(url)
    path = unquote(_PATH_SESSION.sub("", parts.path), errors="backslashreplace")
    path = path.rstrip("/").replace("?", "%3F").replace("#", "%23")
    key = netloc_of(parts).removeprefix("www.") + path
    if not parts.query:
        return key
    pairs = parse_qsl(parts.query, keep_blank_values=True, encoding="latin-1")
    kept = sorted(pair for pair in pairs if not is_tracker(*pair))
    query = urlencode(kept, encoding="latin-1", errors="replace")
    return f"{key}?{query}" if query else key


def is_amp(url: str) -> bool:
    key = address_key(url)
    return key.startswith("amp.") or _story_key(url) != EDITION_PREFIX.sub("", key)


def _story_key(url: str) -> str:
    path, _, query = EDITION_PREFIX.sub("", address_key(url)).partition("?")
    query = "&".join(p for p in query.split("&") if not _AMP_PARAMETER.fullmatch(p))
    return _AMP_IN_PATH.sub("", path) + (query and f"?{query}")
