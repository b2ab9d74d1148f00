"""Start URLs as people type and paste them."""

import ipaddress
import re
from contextlib import suppress
from urllib.parse import urlsplit

from w3lib.url import safe_url_string

from newsclip.discovery.exceptions import SitesError
from newsclip.urls import WEB_SCHEMES, ascii_host

# Spaces, invisible marks, quotes and brackets that come along with a pasted URL.
_WRAPPING = ' \t\r\n\xa0\u3000\u200b\u200e\u200f\ufeff"<>“”‘’'
# "example.com:8080" has a port where "mailto:desk" has a scheme.
_SCHEME = re.compile(
    r"(?i)([a-z][a-z0-9+.-]*)://|(https?|file|data|javascript|mailto):(?![0-9])"
)
_HOST_NAME = re.compile(r"(?:[a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}\.?")
# Paths may hold commas, so a separator counts only before what can begin a URL.
_SEPARATOR = re.compile(
    r"(?i)\t|[,;](?=[\s,;]|$)"
    r"""|[,; ](?=["']?(?:https?://|www\.|localhost\b|[\d.]{7,15}(?:[:/,;]|$)))"""
    r"""|[,; ](?=["']?(?:[^\W_][\w-]{0,62}\.){1,8}"""  # a bare host name,
    r"""(?!s?html?\b|php\b|aspx?\b)[^\W\d_]{2,24}["']?(?:[:/,; \t]|$))"""  # not a file
)


def split_urls(typed: str) -> list[str]:
    """Split a list such as `a.com, https://b.pl/7,114883,story.html`."""
    parts = map(str.strip, _SEPARATOR.split(typed))
    return [part for part in parts if part.strip("\"'")]


def start_url(typed: str) -> str:
    """Return the http(s) URL that a person means, with any `user:password@`."""
    text = typed.strip(_WRAPPING)
    if text.startswith("'"):  # on its own, a final apostrophe belongs to the path
        text = text.strip(_WRAPPING + "'")
    try:
        return _normalise(text)
    except ValueError as error:
        shown = text.rpartition("@")[2]  # a password may hold any character
        raise SitesError(f"{shown!r} is not a web address: {error}") from None


def _normalise(text: str) -> str:
    prefix = _SCHEME.match(text)
    scheme = (prefix[1] or prefix[2]).lower() if prefix else ""
    if scheme not in ("", *WEB_SCHEMES):
        raise ValueError("only http and https are fetched")
    rest = text[prefix.end() :].lstrip("/") if prefix else text.removeprefix("//")
    parts = urlsplit(f"//{rest}")
    host = _checked_host(parts.hostname or "")
    try:
        port = parts.port
    except ValueError:
        raise ValueError("its port must be a number up to 65535") from None
    if not scheme:
        is_named = port is None and host != "localhost" and not _is_ip_address(host)
        if is_named and "." not in host:
            raise ValueError("a host name such as example.com is expected")
        scheme = "https" if is_named or port == 443 else "http"

    login, at, _ = parts.netloc.rpartition("@")
    netloc = login + at + (f"[{host}]" if ":" in host else host)
    if port not in (None, 443 if scheme == "https" else 80):
        netloc += f":{port}"
    url = parts._replace(scheme=scheme, netloc=netloc, path=parts.path or "/")
    return safe_url_string(url._replace(fragment="").geturl())


def _checked_host(host: str) -> str:
    if not host:
        raise ValueError("it has no host name")
    if _is_ip_address(host):
        return host
    name = ascii_host(host)
    if not _HOST_NAME.fullmatch(name):
        raise ValueError("its host name has an empty part or a stray character")
    if name.rstrip(".").rpartition(".")[2].isdigit():
        raise ValueError("an IP address is four numbers from 0 to 255")
    return name


def _is_ip_address(host: str) -> bool:
    with suppress(ValueError):
        return bool(ipaddress.ip_address(host))
    return False
