"""How an outlet is reached: a subscription's cookies and headers, a proxy, a browser.

No message here shows a value, since any of them may be a secret.
"""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, urlsplit

from newsclip.discovery.exceptions import SitesError
from newsclip.urls import WEB_SCHEMES

_VARIABLE = re.compile(r"\$\{([^{}]*)\}")
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)  # RFC 9110, 5.1
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")


@dataclass(frozen=True, kw_only=True, repr=False)
class Access:
    """As the sites file gives it. No file or variable is read until it is needed."""

    cookies: Path | None = None
    headers: dict[str, str] = field(default_factory=dict, hash=False)
    proxy: str | None = None
    browser: bool = False

    def read_headers(self) -> dict[str, str]:
        """Return the headers with each `${NAME}` filled in, or raise `SitesError`."""
        headers = {name: _expand(value) for name, value in self.headers.items()}
        for name, value in headers.items():
            if _CONTROL.search(value):
                raise SitesError(f"the value of {name} must be one line of text")
        return headers

    def read_proxy(self) -> str | None:
        """Return the proxy's URL with each `${NAME}` filled in, or raise likewise."""
        if not self.proxy:
            return None
        scheme, _, rest = _expand(self.proxy).rpartition("://")
        login, at, place = rest.rpartition("@")
        # A password may hold any character. One that is encoded already stays so.
        url = f"{scheme or 'http'}://{quote(login, safe=':%')}{at}{place}"
        try:
            parts = urlsplit(url)
            is_valid = (
                parts.scheme in WEB_SCHEMES and parts.hostname and parts.port != 0
            )
        except ValueError:
            is_valid = False
        if not is_valid or re.search(r"\s", place):
            raise SitesError("must be an HTTP proxy, such as http://proxy.example:3128")
        return url


def parse_headers(value: object) -> dict[str, str]:
    """Take a table, or lines of `Name: value`."""
    if isinstance(value, str):
        lines = [line.partition(":") for line in value.splitlines() if line.strip()]
        value = {name.strip(): text if colon else None for name, colon, text in lines}
    if not isinstance(value, dict) or not all(
        _HEADER_NAME.fullmatch(name) and type(text) in (str, int)
        for name, text in value.items()
    ):
        raise ValueError(
            'must be a table such as { X-Key = "${KEY}" }, or lines of Name: value'
        )
    return {name.title(): str(text).strip() for name, text in value.items()}


def parse_proxy(value: object) -> str | None:
    if not isinstance(value, str):
        raise ValueError("must be a proxy's address, in quotes")
    return value.strip() or None


def _expand(template: str) -> str:
    def look_up(variable: re.Match[str]) -> str:
        if not (value := os.environ.get(variable[1], "").strip()):
            raise SitesError(f"the environment variable {variable[1]} is not set")
        return value

    return _VARIABLE.sub(look_up, template)
