"""One id for a story, whichever of its addresses it was met under."""

import hashlib
import re
from functools import lru_cache
from urllib.parse import SplitResult, parse_qsl, unquote, urlencode, urlsplit

_TRACKER = re.compile(
    r"(?:utm|mtm|pk|mc|at|ns|wt|itm|_ga|_hs|hsa|guce)[_.].*|.*clid|_ga|_gl|_hsenc|_hsmi|gbraid|wbraid|igshid"
    r"|mkt_tok|cmp|cmpid|ocid|icid|intcmp|ito|ncid|smid|smtyp|xtor|mbid|ftag|traffic_source|guccounter"
    r"|ref|ref_src|referrer|phpsessid|jsessionid|sessionid|session_id",
    re.IGNORECASE,
)
_PATH_SESSION = re.compile(r";jsessionid=[^/]*", re.IGNORECASE)
_EDITION_PREFIX = re.compile(r"^(?:www\d?|m|mobile|amp)\.(?=[^.]+\.)")
_AMP_IN_PATH = re.compile(r"/amp(?=/|$)|[._-]amp(?=\.html?$)|\.amp$")
_AMP_PARAMETERS = {
    ("outputtype", "amp"),
    ("output", "amp"),
    ("format", "amp"),
    ("view", "amp"),
}
_ID_PARAMETER = re.compile(
    r"(?:.*id|p|n|no|num|ref|article|story|post|news|item|slug)", re.IGNORECASE
)
_INDEX_FILE = re.compile(r"/(?:index|default|home)(?:\.\w{2,5})?$")
# A section is named in a word or two; a story has a number, or a slug of three words or more.
_NAMES_A_STORY = re.compile(r"\d{3}|[^\W_][-_][^\W_]{1,40}[-_][^\W_]")
_VIEW_OF_A_STORY = re.compile(r"(?:/(?:print|all|full|page|\d{1,2}))+")


def digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()[:32]


def story_id(url: str | None, canonical_url: str | None, content_hash: str) -> str:
    """From the canonical address where that can be believed, or else from the page's own."""
    if url and canonical_url and is_credible(canonical_url, url):
        return digest(_story_key(canonical_url))
    if url or (canonical_url and not _is_front_page(_split(canonical_url))):
        return digest(_story_key(url or canonical_url or ""))
    return digest(content_hash)


def is_credible(canonical_url: str, url: str) -> bool:
    """A page may name another address on its own site, unless that looks like a slip in a template."""
    if site_key(canonical_url) != site_key(url):
        return False
    canonical, own = (
        _split(f"//{_story_key(canonical_url)}"),
        _split(f"//{_story_key(url)}"),
    )
    if canonical == own:
        return True
    if _is_front_page(canonical):
        return False
    if canonical.path == own.path:
        # `article.php?id=7` is not `article.php`, nor `article.php?id=1`.
        dropped = set(parse_qsl(own.query)) - set(parse_qsl(canonical.query))
        is_named = not canonical.query and _NAMES_A_STORY.search(canonical.path)
        return bool(is_named) or not any(
            _ID_PARAMETER.fullmatch(name) for name, _ in dropped
        )
    if own.path.startswith(f"{canonical.path}/"):
        is_view = (
            _VIEW_OF_A_STORY.fullmatch(own.path, len(canonical.path))
            and canonical.path.count("/") > 1
        )
        return bool(is_view or re.search(r"\d{5}|[-_][^/]+[-_][^/]+$", canonical.path))
    return True


@lru_cache(maxsize=2_048)  # a visit asks for the same few keys many times
def address_key(url: str) -> str:
    """What the spellings of one address share: no scheme, `www.`, trackers, fragment or closing slash."""
    parts = _split(url)
    path = unquote(_PATH_SESSION.sub("", parts.path), errors="backslashreplace").rstrip(
        "/"
    )
    key = _netloc(parts).removeprefix("www.") + path.replace("?", "%3F").replace(
        "#", "%23"
    )
    if not parts.query:
        return key
    pairs = parse_qsl(parts.query, keep_blank_values=True, encoding="latin-1")
    query = urlencode(
        sorted(pair for pair in pairs if not _is_tracker(*pair)),
        encoding="latin-1",
        errors="replace",
    )
    return f"{key}?{query}" if query else key


def without_trackers(url: str) -> str:
    """The address as it was written, but for its tracking parameters and fragment."""
    address, _, query = url.partition("#")[0].partition("?")
    kept = [
        pair
        for pair in query.split("&")
        if pair and not _is_tracker(*pair.partition("=")[::2])
    ]
    return f"{address}?{'&'.join(kept)}" if kept else address


def site_key(url: str) -> str:
    """The host and port, alike for a site's mobile and AMP editions."""
    return _EDITION_PREFIX.sub("", _netloc(_split(url)))


def is_amp(url: str) -> bool:
    key = address_key(url)
    return key.startswith("amp.") or _story_key(url) != _EDITION_PREFIX.sub("", key)


def _story_key(url: str) -> str:
    address, _, query = _EDITION_PREFIX.sub("", address_key(url)).partition("?")
    pairs = [
        pair
        for pair in query.split("&")
        if pair and not _is_amp_parameter(*pair.lower().split("=", 1))
    ]
    return _AMP_IN_PATH.sub("", address) + (f"?{'&'.join(pairs)}" if pairs else "")


def _is_amp_parameter(name: str, value: str) -> bool:
    return name in ("amp", "_amp") or (name, value) in _AMP_PARAMETERS


def _is_tracker(name: str, value: str) -> bool:
    # On some sites `ref=48213` is the story's number.
    return bool(_TRACKER.fullmatch(name)) and not (
        name.lower() == "ref" and re.search(r"\d{3}|^\d+$", value)
    )


def _is_front_page(parts: SplitResult) -> bool:
    return not parts.query and not _INDEX_FILE.sub("", parts.path).strip("/")


def _netloc(parts: SplitResult) -> str:
    return re.sub(
        r"\.?(?::(?:80|443))?$", "", parts.netloc.rpartition("@")[2].lower(), count=1
    )


def _split(url: str) -> SplitResult:
    try:
        return urlsplit(url)
    except ValueError:
        return SplitResult("", "", url, "", "")
