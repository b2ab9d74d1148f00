"""What a fetched story means for the ledger, for its URLs and for the counts."""

from time import time
from typing import Any

from itemadapter import ItemAdapter

from newsclip import signals
from newsclip.dates import timestamp
from newsclip.harvest import outcomes
from newsclip.harvest.ledger import Fetch, Judgement
from newsclip.harvest.poll import Visit
from newsclip.harvest.revisions import is_stand_in, lookalike_of, story_of
from newsclip.items import DropStory, Story
from newsclip.storage import UrlState
from newsclip.storage.values import Validators
from newsclip.urls.identity import address_key

_COUNTED_AS = {"duplicate": "dropped/duplicate", "worse": "dropped/worse_fetch"}


def likely_former_url(visit: Visit, story: Story) -> str | None:
    """Return the URL of a known story that this one may be, under a new URL."""
    poll, record = visit.poll, story.record
    known = None if visit.known.story else lookalike_of(poll.state, record)
    if not known or known.written >= poll.started or known.id == record["id"]:
        return None
    if known.home == address_key(record["url"]):
        return None
    # Under another headline, a story that is still on offer merely shares a paragraph.
    if known.title != story_of(record).title and not poll.queue.mark_seen([known.home]):
        return None
    return next((url.url for url in poll.state.urls([known.home]).values()), None)


def judge(visit: Visit, story: Story) -> bool:
    """Return whether the story is new or changed. If it is not, the visit is over."""
    known = visit.poll.state.story(visit.known.story)
    if known and is_stand_in(story_of(story.record), known):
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
    keys = [address_key(url) for url in story.urls]
    return Fetch(story.record, visit.known.key, keys, visit.poll.started)


def _settle(
    visit: Visit, story: Story, judgement: Judgement, why: DropStory | None = None
) -> None:
    poll, record, verdict = visit.poll, story.record, judgement.verdict
    outcome = f"dropped/{why.reason}" if why else _COUNTED_AS.get(verdict, verdict)
    counts = {"answered": 1, outcome: 1}
    if judgement.is_news and not why:
        counts["confidence_permille"] = round(1000 * record["confidence"])
        counts["characters"] = len(record["text"])
        counts["incomplete"] = int(not record["complete"])
    counts["fresh_stories"] = int(visit.task.role == "entry" and not visit.known.kind)
    if verdict != "duplicate":
        counts |= outcomes.count_found(visit)
    poll.timeouts = 0
    poll.barren_pages += verdict == "duplicate"
    if verdict == "new":
        poll.barren_pages = 0
    visit.settle(_url_states(visit, story, judgement), counts)


def _url_states(visit: Visit, story: Story, judgement: Judgement) -> list[UrlState]:
    """Tie each of the story's URLs to it, and schedule its next visit."""
    record, stored, now = story.record, judgement.story, time()
    asked = outcomes.checked(visit, None)
    others = visit.poll.url_states(u for u in story.urls if address_key(u) != asked.key)
    is_capped = str(record["stop_reason"]).startswith("max_")
    falls_short = judgement.verdict == "worse" or not (record["complete"] or is_capped)
    urls = [asked] + [
        url
        for url in others
        if url.key == stored.home or url.kind != "story" or url.story == stored.id
    ]
    for url in urls:
        url.kind = "story" if url.key == stored.home else "alias"
        url.story, url.checked, url.attempts, url.due = stored.id, now, 0, None
        url.born = url.born or min(timestamp(record["published"]) or now, now)
        if url is asked or judgement.is_news:
            is_settled = record["complete"] and stored.content_hash
            url.content_hash = record["content_hash"] if is_settled else None
        url.validators = [] if falls_short else _validators(story, url, url is asked)
        outcomes.schedule_recheck(visit, url)
    if falls_short:
        home = next((url for url in urls if url.kind == "story"), asked)
        outcomes.schedule_retry(visit, home)
    return urls


def _validators(story: Story, url: UrlState, is_asked: bool) -> list[Validators]:
    """Return those of all the story's pages, the URL's own first."""
    pages = story.validators
    if not is_asked:
        pages = sorted(pages, key=lambda page: address_key(page.url) != url.key)
    is_asked_again = is_asked or url.kind == "story"
    return pages if is_asked_again and any(pages[0][1:]) else []
