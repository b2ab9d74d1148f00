"""Whether a story that is gone was taken down, and the revision that says so."""

from time import time

from scrapy import Request

from newsclip.crawling.failures import Fault
from newsclip.harvest.poll import Poll, Visit
from newsclip.items import Story
from newsclip.text.dates import utc_time

GONE = ("http_404", "http_410")


async def withdrawal(visit: Visit, request: Request, fault: Fault) -> Story | None:
    """Return the story's last text, marked as withdrawn, if that is now certain."""
    poll, url = visit.poll, visit.known
    is_certain = fault.reason == "http_410" or fault.reason == url.pending == "http_404"
    known = poll.state.story(url.story) if is_certain else None
    if not known or known.home != url.key or not known.revision:
        return None
    recent = None if known.withdrawn or known.is_wall else poll.state.recent(known.id)
    if not recent or not await _is_outlet_up(visit, fault):
        return None
    now = utc_time(time())
    record = recent.record | {"fetched_at": now, "withdrawn_at": now}
    record["id"] = known.id
    urls = [visit.task.url]
    return Story(request, record, urls, [], recent.openings, known.attributed, known.id)


def remember_witnesses(poll: Poll) -> None:
    """Keep the stories that were last served, to ask when another one is gone."""
    if poll.served:
        urls = [*reversed(poll.served), *_witnesses(poll)]
        kept = list(dict.fromkeys(urls))[: poll.served.maxlen]
        poll.state.save_note("witnesses", poll.outlet.name, kept)


async def _is_outlet_up(visit: Visit, fault: Fault) -> bool:
    """A broken site answers 404 for every story, while its feed may still work."""
    poll = visit.poll
    counts, others = poll.queue.counts(), _witnesses(poll)
    others = [url for url in others if url != visit.task.url]
    if poll.served:
        return True
    if fault.reason == "http_410" or not others:
        return bool(counts["answered"] or not counts["start_failures"])
    for url in () if poll.is_down else others:
        if (response := await poll.download(url)) and response.status == 200:
            poll.served.append(url)
            return True
    poll.is_down = True
    return False


def _witnesses(poll: Poll) -> list[str]:
    return poll.state.note("witnesses", poll.outlet.name) or []
