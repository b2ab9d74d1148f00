"""What a fetched story means for the ledger, for its URLs and for the counts."""

from collections.abc import Mapping
from dataclasses import replace
from time import time
from typing import Any

from itemadapter import ItemAdapter

from newsclip import signals
from newsclip.harvest import aliases, outcomes, walls
from newsclip.harvest.places import place_of
from newsclip.harvest.poll import Visit
from newsclip.harvest.revisions import is_stand_in, story_of
from newsclip.harvest.schedule import next_recheck
from newsclip.harvest.verdicts import Fetch, Judgement
from newsclip.items import DropStory, Story
from newsclip.storage import UrlState
from newsclip.storage.values import Validators
from newsclip.text.dates import timestamp
from newsclip.urls.identity import address_key, digest

_COUNTED_AS = {
    "duplicate": "dropped/duplicate",
    "worse": "dropped/worse_fetch",
    "notice": "dropped/worse_fetch",
    "held": "unchanged",
}


def judge(visit: Visit, story: Story) -> bool:
    """Return whether the story is new or changed. If it is not, the visit is over."""
    if visit.text_key in visit.poll.walls:  # it came to light while this one was read
        outcomes.failed(visit, walls.WALL)
        return False
    fetched = replace(story_of(story.record), attributed=story.is_attributed)
    known = visit.poll.state.story(visit.known.story)
    if known and known.home != fetched.home and is_stand_in(fetched, known):
        outcomes.not_an_article(visit, "notice")
        return False
    judgement = visit.poll.ledger.judge(_fetch(visit, story))
    if not judgement.is_news:
        _settle(visit, story, judgement)
    return judgement.is_news


def commit(visit: Visit, story: Story, item: Any) -> bool:
    """Write the item, unless another worker has just written the story."""
    line = None if item is None else ItemAdapter(item)
    judgement = visit.poll.ledger.commit(_fetch(visit, story), line)
    _settle(visit, story, judgement)
    if judgement.is_news:
        is_new = judgement.verdict == "new"
        signal = signals.story_written if is_new else signals.story_revised
        visit.poll.send(signal, item=story.record if item is None else item)
    return judgement.is_news


def drop(visit: Visit, story: Story, why: DropStory) -> None:
    judgement = visit.poll.ledger.drop(_fetch(visit, story), why.offer_again)
    _settle(visit, story, judgement, why)


def _fetch(visit: Visit, story: Story) -> Fetch:
    is_seen_again = visit.known.pending == _notice_mark(story)
    return Fetch(
        record=story.record,
        asked=visit.known.key,
        keys=[address_key(url) for url in story.urls],
        known_id=story.known_id,
        poll_started=visit.poll.started,
        options=visit.outlet.options_digest,
        openings=story.openings,
        text_nodes=story.text_nodes,
        is_attributed=story.is_attributed,
        # While an outlet shows walls, a notice is more likely one of them.
        is_confirmed=is_seen_again and "walled" not in visit.poll.last_flags,
        is_forced=visit.outlet.config.recheck,
    )


def _notice_mark(story: Story) -> str:
    return digest(max(story.record["text"].split("\n"), key=len))[:8]


def _settle(
    visit: Visit, story: Story, judgement: Judgement, why: DropStory | None = None
) -> None:
    poll, record, verdict = visit.poll, story.record, judgement.verdict
    outcome = f"dropped/{why.reason}" if why else _COUNTED_AS.get(verdict, verdict)
    counts = {"answered": 1, outcome: 1, "filtered": int(why is not None)}
    if judgement.reason == "withdrawn" and not why:
        counts = {"answered": 1, "withdrawn": 1}
    elif judgement.is_news and not why:
        counts["confidence_permille"] = round(1000 * record["confidence"])
        counts["characters"] = len(record["text"])
        counts["incomplete"] = int(not record["complete"])
    counts["fresh_stories"] = int(visit.task.role == "entry" and not visit.known.kind)
    if verdict != "duplicate":
        counts |= outcomes.count_found(visit)
    poll.timeouts = poll.walls_met_again = 0
    poll.barren_pages += verdict == "duplicate"
    if verdict == "new":
        poll.barren_pages = 0
    elif visit.known.key != judgement.story.home and not visit.known.story:
        aliases.note_idle_parameters(poll, visit.known.key, judgement.story)
    if verdict not in ("worse", "notice") and not visit.withdrawal:
        poll.served.append(visit.task.url)
    if judgement.reason == "corrected":
        poll.believe_dates(visit.known.key)
    visit.settle(_url_states(visit, story, judgement), counts)


def _url_states(visit: Visit, story: Story, judgement: Judgement) -> list[UrlState]:
    """Tie each of the story's URLs to it, and schedule its next visit."""
    record, stored, now = story.record, judgement.story, time()
    asked = outcomes.checked(visit, None)
    others = visit.poll.url_states(u for u in story.urls if address_key(u) != asked.key)
    is_capped = str(record["stop_reason"]).startswith("max_")
    verdict = judgement.verdict
    falls_short = verdict in ("worse", "notice") or not (
        record["complete"] or is_capped
    )
    falls_short = falls_short and not stored.withdrawn
    is_watched = verdict == "held" or (
        verdict in ("updated", "unchanged")
        and not falls_short
        and any(slot.looks for slot in stored.slots.values())
    )
    is_unsettled = any(slot.sightings for slot in stored.slots.values())
    # To be read in full again, even if its page stays the same.
    is_open = is_watched or is_unsettled or verdict == "notice" or stored.withdrawn
    urls = [asked] + [
        url
        for url in others
        if url.key == stored.home or url.kind != "story" or url.story == stored.id
    ]
    for url in urls:
        url.kind = "story" if url.key == stored.home else "alias"
        url.story, url.checked, url.attempts, url.due = stored.id, now, 0, None
        url.born = url.born or min(timestamp(record["published"]) or now, now)
        url.first_fetched, url.is_retired = url.first_fetched or now, False
        if url is asked or judgement.is_news:
            is_settled = record["complete"] and stored.content_hash and not is_open
            url.content_hash = record["content_hash"] if is_settled else None
        is_unfinished = falls_short or is_open
        url.validators = [] if is_unfinished else _validators(story, url, url is asked)
        outcomes.schedule_recheck(visit, url)
    if _may_be_wall(asked, record, stored.home):
        asked.due = next_recheck(asked.first_fetched or now, now, visit.outlet.config)
    home = next((url for url in urls if url.kind == "story"), asked)
    if is_watched:
        home.due = now
    elif falls_short:
        outcomes.schedule_retry(visit, home)
        home.pending = _notice_mark(story) if verdict == "notice" else None
    return urls


def _may_be_wall(asked: UrlState, record: Mapping[str, Any], home: str) -> bool:
    """Whether a listed URL showed the text of a story that it has no other tie to."""
    is_redirected = address_key(record["url"]) != asked.key
    slugs = {place_of(f"//{key}").rpartition("/")[2] for key in (asked.key, home)}
    return asked.origin.listed and not is_redirected and len(slugs) > 1


def _validators(story: Story, url: UrlState, is_asked: bool) -> list[Validators]:
    """Return those of all the story's pages, the URL's own first."""
    pages = story.validators
    if not is_asked:
        pages = sorted(pages, key=lambda page: address_key(page.url) != url.key)
    is_asked_again = is_asked or url.kind == "story"
    return pages if is_asked_again and any(pages[0][1:]) else []
