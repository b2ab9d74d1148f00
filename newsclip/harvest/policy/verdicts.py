"""What a short harvest says of an outlet, and what to do about it."""

from collections.abc import Sequence
from typing import Any

from newsclip.harvest.policy import health
from newsclip.harvest.policy.admission import NO_ANSWER
from newsclip.harvest.policy.outlet import Outlet
from newsclip.harvest.policy.visit import Knowledge, Record
from newsclip.reasons import Reason, in_words
from newsclip.storage.values import DAY, SourceFate, StoryFate
from newsclip.text.dates import timestamp, utc_time
from newsclip.urls.hints import day_in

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
    "http_407": "Check the login in its proxy",
    Reason.CRAWL_DELAY: "Harvest it often, since its robots.txt allows few requests",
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
    known: Knowledge,
) -> dict[str, Any]:
    days = [int(one.published // DAY) for one in stories if one.published]
    if sources and _are_newest(stories, known):  # their dates tell as much as a feed's
        sources = [sources[0]._replace(days=[*sources[0].days, *days]), *sources[1:]]
    flags = health.flags(outlet, sources, stories, known.now)
    named = (name.partition("/") for name in sorted(known.counts, reverse=True))
    # Failures come first.
    obstacles = [
        reason for group, _, reason in named if group in ("failed", "deferred")
    ]
    # Another outlet of the file may have had all its stories.
    if not flags and not records and (obstacles or not known.counts["found"]):
        cause = next(iter(obstacles), "nothing_found")
        flags = [health.Flag("nothing_found", cause, in_words(cause))]
    flag = max(flags, key=lambda one: one.name not in _PARTIAL, default=None)
    is_partial = flag and records and flag.name in _PARTIAL
    last = max([*days, *(day for one in sources for day in one.days)], default=None)
    newest = max(records, key=lambda one: timestamp(one["published"]) or 0, default={})
    return {
        "outlet": outlet.name,
        "verdict": "partial" if is_partial else "broken" if flag else "ok",
        "cause": flag and str(flag.cause),
        "detail": flag and f"{health.FLAGS[flag.name]}: {flag}",
        "advice": flag and _advice(outlet, flag.cause),
        "sources": sorted(one.url for one in sources if one.is_feed and not one.reason),
        "newest": last and utc_time(last * DAY)[:10],
        "headline": newest.get("title"),
    }


def _are_newest(stories: Sequence[StoryFate], known: Knowledge) -> bool:
    """Whether the outlet's latest stories are among those that were fetched.

    An undated sitemap or index may well list its oldest first.
    """
    urls = known.urls([story.url for story in stories if not story.reason])
    has_seen_all = not any(name.startswith("deferred/") for name in known.counts)
    is_linked = any(not url.origin.listed for url in urls)
    are_dated = all(url.origin.lastmod or day_in(url.url) for url in urls)
    has_all_sources = not known.counts[f"deferred/{Reason.MAX_SITE_URLS}"]
    return has_seen_all or is_linked or (are_dated and has_all_sources)


def _advice(outlet: Outlet, cause: str) -> str:
    if outlet.site.access.proxy and cause in NO_ANSWER and cause not in _ADVICE:
        return "Check that its proxy answers"
    return _ADVICE.get(cause, _LATER)
