"""Addresses found in pages, which may be malformed or lead anywhere."""

import re
from collections.abc import Collection
from urllib.parse import quote, urljoin, urlsplit

from w3lib.url import safe_url_string

WEB_SCHEMES = ("http", "https")

# Most links are a plain path that needs no escaping; parsing them would cost a tenth of an extraction.
_ORIGIN = re.compile(r"https?://(?P<host>[a-z0-9][a-z0-9.-]{0,60})(?=/)")
_PLAIN_PATH = re.compile(
    r"/(?!/)[\w/.~%,+=&-]*(?:\?[\w/.~%,+=&:-]+)?(?:#[\w-]+)?", re.ASCII
)
_USERINFO = re.compile(r"^([^/?#]*//)[^/?#]*@")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def absolute_url(reference: str | None, base: str | None) -> str | None:
    """The http(s) address that a reference leads to, without credentials; None for anything else."""
    if not reference or not reference.strip():
        return None
    if base and reference[0] == "#":
        reference = base.partition("#")[0] + reference
    own = _ORIGIN.match(reference)
    origin, path = (
        own or _ORIGIN.match(base or ""),
        reference[own.end() if own else 0 :],
    )
    if origin and _PLAIN_PATH.fullmatch(path) and "/." not in path and "//" not in path:
        return origin[0] + path
    try:
        parts = urlsplit(
            safe_url_string(urljoin(base or "", reference.strip()), quote_path=False)
        )
    except ValueError:
        return None
    if parts.scheme not in WEB_SCHEMES or not parts.hostname:
        return None
    path = _UNPRINTABLE.sub(lambda found: quote(found[0]), parts.path)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], path=path).geturl()


def without_userinfo(url: str) -> str:
    """The address as it was written, less any `user:password@`."""
    return _USERINFO.sub(r"\1", url) if "@" in url else url


def host_of(url: str | None) -> str:
    """The host name in lower case, or an empty string."""
    if plain := _ORIGIN.match(url or ""):
        return plain["host"]
    try:
        return urlsplit(url or "").hostname or ""
    except ValueError:
        return ""


def domains_of(host: str) -> list[str]:
    """A host and each domain above it, the most specific first."""
    domains = [host]
    while "." in domains[-1]:
        domains.append(domains[-1].partition(".")[2])
    return domains


def is_hosted_on(url: str | None, domains: Collection[str]) -> bool:
    """Compares whole labels, so that `youtube.com.example` and `notyoutube.com` do not pass."""
    return any(map(domains.__contains__, domains_of(host_of(url))))
