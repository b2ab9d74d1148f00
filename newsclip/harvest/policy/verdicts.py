"""What a short harvest says of an outlet, and what to do about it."""

from collections.abc import Sequence
from typing import Any

from newsclip.harvest.policy import health
from newsclip.harvest.policy.outlet import Outlet
from newsclip.harvest.policy.visit import Record
from newsclip.reasons import Reason
from newsclip.storage.values import DAY, SourceFate, StoryFate
from newsclip.text.dates import timestamp, utc_time

_PARTIAL = ("paywalled", "start_failed", "selector_missed")
_COOKIES = 'cookies = "cookies.txt"'
_REFUSED = (
    "Ask the outlet to let your crawler in. If it admits subscribers or one region, "
    f'add {_COOKIES} or proxy = "http://HOST:PORT"'
)
_ADDRESS = "Check the address, or give the outlet's feed or sitemap as its url"
_LATER = "Try again later"
_ADVICE: dict[str, str] = {
    "http_401": f"Add your login: {_COOKIES}, or a headers table",
    "http_402": f"Add your subscription: {_COOKIES}",
    "http_403": _REFUSED,
    "http_451": 'If it serves your region elsewhere, add proxy = "http://HOST:PORT"',
    "http_429": "Ask more slowly: delay = 5",
    "http_404": _ADDRESS,
    "http_410": _ADDRESS,
    Reason.PAUSED: "Ask more slowly: delay = 5",
    Reason.ROBOTS_TXT: "Ask the outlet to allow your crawler in its robots.txt",
    Reason.PAYWALL: f"Add your subscription: {_COOKIES}",
    Reason.LOGIN: f"Add your subscription: {_COOKIES}",
    Reason.WALL: f"If it asks for consent, give that in a browser and add {_COOKIES}",
    Reason.DIVERTED: f"If it asks for consent or a login, add {_COOKIES}",
    Reason.SCRIPT_SHELL: "browser = true",
    Reason.UNKNOWN_HOST: "Check the spelling of the address",
    Reason.PRIVATE_ADDRESS: "If that host is yours, name it in NEWSCLIP_ALLOW_PRIVATE",
    Reason.PATTERN: "Mend its allow and deny patterns",
    Reason.OFF_SITE: "Add that feed to its urls",
    Reason.UNRESOLVED_LINK: "List the outlets themselves, in place of the aggregator",
    Reason.LISTING: _ADDRESS,
    "nothing_found": _ADDRESS,
    "selector_missed": "Mend or remove its body selector",
    "gone_quiet": "See whether it has moved or closed, and change or remove its url",
}


def verdict(
    outlet: Outlet,
    sources: Sequence[SourceFate],
    stories: Sequence[StoryFate],
    records: Sequence[Record],
    are_newest: bool,
    now: float,
) -> dict[str, Any]:
    """`are_newest` says that the stories which were fetched are the outlet's latest."""
    days = [int(one.published // DAY) for one in stories if one.published]
    if are_newest and sources:  # their dates then tell as much as a feed's
        sources = [sources[0]._replace(days=[*sources[0].days, *days]), *sources[1:]]
    flags = health.flags(outlet, sources, stories, now)
    if not flags and not records:
        flags = [health.Flag("nothing_found", "nothing_found", "none could be read")]
    flag = max(flags, key=lambda one: one.name not in _PARTIAL, default=None)
    is_partial = flag and records and flag.name in _PARTIAL
    last = max([*days, *(day for one in sources for day in one.days)], default=None)
    newest = max(records, key=lambda one: timestamp(one["published"]) or 0, default={})
    return {
        "outlet": outlet.name,
        "verdict": "partial" if is_partial else "broken" if flag else "ok",
        "cause": flag and str(flag.cause),
        "detail": flag and f"{health.FLAGS[flag.name]}: {flag}",
        "advice": flag and _ADVICE.get(flag.cause, _LATER),
        "sources": sorted(one.url for one in sources if one.is_feed and not one.reason),
        "newest": last and utc_time(last * DAY)[:10],
        "headline": newest.get("title"),
    }
