"""URLs found in pages, which may be malformed or lead anywhere.

Two URLs can belong together in three ways, each wider than the last:

- `is_same_host`: one name and port. A request's own secrets go no further.
- `is_same_site`: one `site_key`, which joins `www.`, mobile and AMP editions.
- `is_within_site`: also the site's subdomains. `hints.is_on_site` adds those above it.
"""

import re
from collections.abc import Collection
from contextlib import suppress
from urllib.parse import SplitResult, quote, urljoin, urlsplit

import idna
from w3lib.url import safe_url_string

WEB_SCHEMES = ("http", "https")

# Most links are plain paths. Parsing them would cost a tenth of an extraction.
_ORIGIN = re.compile(r"https?://(?P<host>[a-z0-9][a-z0-9.-]{0,60})(?=/)")
_PLAIN_PATH = re.compile(
    r"/(?!/)[\w/.~%,+=&-]*(?:\?[\w/.~%,+=&:-]+)?(?:#[\w-]+)?", re.ASCII
)
_USERINFO = re.compile(r"^([^/?#]*//)[^/?#]*@")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
EDITION_PREFIX = re.compile(r"^(?:www\d?|m|mobile|amp)\.(?=[^.]+\.)")
_TRACKER = re.compile(
    r"(?i)(?:utm|mtm|pk|mc|at|ns|wt|itm|_ga|_hs|hsa|guce)[_.].*|.*clid|_ga|_gl|_hsenc"
    r"|_hsmi|gbraid|wbraid|igshid|mkt_tok|cmp|cmpid|ocid|icid|intcmp|ito|ncid|smid"
    r"|smtyp|xtor|mbid|ftag|traffic_source|guccounter|ref|ref_src|referrer|phpsessid"
    r"|jsessionid|sessionid|session_id"
)


def split_url(url: str) -> SplitResult:
    """Split a URL. One that is malformed counts as a path."""
    try:
        return urlsplit(url)
    except ValueError:
        return SplitResult("", "", url, "", "")


def absolute_url(reference: str | None, base: str | None) -> str | None:
    """Return the http(s) URL that a link leads to, without credentials, or None."""
    if not reference or not reference.strip():
        return None
    if base and reference[0] == "#":
        reference = base.partition("#")[0] + reference
    own = _ORIGIN.match(reference)
    origin = own or _ORIGIN.match(base or "")
    path = reference[own.end() if own else 0 :]
    if origin and _PLAIN_PATH.fullmatch(path) and "/." not in path and "//" not in path:
        return origin[0] + path
    try:
        parts = urlsplit(urljoin(base or "", reference.strip()))
        if not parts.netloc.isascii():  # w3lib 2.5 would use Python's codec
            host, colon, port = parts.netloc.rpartition("@")[2].partition(":")
            with suppress(ValueError):  # an emoji, which only that codec takes
                parts = parts._replace(netloc=ascii_host(host) + colon + port)
        parts = urlsplit(safe_url_string(parts.geturl(), quote_path=False))
    except ValueError:
        return None
    if parts.scheme not in WEB_SCHEMES or not parts.hostname:
        return None
    path = _UNPRINTABLE.sub(lambda found: quote(found[0]), parts.path)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], path=path).geturl()


def without_userinfo(url: str) -> str:
    """Return a URL as written, less any `user:password@`."""
    return _USERINFO.sub(r"\1", url) if "@" in url else url


def without_trackers(url: str, also: Collection[str] = ()) -> str:
    """Return a URL as written, less its tracking parameters and fragment."""
    path, _, query = url.partition("#")[0].partition("?")
    kept = [p for p in query.split("&") if p and not is_tracker(*p.partition("=")[::2])]
    kept = [pair for pair in kept if pair.partition("=")[0] not in also]
    return f"{path}?{'&'.join(kept)}" if kept else path


def is_tracker(name: str, value: str) -> bool:
    # On some sites `ref=48213` is the story's number.
    is_number = name.lower() == "ref" and re.search(r"\d{3}|^\d+$", value)
    return bool(_TRACKER.fullmatch(name)) and not is_number


def ascii_host(host: str) -> str:
    """Return a host name as browsers encode it, or raise `ValueError`.

    Python's own codec is IDNA 2003, which takes straße.de to another's strasse.de.
    """
    return host.lower() if host.isascii() else idna.encode(host, uts46=True).decode()


def host_of(url: str | None) -> str:
    """Return the host name in lower case, or an empty string."""
    plain = _ORIGIN.match(url or "")
    return plain["host"] if plain else split_url(url or "").hostname or ""


def netloc_of(parts: SplitResult) -> str:
    """Return the host in lower case, with its port unless that is a default."""
    netloc = parts.netloc.rpartition("@")[2].lower()
    return re.sub(r"\.?(?::(?:80|443))?$", "", netloc, count=1)


def port_of(url: str) -> int | None:
    """Return None for the default ports, on which http and https are one site."""
    port = urlsplit(url).port
    return None if port in (80, 443) else port


def is_same_host(url: str, other: str) -> bool:
    """Compare name and port, as for secrets. http and https count as one."""
    return netloc_of(split_url(url)) == netloc_of(split_url(other))


def is_downgrade(url: str, later: str) -> bool:
    return url.startswith("https:") and not later.startswith("https:")


def site_key(url: str) -> str:
    """Return the host and port, alike for a site's mobile and AMP editions."""
    return EDITION_PREFIX.sub("", netloc_of(split_url(url)))


def is_same_site(url: str, other: str) -> bool:
    return site_key(url) == site_key(other)


def is_within_site(url: str, home: str) -> bool:
    """Return whether a URL is on the site with the key `home`, or below it."""
    return f".{site_key(url)}".endswith(f".{home}")


def domains_of(host: str) -> list[str]:
    """Return a host and each domain above it, the most specific first."""
    domains = [host]
    while "." in domains[-1]:
        domains.append(domains[-1].partition(".")[2])
    return domains


def is_hosted_on(url: str | None, domains: Collection[str]) -> bool:
    """Compare whole labels, so that `notyoutube.com` is not on `youtube.com`."""
    return any(map(domains.__contains__, domains_of(host_of(url))))
