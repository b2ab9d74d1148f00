"""Cookie files in the Netscape format, which browsers' add-ons, curl and wget write.

`MozillaCookieJar` is not used: its errors quote the line, secret and all.
"""

import re
from http.cookiejar import Cookie
from pathlib import Path

from w3lib.encoding import html_to_unicode

from newsclip.discovery.exceptions import SitesError

# Spaces may stand for the tabs, which do not survive being pasted.
_COOKIE = re.compile(
    r"(?P<domain>[\w.:\[\]-]+)\s+(?P<subdomains>true|false)\s+(?P<path>/\S*)\s+"
    r"(?P<secure>true|false)\s+(?:(?P<expires>-?\d{1,20})(?:\.\d+)?\s+)?"
    r"(?P<name>\S+)\s*(?P<value>[^\x00-\x1f\x7f]*)",
    re.IGNORECASE,
)


def read_cookies(path: Path) -> list[Cookie]:
    """Return the cookies, expired ones included, or raise `SitesError`."""
    try:  # not by `read_text`, whose warning about an encoding quotes the file
        text = html_to_unicode(None, path.read_bytes())[1]
    except OSError as error:
        raise SitesError(f"{path}: {error.strerror}") from None
    cookies = []
    for number, written in enumerate(text.splitlines(), 1):
        line = written.strip().removeprefix("#HttpOnly_")
        if not line or line.startswith("#"):
            continue
        if not (fields := _COOKIE.fullmatch(line)):
            raise SitesError(
                f"{path}, line {number}: this is not a cookie in the Netscape format; "
                "export the cookies as cookies.txt"
            )
        cookies.append(_cookie(fields))
    if not cookies:
        raise SitesError(f"{path}: the file holds no cookie")
    return cookies


def _cookie(fields: re.Match[str]) -> Cookie:
    # Written as `http.cookiejar` would store it, so that a site can renew it.
    host = re.sub(r":\d+$", "", fields["domain"].lower().lstrip("."))
    covers_subdomains = "." in host and (
        fields["subdomains"].lower() == "true" or fields["domain"].startswith(".")
    )
    domain = f".{host}" if covers_subdomains else host
    return Cookie(
        version=0,
        name=fields["name"],
        value=fields["value"],
        port=None,
        port_specified=False,
        domain=domain if "." in domain else f"{domain}.local",
        domain_specified=covers_subdomains,
        domain_initial_dot=covers_subdomains,
        path=fields["path"],
        path_specified=True,
        secure=fields["secure"].lower() == "true",
        expires=max(int(fields["expires"] or 0), 0) or None,  # 0 is for the session
        discard=False,
        comment=None,
        comment_url=None,
        rest={},
    )
