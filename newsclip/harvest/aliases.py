"""Whether a new URL is a known story's, as after a new slug or a changing parameter."""

from time import time
from urllib.parse import parse_qsl, urlsplit

from rapidfuzz import fuzz
from scrapy.http import Response

from newsclip.crawling.responses import url_of
from newsclip.harvest.places import place_note_of, place_of
from newsclip.harvest.poll import Poll, Visit
from newsclip.harvest.revisions import is_related, lookalike_of, shares_most, story_of
from newsclip.harvest.schedule import DAY
from newsclip.items import Story
from newsclip.storage import StoryState
from newsclip.urls.identity import ID_PARAMETER, address_key, twin_key

_SAME_TEXT = 90  # percent, since two fetches may differ in a counter or a promotion
_PARAMETERS_TRUSTED = 30 * DAY


async def find_known_story(visit: Visit, story: Story) -> None:
    """Ask the URL of the likeliest story what it gives now. Only that tells."""
    poll, record = visit.poll, story.record
    if visit.known.story or not (known := _likeliest(poll, story)):
        return
    former = _url_of(poll, known, record["url"])
    if not (response := await poll.download(former)):
        return
    if await _is_same_story(visit, story, known, response):
        story.urls.append(former)
        story.known_id = known.id
    elif not is_related(story_of(record), known):
        poll.has_shared_places = True


def note_idle_parameters(poll: Poll, key: str, story: StoryState) -> None:
    """Learn from a second URL of a story that differs from the first in its query."""
    (path, _, query), (home, _, own) = key.partition("?"), story.home.partition("?")
    pairs = set(parse_qsl(query)) ^ set(parse_qsl(own)) if path == home else set()
    if names := {name for name, _ in pairs if not ID_PARAMETER.fullmatch(name)}:
        seen = poll.state.note("parameters", poll.outlet.name) or {}
        seen |= {name: list({*seen.get(name, ()), story.id})[:2] for name in names}
        expires = time() + _PARAMETERS_TRUSTED
        poll.state.save_notes("parameters", {poll.outlet.name: seen}, expires)


def _likeliest(poll: Poll, story: Story) -> StoryState | None:
    state, record = poll.state, story.record
    fetched, url = story_of(record), record["url"]
    if note := place_note_of(url):
        plain = state.urls([place_of(url)]).values()
        known = state.story(next((u.story for u in plain), state.note("places", note)))
        if known and known.home != fetched.home and known.id != fetched.id:
            if known.id == state.note("twins", twin_key(record)):
                return None  # the ledger sees that for itself
            if not poll.has_shared_places or is_related(fetched, known):
                return known
    known = lookalike_of(state, record)
    if not known or known.written >= poll.started:
        return None
    if known.id == fetched.id or known.home == fetched.home:
        return None
    # Under another headline, a story that is still on offer merely shares a paragraph.
    is_on_offer = known.title != fetched.title and not poll.queue.mark_seen(
        [known.home]
    )
    return None if is_on_offer else known


def _url_of(poll: Poll, known: StoryState, neighbour: str) -> str:
    """A retired story has only its key, which lacks the scheme and any `www.`."""
    if (url := poll.state.urls([known.home]).get(known.home)) and url.url:
        return url.url
    parts = urlsplit(neighbour)
    return f"{parts.scheme}://{parts.netloc}/{known.home.partition('/')[2]}"


async def _is_same_story(
    visit: Visit, story: Story, known: StoryState, response: Response
) -> bool:
    record = story.record
    if address_key(url_of(response)) == address_key(record["url"]):
        return True
    if place_of(f"//{known.home}") != place_of(record["url"]):
        return False
    if response.status in (404, 410):
        return shares_most(story_of(record), known)
    if not (result := await visit.poll.read(response)) or not result.body.text:
        return False
    text, own = result.body.text, record["text"]
    own = own[: len(text)] if len(record["pages"]) > 1 else own
    has_title = result.metadata.title == record["title"]
    return text == own or (has_title and fuzz.ratio(text, own) >= _SAME_TEXT)
