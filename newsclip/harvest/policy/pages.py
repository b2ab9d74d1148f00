"""What a web page is, in the light of its URL and of what that gave before."""

from typing import NamedTuple

from newsclip.harvest.policy import outcomes, removal, stories, walls
from newsclip.harvest.policy.admission import is_known_hub
from newsclip.harvest.policy.discovery.links import (
    KEYS_KEPT,
    listing_of,
    moves,
    offer,
    take_links,
)
from newsclip.harvest.policy.identity import title_hash
from newsclip.harvest.policy.revisions import Fetch
from newsclip.harvest.policy.schedule import Step, next_state
from newsclip.harvest.policy.visit import (
    Effects,
    Failure,
    Knowledge,
    Page,
    Visit,
    counting,
    saving,
)
from newsclip.reasons import Reason
from newsclip.storage.values import Listing, UrlState
from newsclip.text.dates import timestamp
from newsclip.urls import site_key
from newsclip.urls.hints import (
    is_diversion,
    is_front_page,
    is_on_site,
    looks_like_story,
)

_LONE_STORY = 600  # characters; a shorter text at `/` is a welcome, or a notice


class Reading(NamedTuple):
    effects: Effects
    is_story: bool = False  # it goes on to the pipelines, which end the visit
    listing: Listing | None = None  # if its links were taken


def read_page(visit: Visit, page: Page, known: Knowledge) -> Reading:
    url = known.url(visit.task.url)
    kind, story = _kind_of(visit, url, page, known), known.story(url.story)
    if story and kind == "listing" and _is_section(visit, url, page, story.attributed):
        url, story = url._replace(story=None), None  # a wall was taken for a story here
    if _is_diverted(visit, url, page):
        sign = Failure(Reason.DIVERTED, f"it redirects to {page.url.partition('?')[0]}")
        judge = removal.gone if is_front_page(page.url) else outcomes.failed
        return Reading(judge(visit, sign, known))
    is_wall, effects = walls.check(visit, page._replace(kind=kind), known)
    if is_wall and not (story and removal.says_removed(page)):
        return Reading(effects + walls.walled(visit, known))
    if story and not story.is_wall and removal.is_notice(page, story):
        return Reading(removal.gone(visit, outcomes.failure_of(Reason.REMOVED), known))
    if story and kind != "article":
        return Reading(outcomes.failed(visit, outcomes.failure_of(kind), known))
    is_stray = visit.task.role == "link" and not story and visit.task.home
    if is_stray and not is_on_site(page.url, visit.task.home or ""):
        away = Failure(Reason.OFF_SITE, "it redirects to another site")
        return Reading(outcomes.failed(visit, away, known, is_temporary=False))
    if kind == "article" and (passed_over := _pass_over(visit, url, page, known)):
        return Reading(effects + passed_over)
    listing = (
        listing_of(visit, page, kind) if _leads_on(visit, url, page, kind) else None
    )
    if listing:
        effects += take_links(visit, listing, known)
    if kind == "article":
        return Reading(effects, True, listing)
    url = url._replace(validators=())
    if listing and visit.task.role == "start" and not url.origin.listed:
        linked = known.urls([link for link in listing.links if looks_like_story(link)])
        linked = [one for one in linked if not one.origin.listed]  # or its feed tells
        effects += moves(url, linked, known)
        keys = [one.key for one in linked[:KEYS_KEPT]]
        url = url._replace(coverage=url.coverage._replace(keys=keys))
    if listing and kind == "listing" and page.validators and any(page.validators[1:]):
        url = url._replace(validators=[page.validators])
        effects.listings[url.key] = listing
    return Reading(
        outcomes.not_an_article(visit, url, kind, known) + effects, False, listing
    )


def read_unchanged(visit: Visit, known: Knowledge) -> Reading:
    """Judge a 304, which for a listing stands for the links that it had."""
    url, effects = known.url(visit.task.url), outcomes.not_modified(visit, known)
    if url.kind == "listing" and (listing := known.listing(url.key)):
        return Reading(effects + take_links(visit, listing, known), False, listing)
    return Reading(effects)


