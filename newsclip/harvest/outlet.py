"""One outlet's queue in one run: which address is next, and when the outlet has had enough."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from time import time

from newsclip.config import Config
from newsclip.dates import iso_date
from newsclip.discovery.entries import Entry
from newsclip.discovery.sites import Site
from newsclip.harvest import priorities
from newsclip.options import Overrides
from newsclip.storage import Address, Frontier, Kind, State, Task
from newsclip.urls.hints import (
    day_in,
    is_front_page,
    is_in_section,
    looks_like_story,
    section_of,
)
from newsclip.urls.identity import address_key

# Feeds and sitemaps give too little if they hold less than a short feed does, or if the front page
# shows this many stories that they lack.
_ENOUGH_LISTED = 20
_MANY_UNLISTED = 3
HUB_KINDS: tuple[Kind, ...] = (
    "listing",
    "empty",
)  # pages that may link to new stories at any time
_MAX_SILENCES = 6  # requests in a row with no answer, or with "too many requests"
_NO_LIMIT = 10**9
_LISTED_TWICE = 1_000  # the most that a news sitemap holds; the rest of an archive is not kept track of
_SKIPS_AT_A_TIME = 200  # before the reactor gets its turn


@dataclass(frozen=True)
class Visit:
    outlet: "Outlet"
    task: Task
    address: Address  # as it stood when the visit began

    @property
    def decides_order(self) -> bool:
        """It may find addresses that outrank all that are queued."""
        role = self.task.role
        return role in ("listing", "probe") or (
            role == "start" and is_front_page(self.task.url)
        )


class Outlet:
    def __init__(
        self, site: Site, config: Config, state: State, frontier: Frontier, *,
        since: datetime | None, depth: int, width: int,
    ) -> None:  # fmt: skip
        self.site, self.name, self.config = site, site.name, config
        self.state, self.frontier = state, frontier
        self.since = site.since or since
        self.max_depth = depth if site.depth is None else site.depth
        self.limit = site.limit or config.site_limit or _NO_LIMIT
        self.options = config.options
        if site.overrides != Overrides():
            self.options = replace(config.options, overrides={"*": site.overrides})
        self.visits: dict[Task, Visit] = {}
        self.may_have_more = True
        self.closed_because: str | None = None
        self.silences = 0  # see _MAX_SILENCES
        self.barren = 0  # linked pages in a row that gave no story
        self.last_fault: str | None = None
        self._width = width
        self._sections = {section_of(url) for url in site.urls}

    def begin(self) -> None:
        self.push(Task("start", url, priorities.START, 0) for url in self.site.urls)
        self.queue(
            self.state.due(self.name, time(), self.config.max_site_urls or _NO_LIMIT)
        )

    def queue(self, addresses: Iterable[Address]) -> None:
        self.push(
            Task(
                "entry" if one.listed else "link",
                one.url,
                priorities.priority_of(one),
                one.depth,
                one.home,
            )
            for one in addresses
        )

    def push(self, tasks: Iterable[Task]) -> None:
        # An address that is queued as a link moves up if a listing then names it; `claim` settles the two.
        self.frontier.push(
            self.name, {f"{task.role} {address_key(task.url)}": task for task in tasks}
        )
        self.may_have_more = True

    def count(self, name: str, amount: int = 1) -> None:
        self.frontier.count(self.name, {name: amount})

    def count_dropped(self, reason: str, keys: Sequence[str]) -> None:
        """Once each, though a feed, a sitemap and a link all name them. `keys` has the newest first."""
        names = [f"dropped {key}" for key in keys[:_LISTED_TWICE]]
        if amount := self.frontier.meet(self.name, names) + len(keys) - len(names):
            self.count(f"dropped/{reason}", amount)

    def address(self, url: str) -> Address:
        key = address_key(url)
        return self.state.addresses([key]).get(key) or Address(key, url, self.name)

    def is_too_old(self, address: Address) -> bool:
        """Known stories are exempt, so that their corrections still arrive."""
        if self.since is None or address.story:
            return False
        # A page may give only a year or a month, which is too coarse to judge by.
        published = iso_date(address.published) or day_in(address.url)
        return Entry(address.url, published, address.lastmod).is_before(self.since)

    def follows_links_at(self, url: str, depth: int | None) -> bool:
        """Beyond the start page, only in its section, and only where feeds and sitemaps give too little."""
        if depth is None or depth >= self.max_depth:
            return False
        return depth == 0 or (
            self._needs_links()
            and any(is_in_section(url, one) for one in self._sections)
        )

    def _needs_links(self) -> bool:
        tally = self.frontier.tally(self.name)
        return tally["listed"] < _ENOUGH_LISTED or tally["unlisted"] >= _MANY_UNLISTED

    @property
    def has_room(self) -> bool:
        visits = self.visits.values()
        return len(visits) < self._width and not any(
            visit.decides_order for visit in visits
        )

    def take(self) -> Visit | None:
        """The next visit, if one can begin now. `may_have_more` tells whether to ask again."""
        tally = self.frontier.tally(self.name)
        if reason := self._reason_to_close(tally):
            self.closed_because, self.may_have_more = reason, False
            if left := self._count_unvisited(self.frontier.abandon(self.name)):
                self.count(f"deferred/{reason}", left)
            return None
        if tally["new"] + len(self.visits) >= self.limit:
            self.may_have_more = False
            return None
        for _ in range(_SKIPS_AT_A_TIME):
            if (task := self.frontier.pop(self.name)) is None:
                self.may_have_more = False
                return None
            if task in self.visits:
                continue
            address = self.address(task.url)
            if self._admits(task, address):
                self.count("requests")
                self.visits[task] = Visit(self, task, address)
                return self.visits[task]
            self.frontier.done(self.name, task)
        return None

    def finish(self, visit: Visit) -> None:
        self.visits.pop(visit.task, None)
        self.may_have_more = True
        self.frontier.done(self.name, visit.task)

    def _count_unvisited(self, tasks: Iterable[Task]) -> int:
        """An address may be queued both as a link and as an entry, and have been settled as one of them."""
        keys = {
            address_key(one.url)
            for one in tasks
            if one.role != "link" or self.site.wants(one.url)
        }
        keys -= {one.address.key for one in self.visits.values()}
        stored = self.state.addresses(list(keys)).values()
        return len(keys) - sum(
            (one.checked or 0) >= self.frontier.started or self.is_too_old(one)
            for one in stored
        )

    def _reason_to_close(self, tally: Counter[str]) -> str | None:
        if tally["new"] >= self.limit:
            return "limit"
        if tally["requests"] >= self.config.max_site_urls > 0:
            return "max_site_urls"
        return "unresponsive" if self.silences >= _MAX_SILENCES else self.closed_because

    def _admits(self, task: Task, address: Address) -> bool:
        """Things may have changed since the task was queued: by another visit, or by new options."""
        if task.role in ("entry", "link"):
            if not self.wants_visit(address, task.depth, is_link=task.role == "link"):
                return False
            if self._is_needless(task, address):
                return False
            if reason := self._reason_to_drop(task, address):
                self.count_dropped(reason, [address.key])
                address.due = None
                if address.checked or address.listed:
                    self.state.save_addresses([address])
                else:
                    self.state.forget_address(address)
                return False
        return self.frontier.claim(self.name, address.key, task.role)

    def wants_visit(
        self, address: Address, depth: int | None, *, is_link: bool
    ) -> bool:
        if address.checked and address.checked >= self.frontier.started:
            return False
        if address.due is not None and address.due <= time():
            return True
        if address.kind == "unwanted":
            return self.site.wants(address.url)
        if (
            address.kind in HUB_KINDS
            and is_link
            and self.follows_links_at(address.url, depth)
        ):
            return True
        return (address.kind is None and not address.attempts) or (
            self.config.recheck and address.kind != "alias"
        )

    def _is_needless(self, task: Task, address: Address) -> bool:
        """A section page or a dead link in a menu, queued before the listings proved to give enough."""
        if task.role != "link" or self.config.recheck or self._needs_links():
            return False
        has_failed = (
            bool(address.attempts)
            and not address.story
            and not looks_like_story(task.url)
        )
        return has_failed or address.kind in HUB_KINDS

    def _reason_to_drop(self, task: Task, address: Address) -> str | None:
        if self.is_too_old(address):
            return "too_old"
        if not self.site.wants(task.url):
            # A section page need not match what stories must, as long as its links will be followed.
            may_lead_on = (
                task.role == "link"
                and not address.story
                and not looks_like_story(task.url)
            )
            is_denied = any(pattern.search(task.url) for pattern in self.site.deny)
            if is_denied or not (
                may_lead_on and self.follows_links_at(task.url, task.depth)
            ):
                return "pattern"
        is_guess = task.role == "link" and not address.story and not address.attempts
        return (
            "max_barren_pages"
            if is_guess and self.barren >= self.config.max_barren_pages > 0
            else None
        )
