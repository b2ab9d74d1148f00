"""The part of a URL that says which story it is: no slug, and no idle parameter."""

import re
from urllib.parse import parse_qsl

from newsclip.urls.identity import ID_PARAMETER, address_key, digest

# An id, but no year or day.
_NUMBER = re.compile(r"(?<!\d)(?!(?:19|20)\d\d(?:[01]\d[0-3]\d)?(?!\d))\d{4,}")


def place_of(url: str) -> str:
    """Return `site/77120` for `site/story/77120/any-slug?cb=4`. It is only a hint."""
    path, _, query = address_key(url).partition("?")
    site, _, rest = path.partition("/")
    ids = "&".join(f"{k}={v}" for k, v in parse_qsl(query) if ID_PARAMETER.fullmatch(k))
    number = max(_NUMBER.findall(rest), key=len, default=None)
    return (f"{site}/{number}" if number else path) + (ids and f"?{ids}")


def place_note_of(url: str) -> str | None:
    """Return the name of the place's note. A URL that is its own place needs none."""
    place = place_of(url)
    return None if place == address_key(url) else digest(place)[:12]