def read_failure(
    visit: Visit, reason: str, message: str, is_temporary: bool, known: Knowledge
) -> Reading:
    if reason in outcomes.GONE:
        return Reading(removal.gone(visit, Failure(reason, message), known))
    return Reading(
        outcomes.failed(visit, Failure(reason, message), known, is_temporary)
    )


def read_probe(visit: Visit, url: str, known: Knowledge) -> Effects:
    """A story that was asked for aside, and has changed, gets a visit of its own."""
    home, page = known.url(url), known.page(url)
    is_own = home.kind == "story" and home.outlet == visit.outlet.key
    is_due = is_own and home.checked != visit.started
    if not is_due or page.kind != "article" or not (recent := known.recent(home.story)):
        return Effects()
    record = recent.record
    is_same = page.title == record["title"] and record["text"].startswith(page.text)
    return Effects() if is_same else offer([home], visit, known)


def read_fetch(visit: Visit, fetch: Fetch, known: Knowledge) -> Effects:
    """Judge a story's merged pages."""
    if walls.is_known_wall(visit, fetch.record["title"], fetch.record["text"], known):
        return walls.walled(visit, known)
    return stories.take_story(visit, fetch, known)


def _is_diverted(visit: Visit, url: UrlState, page: Page) -> bool:
    is_sent_home = is_front_page(page.url) and not is_front_page(url.url)
    return is_diversion(page.url, url.url) or (is_sent_home and bool(url.story))


def _is_section(visit: Visit, url: UrlState, page: Page, is_attributed: bool) -> bool:
    is_named_so = visit.task.role == "start" or not looks_like_story(url.url)
    has_links = any(map(looks_like_story, page.links)) and not is_front_page(page.url)
    is_home = is_front_page(url.url) and bool(page.links)
    return (
        is_named_so
        and (has_links or is_home)
        and not (is_attributed or url.origin.listed)
    )


def _kind_of(visit: Visit, url: UrlState, page: Page, known: Knowledge) -> str:
    kind, story = page.kind, known.story(url.story)
    is_front = is_front_page(page.url) or is_front_page(url.url)
    # Under the headline of its story or its entry, it is a brief or a notice.
    is_named = title_hash(page.title) in (story and story.title, url.origin.title)
    if kind in ("listing", "empty") and is_named and page.text and not is_front:
        return "article"
    is_unsigned = not (kind == "article" and page.is_attributed) and not is_front
    is_expected_to_list = kind == "article" or url.origin.earlier is not None
    if is_known_hub(url) and is_unsigned and is_expected_to_list and kind != "listing":
        return "listing" if any(map(looks_like_story, page.links)) else Reason.WALL
    if kind != "article" or not is_front:
        return kind
    # A front page that reads as an article is mostly a blog's latest post.
    home = site_key(page.url)
    is_lone_story = (
        visit.task.role == "start"
        and url.kind in (None, "story")
        and len(page.text) >= _LONE_STORY
        and not page.feeds
        and not any(looks_like_story(u) and is_on_site(u, home) for u in page.links)
    )
    return "article" if is_lone_story else "listing"


def _leads_on(visit: Visit, url: UrlState, page: Page, kind: str) -> bool:
    """A typed story is no reason to crawl its site, even if it is unreadable."""
    if visit.task.role != "start" or is_front_page(page.url) or is_front_page(url.url):
        return True
    is_named_as_story = kind != "listing" and looks_like_story(page.url)
    return not (kind == "article" or is_named_as_story)


def _pass_over(
    visit: Visit, url: UrlState, page: Page, known: Knowledge
) -> Effects | None:
    """Leave an article out if the patterns or its date rule it out."""
    published = page.published or url.origin.published
    url = url._replace(origin=url.origin._replace(published=published))
    is_unwanted = visit.task.role == "link" and not visit.outlet.site.wants(url.url)
    if not (reason := Reason.PATTERN if is_unwanted else visit.outlet.check_date(url)):
        return None
    effects = saving(next_state(url, Step.LEFT_OUT, visit, known, reason))
    effects += counting(f"dropped/{reason}")
    if not is_unwanted:
        served = outcomes.answered(visit, url, known, published=timestamp(published))
        served.distinct.clear()
        served.counts["passed_period"] = reason == Reason.TOO_OLD
        effects += served
    return effects
