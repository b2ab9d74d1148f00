"""The licence that a page declares, and its requests not to be mined or archived."""

import re
from collections.abc import Iterable
from typing import Any

from lxml.etree import XPath

from newsclip.extraction.dom import Page
from newsclip.extraction.metadata import meta_tags
from newsclip.extraction.metadata.declared import Declared

MAX_LICENSE_LENGTH = 300  # a name or a URL, and not the terms themselves
OUR_NAME = "newsclip"

_OPT_OUTS = {"noai", "noimageai", "noarchive", "nocache", "nosnippet"}
# "googlebot: noarchive" speaks to one crawler. These directives have a colon too.
_CRAWLER = re.compile(r"\s*(?!max-|unavailable_after)([a-z][\w-]*)\s*:(.*)", re.DOTALL)
_CREATIVE_COMMONS = re.compile(r"(?i)creative ?commons|\bcc[ -]?(?:by|0)\b")
_LICENSE_ANCHORS = XPath("descendant::a/@rel[contains(., 'icense')]/..")
_OTHER_WORKS = ("figure", "figcaption", "aside")


def find_license(page: Page, declared: Declared) -> str | None:
    """Return the licence's URL, or else its name."""
    written = declared.linked("license", "url") or declared.linked("license", "@id")
    written += declared.all_of(meta_tags.LICENSE)
    # These tags mostly hold a copyright notice, which is no licence.
    written += filter(_CREATIVE_COMMONS.search, declared.all_of(meta_tags.RIGHTS))
    if name := next((one for one in written if len(one) <= MAX_LICENSE_LENGTH), None):
        return name
    anchors: Any = _LICENSE_ANCHORS(page.root)
    for link in (*declared.license_links, *anchors):
        is_license = (
            link.get("href") and "license" in link.get("rel", "").lower().split()
        )
        if is_license and next(link.iterancestors(*_OTHER_WORKS), None) is None:
            return page.resolve(link.get("href"))
    return None


def opt_outs_in_tags(declared: Declared) -> list[str]:
    reservation = declared.first_of("tdm-reservation")
    return opt_outs_in_headers(declared.all_of(f"robots {OUR_NAME}"), reservation)


def opt_outs_in_headers(
    x_robots_tags: Iterable[str], tdm_reservation: str | None = None
) -> list[str]:
    """Return the opt-outs, sorted, in `X-Robots-Tag` and `TDM-Reservation` values."""
    found = {"tdm-reservation"} if (tdm_reservation or "").strip() == "1" else set()
    for value in x_robots_tags:
        crawler = OUR_NAME
        for directive in re.split("[,;]", value.lower()):
            if named := _CRAWLER.match(directive):
                crawler, directive = named.groups()
            if crawler == OUR_NAME:
                found |= _OPT_OUTS.intersection(directive.split())
    return sorted(found)
