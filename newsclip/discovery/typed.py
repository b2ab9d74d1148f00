"""Addresses, ages and dates as people type them."""

import ipaddress
import re
from contextlib import suppress
from datetime import datetime, timedelta, timezone
from urllib.parse import urlsplit

import idna
from w3lib.url import safe_url_string

from newsclip.discovery.listing import as_datetime, iso_date, numeric_readings
from newsclip.urls import WEB_SCHEMES

_UNITS = {
    1: ("s", "sec", "secs", "second", "seconds"),
    60: ("m", "min", "mins", "minute", "minutes"),
    3_600: ("h", "hr", "hrs", "hour", "hours"),
    86_400: ("d", "day", "days"),
    7 * 86_400: ("w", "wk", "week", "weeks"),
    31 * 86_400: ("mo", "month", "months"),
    366 * 86_400: ("y", "yr", "year", "years"),
}
_SECONDS = {unit: seconds for seconds, units in _UNITS.items() for unit in units}
_AMOUNT = r"([0-9]{1,9}(?:\.[0-9]{1,9})?) ?([a-z]{1,7}) ?"

# Spaces, invisible marks, quotes and brackets that come along when an address is pasted.
_WRAPPING = ' \t\r\n\xa0\u3000\u200b\u200e\u200f\ufeff"<>“”‘’'
# "example.com:8080" has a port where "mailto:desk" has a scheme.
_SCHEME = re.compile(
    r"([a-z][a-z0-9+.-]*)://|(https?|file|data|javascript|mailto):(?![0-9])",
    re.IGNORECASE,
)
_HOST_NAME = re.compile(r"(?:[a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}\.?")
_LOGIN = re.compile(r"(^|//)[^/\s]*@")


class SitesError(ValueError):
    """A mistake in a sites file, a start URL or a date. The message names its place and cause."""


def without_login(typed: str) -> str:
    return _LOGIN.sub(r"\1", typed, count=1)


def start_url(typed: str) -> str:
    """The http(s) address that a person means. It keeps `user:password@`, which `Site` sets apart."""
    text = typed.strip(_WRAPPING)
    if text.startswith("'"):  # on its own, a final apostrophe belongs to the path
        text = text.strip(_WRAPPING + "'")
    try:
        return _start_url(text)
    except ValueError as error:
        # A password may hold any character, so nothing before the last "@" is safe to show.
        raise SitesError(
            f"{text.rpartition('@')[2]!r} is not a web address: {error}"
        ) from None


def _start_url(text: str) -> str:
    prefix = _SCHEME.match(text)
    scheme = (prefix[1] or prefix[2]).lower() if prefix else ""
    if scheme not in ("", *WEB_SCHEMES):
        raise ValueError("only http and https are fetched")
    parts = urlsplit(
        "//" + (text[prefix.end() :].lstrip("/") if prefix else text.removeprefix("//"))
    )
    host = _ascii_host(parts.hostname or "")
    try:
        port = parts.port
    except ValueError:
        raise ValueError("its port must be a number up to 65535") from None
    is_local = host == "localhost" or _is_ip_address(host)
    if not scheme and not is_local and port is None and "." not in host:
        raise ValueError("a host name such as example.com is expected")
    scheme = scheme or (
        "https" if port == 443 or (port is None and not is_local) else "http"
    )

    login, at, _ = parts.netloc.rpartition("@")
    netloc = login + at + (f"[{host}]" if ":" in host else host)
    if port not in (None, 443 if scheme == "https" else 80):
        netloc += f":{port}"
    return safe_url_string(
        parts._replace(
            scheme=scheme, netloc=netloc, path=parts.path or "/", fragment=""
        ).geturl()
    )


def _ascii_host(host: str) -> str:
    if not host:
        raise ValueError("it has no host name")
    if _is_ip_address(host):
        return host
    # The standard library's codec is IDNA 2003, which takes straße.de to another owner's strasse.de.
    name = host if host.isascii() else idna.encode(host, uts46=True).decode()
    if not _HOST_NAME.fullmatch(name):
        raise ValueError(
            "its host name has a space, an empty part or a stray character"
        )
    if name.rstrip(".").rpartition(".")[2].isdigit():
        raise ValueError("an IP address is four numbers from 0 to 255")
    return name


def _is_ip_address(host: str) -> bool:
    with suppress(ValueError):
        return bool(ipaddress.ip_address(host))
    return False


def parse_duration(text: str) -> timedelta:
    """A length of time such as 30m, 12h, 1h30m or "3 days"."""
    words = " ".join(text.lower().split())
    amounts = (
        re.findall(_AMOUNT, words)
        if re.fullmatch(f"(?:{_AMOUNT}){{1,4}}", words)
        else []
    )
    if amounts and all(unit in _SECONDS for _, unit in amounts):
        with suppress(OverflowError):
            return timedelta(
                seconds=sum(float(number) * _SECONDS[unit] for number, unit in amounts)
            )
    raise SitesError(
        f"{text!r} is not a length of time; write it like 30m, 12h, 3d or 2w"
    )


def parse_since(text: str, now: datetime | None = None) -> datetime:
    """An age (3d, 12h) or a date, as an aware datetime. A date without a zone is in UTC."""
    now = now or datetime.now(timezone.utc)
    words = " ".join(text.lower().split())
    if words in ("today", "yesterday"):
        return now.replace(hour=0, minute=0, second=0, microsecond=0) - timedelta(
            days=words != "today"
        )
    with suppress(SitesError, OverflowError):
        return now - parse_duration(words.removesuffix(" ago"))
    if len(readings := numeric_readings(words)) > 1:
        raise SitesError(f"{text!r} is ambiguous; write {' or '.join(readings)}")
    if stamp := iso_date(re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", words)):
        return as_datetime(stamp)
    raise SitesError(
        f"{text!r} is neither an age such as 12h or 3d nor a date such as 2026-01-31"
    )
