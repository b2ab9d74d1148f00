"""What each way in which a visit can end means for its address and for the outlet's counts."""

import logging
from collections.abc import Mapping, Sequence
from time import time
from typing import Any, NamedTuple

from newsclip.crawling.failures import Fault
from newsclip.crawling.robots import ROBOTS_UNAVAILABLE
from newsclip.harvest.discovery import patterns_of
from newsclip.harvest.ledger import Entered
from newsclip.harvest.outlet import HUB_KINDS, Visit
from newsclip.harvest.schedule import HOUR, next_recheck, next_retry, timestamp
from newsclip.storage import Address, Kind, PageKind
from newsclip.urls.identity import address_key

logger = logging.getLogger(__name__)

_SILENT = (
    "timeout",
    "unknown_host",
    "connection_refused",
    "download_failed",
    "http_429",
)
_GONE = ("http_404", "http_410", "diverted")
_SECOND_LOOK = (
    6 * HOUR
)  # a listed page that is no article may have been a passing notice


class Validators(NamedTuple):
    """What lets a server answer "not modified" for a page."""

    url: str
    etag: str | None
    last_modified: str | None


def failed(visit: Visit, fault: Fault) -> None:
    outlet, role = visit.outlet, visit.task.role
    if fault.reason == "postponed":
        outlet.closed_because = "paused"
        outlet.count("deferred/paused")
        return
    if fault.reason == ROBOTS_UNAVAILABLE and outlet.site.is_host_of(visit.task.url):
        # The address stays as it was, and so uses up none of its retries.
        outlet.count(f"deferred/{fault.reason}")
        outlet.last_fault = f"{visit.task.url}: {fault.message}"
        return
    outlet.silences = outlet.silences + 1 if fault.reason in _SILENT else 0
    if role == "probe" and visit.address.kind != "feed":
        _save(_checked(visit, None if fault.reason in _SILENT else "absent"), visit, {})
        return
    address = _checked(visit, visit.address.kind)
    # A link to nowhere, or a story that was taken down, is no fault of this run.
    is_failure = fault.temporary and not (
        fault.reason in _GONE and (role == "link" or address.story)
    )
    is_failure = is_failure or role == "start"
    counts = {f"{'failed' if is_failure else 'dropped'}/{fault.reason}": 1}
    if is_failure and not visit.address.attempts and role != "listing":
        counts["fresh_failures"] = 1
    if role == "start" or (
        role == "entry" and not visit.address.attempts and not address.story
    ):
        counts[f"{role}_failures"] = 1
    if is_failure:
        outlet.last_fault = f"{visit.task.url}: {fault.message}"
    level = (
        logging.WARNING
        if role == "start"
        else logging.INFO
        if is_failure
        else logging.DEBUG
    )
    logger.log(level, "Could not harvest %s: %s", visit.task.url, fault.message)
    outlet.barren += role == "link"
    if role not in ("listing", "probe") and address.kind not in ("feed", *HUB_KINDS):
        address.attempts = visit.address.attempts + 1
        address.due = next_retry(address.attempts, time()) if fault.temporary else None
        if not fault.temporary:
            address.attempts, address.kind = (
                0,
                address.kind or _kind_after_refusal(fault),
            )
    _save(address, visit, counts)


def _kind_after_refusal(fault: Fault) -> Kind | None:
    """What costs no download to refuse is left unjudged, so that a new setting takes effect at once."""
    return None if fault.reason in ("robots_txt", "private_address") else "refused"


def not_modified(visit: Visit) -> None:
    address = _checked(visit, visit.address.kind)
    if address.kind == "feed":
        _save(address, visit, {"answered": 1, **(address.counts or {})})
        return
    _schedule_recheck(visit, address)
    _save(address, visit, {"answered": 1, "unchanged": 1, **_met(visit, address)})


def listing_read(
    visit: Visit, counts: dict[str, int] | None, validators: Validators
) -> None:
    outlet, address = visit.outlet, _checked(visit, "feed")
    address.counts, address.patterns = counts, patterns_of(outlet)
    address.since = outlet.since.timestamp() if outlet.since else None
    address.etag, address.last_modified = validators.etag, validators.last_modified
    _save(address, visit, {"answered": 1})


def not_an_article(visit: Visit, kind: PageKind) -> None:
    role, known = visit.task.role, visit.address
    counts = {"answered": 1}
    if role == "probe":
        _save(_checked(visit, "absent"), visit, counts)
        return
    address = _checked(visit, known.kind if known.story else kind)
    if known.story or kind == "error":
        address.attempts = known.attempts + 1
        address.due = next_retry(address.attempts, time())
    elif role == "entry" and known.kind is None:
        address.due = time() + _SECOND_LOOK
    if role == "entry" and known.kind is None:
        counts["fresh_misses"] = 1
    if role != "start" or kind not in HUB_KINDS:
        counts[f"dropped/{'worse_fetch' if known.story else kind}"] = 1
    visit.outlet.barren += role == "link"
    _save(address, visit, counts)


def passed_over(visit: Visit, reason: str, published: str | None) -> None:
    """An article that the age limit or the patterns rule out; other options may want it later."""
    address = _checked(visit, "unwanted" if reason == "pattern" else None)
    address.published = published or address.published
    visit.outlet.barren += visit.task.role == "link"
    _save(
        address,
        visit,
        {"answered": 1, f"dropped/{reason}": 1, "offered": int(not address.listed)},
    )


def story_entered(
    visit: Visit,
    record: Mapping[str, Any],
    entered: Entered,
    urls: Sequence[str],
    pages: Sequence[Validators],
) -> None:
    """`urls` are all the story's addresses; `pages` are those that were fetched, the visit's own first."""
    outlet, story, now = visit.outlet, entered.story, time()
    asked = _checked(visit, None)
    by_key = {address_key(url): url for url in reversed(urls)}
    stored = outlet.state.addresses([*by_key, story.home]) | {asked.key: asked}
    addresses = {
        key: stored.get(key) or Address(key, url, outlet.name)
        for key, url in by_key.items()
    }
    addresses[asked.key] = asked
    falls_short = entered.verdict == "worse" or not (
        record["complete"] or _is_capped(record)
    )
    for address in addresses.values():
        is_home = address.key == story.home
        if (
            not is_home
            and address is not asked
            and address.kind == "story"
            and address.story != story.id
        ):
            continue
        address.kind, address.story, address.checked = (
            "story" if is_home else "alias",
            story.id,
            now,
        )
        address.born = address.born or min(timestamp(record["published"]) or now, now)
        if address is asked or entered.verdict in ("new", "updated"):
            address.content_hash = (
                record["content_hash"] if record["complete"] else None
            )
        _keep_validators(
            address, [] if falls_short else pages, is_asked=address is asked
        )
        address.attempts, address.due = 0, None
        if is_home:
            _schedule_recheck(visit, address)
    if falls_short:
        retried = addresses.get(story.home, asked)
        retried.attempts = (visit.address.attempts if retried is asked else 0) + 1
        retried.due = next_retry(retried.attempts, now)
    outlet.state.save_addresses(addresses.values())
    outlet.barren = (
        0
        if entered.verdict == "new"
        else outlet.barren + (entered.verdict == "duplicate")
    )
    counts = _story_counts(visit, record, entered)
    if entered.verdict != "duplicate":
        counts |= _met(visit, asked)
    outlet.frontier.count(outlet.name, counts)


def _story_counts(
    visit: Visit, record: Mapping[str, Any], entered: Entered
) -> dict[str, int]:
    names = {"duplicate": "dropped/duplicate", "worse": "dropped/worse_fetch"}
    counts = {"answered": 1, names.get(entered.verdict, entered.verdict): 1}
    if entered.verdict in ("new", "updated"):
        counts |= {
            "confidence_permille": round(1000 * record["confidence"]),
            "characters": len(record["text"]),
        }
        counts["incomplete"] = int(not record["complete"])
    if visit.task.role == "entry" and visit.address.kind is None:
        counts["fresh_stories"] = 1
    return counts


def _met(visit: Visit, address: Address) -> dict[str, int]:
    """The counts for a story that no listing has counted."""
    outlet, task = visit.outlet, visit.task
    is_on_offer = task.role == "start" or (
        task.role == "link" and not visit.address.story
    )
    if not is_on_offer or not outlet.frontier.meet(outlet.name, [address.key]):
        return {}
    return {
        "found": 1,
        "offered": int((task.depth or 0) <= 1),
        "unlisted": int(task.depth == 1),
    }


def _is_capped(record: Mapping[str, Any]) -> bool:
    return str(record["stop_reason"]).startswith("max_")


def _keep_validators(
    address: Address, pages: Sequence[Validators], *, is_asked: bool
) -> None:
    own = (
        pages[0]
        if pages and is_asked
        else next((p for p in pages if address_key(p.url) == address.key), None)
    )
    is_asked_again = is_asked or address.kind == "story"
    address.etag, address.last_modified = (
        own[1:] if own and is_asked_again else (None, None)
    )
    address.parts = (
        [list(page) for page in pages if page is not own] or None
        if is_asked_again
        else None
    )


def _schedule_recheck(visit: Visit, address: Address) -> None:
    if address.kind == "story":
        address.due = next_recheck(address.born or time(), time(), visit.outlet.config)


def _checked(visit: Visit, kind: Kind | None) -> Address:
    """Read afresh, because a listing may have said more of the address during the visit."""
    address = visit.outlet.address(visit.task.url)
    address.outlet, address.kind, address.checked = visit.outlet.name, kind, time()
    address.due, address.attempts = None, 0
    return address


def _save(address: Address, visit: Visit, counts: Mapping[str, int]) -> None:
    visit.outlet.state.save_addresses([address])
    visit.outlet.frontier.count(visit.outlet.name, counts)
