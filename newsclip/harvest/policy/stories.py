"""What a fetched story means for the output, for its URLs and for the counts."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from newsclip.config import Config
from newsclip.harvest.policy import labels, outcomes
from newsclip.harvest.policy.edits import edits_between
from newsclip.harvest.policy.identity import (
    hints_for,
    identify,
    is_related,
    slug_of,
    story_of,
    url_of,
)
from newsclip.harvest.policy.priorities import task_for
from newsclip.harvest.policy.revisions import (
    Decision,
    Fetch,
    RevisionReason,
    compare,
    is_later,
)
from newsclip.harvest.policy.schedule import (
    Step,
    made_due,
    next_recheck,
    next_state,
    recalled,
)
from newsclip.harvest.policy.visit import (
    Effects,
    Knowledge,
    Record,
    Visit,
    counting,
    saving,
)
from newsclip.reasons import Reason
from newsclip.storage.values import (
    DAY,
    Recent,
    StoryFate,
    StoryState,
    UrlState,
    Validators,
)
from newsclip.text.dates import timestamp, utc_time
from newsclip.urls.hints import looks_like_story
from newsclip.urls.identity import address_key, is_amp

# Another fetch would stop at the same place.
_FINAL_STOPS = (None, Reason.PAYWALL, *(r for r in Reason if r.startswith("max_")))


class Drop(NamedTuple):
    """A pipeline's refusal of a record."""

    reason: str
    offer_again: bool


def take_story(visit: Visit, fetch: Fetch, known: Knowledge) -> Effects:
    """Return the effects of a fetch, with a `record` if that is to be written."""
    asked, record = known.url(visit.task.url), fetch.record
    new = story_of(record, visit.started)._replace(
        attributed=fetch.is_attributed, options=visit.outlet.options_digest
    )
    old, story_id = identify(new, record, asked, visit, known)
    new = new._replace(id=story_id, revision=0)
    if not old:
        return _effects_of(visit, fetch, new, new, Decision("write"), known)
    here, is_home = known.url(record["url"]), asked.kind == "story"
    stored = known.story(old.id) or old
    # A cache may still have the story that a reused URL held before.
    is_stale = here.kind == "story" and here.story != old.id and stored.home == here.key
    if is_stale or (fetch.is_detour and is_home and asked.story != old.id):
        retry = next_state(asked, Step.FELL_SHORT, visit, known, Reason.WORSE_FETCH)
        return saving(retry) + counting(f"dropped/{Reason.WORSE_FETCH}")
    if fetch.is_detour and is_home:
        old, new = old._replace(home=asked.key), new._replace(home=asked.key)
    if old.home != new.home and _has_moved(old, new, record["url"], known):
        old = old._replace(home=new.home)
    # Two editions, or two fetches moments apart, differ a little.
    is_repeat = old.written == visit.started and not (old.is_wall or old.withdrawn)
    if old.home != new.home or (is_repeat and not _is_fuller(new, old)):
        return _duplicate(visit, fetch, old, new, known)
    config = visit.outlet.config
    is_last = visit.task.role != "start" and not next_recheck(asked, known.now, config)
    recent = known.recent(old.id)
    may_wait = not config.recheck and not (is_last and recent and recent.pending)
    decision = compare(old, new, fetch, may_wait, visit, known)
    if (
        decision.verdict == "unsound" and stored.home != new.home
    ):  # it stays where it is
        if asked.key != stored.home:
            return _duplicate(visit, fetch, stored, new, known)
        old, new, fetch = stored, new._replace(home=asked.key), replace(fetch, urls=())
    return _effects_of(visit, fetch, old, new, decision, known)


def _has_moved(old: StoryState, new: StoryState, url: str, known: Knowledge) -> bool:
    """Whether a story's second URL is a better home for it than its first."""
    is_homeless = old.withdrawn or url_of(old, url, known).story != old.id
    is_edited = (
        is_later(new.modified, old.modified) and new.content_hash != old.content_hash
    )
    return _is_fuller(new, old) or (not is_amp(url) and (is_homeless or is_edited))


def _is_fuller(new: StoryState, old: StoryState) -> bool:
    return new.pages > old.pages or new.complete > old.complete


def revise(
    story: StoryState,
    record: Record,
    reason: RevisionReason,
    visit: Visit,
    known: Knowledge,
) -> Effects:
    """Write a stored text as a story's next revision."""
    record = {**record, "fetched_at": utc_time(known.now)}
    new = story_of({**record, "revision_reason": reason}, visit.started)
    new = new._replace(id=story.id, home=story.home, options=story.options)
    recent = Recent(record, (known.recent(story.id) or Recent({})).openings)
    return _written(new, story.revision + 1, reason, recent)


def dropped(effects: Effects, drop: Drop, known: Knowledge) -> Effects:
    """Return the effects of a record that a pipeline has refused to have written."""
    assert effects.record
    story = effects.stories[effects.record["id"]]
    content_hash = "" if drop.offer_again else story.content_hash
    story = story._replace(revision=story.revision - 1, content_hash=content_hash)
    effects += Effects(stories={story.id: story})
    effects.record, effects.counts = None, counting(f"dropped/{drop.reason}").counts
    if not story.revision and (home := effects.urls.get(story.home)):
        since = known.url(home.url).since or known.now
        effects += saving(
            home._replace(fate="left_out", reason=drop.reason, since=since)
        )
    return effects


def recall(
    record: Record, story: StoryState, config: Config, known: Knowledge
) -> Effects:
    """Return what the state must hold for a record that is found in the output."""
    stored = known.story(story.id)
    if stored and stored.revision + (not stored.written) > story.revision:
        return Effects()
    home, *pages = known.urls([record["url"], *record.get("pages", ())])
    effects = hints_for(story, record, None) + Effects(stories={story.id: story})
    if known.now - story.written < 2 * config.recheck_days * DAY:
        effects.recents[story.id] = Recent(record)
        effects.story_fates[home.key] = StoryFate(
            home.url, story.written, story.written
        )
    else:
        effects.passing_hints = {}
    if record.get("revision_reason") == "minor" and (was := known.recent(story.id)):
        edits = edits_between(was.record, record)
        effects += labels.learn(labels.marks_of(edits), home.outlet, known)
    if stored and stored.revision == story.revision and home.story:
        return effects
    is_reused = home.kind == "story" and home.story != story.id
    effects += _retire_predecessor(home, known) if is_reused else Effects()
    for url in (*pages, home):
        fresh = UrlState(url.key, url.url, url.outlet, "alias", origin=url.origin)
        effects.urls[url.key] = fresh._replace(
            story=story.id, checked=story.written, first_fetched=story.written
        )
    born = min(timestamp(story.published) or story.written, story.written)
    home = effects.urls[home.key]._replace(kind="story", born=born, is_reused=is_reused)
    is_whole = not story.is_wall and record.get("stop_reason") in _FINAL_STOPS
    return effects + saving(recalled(home, is_whole, known.now, config))


def _written(
    story: StoryState, revision: int, reason: RevisionReason | None, recent: Recent
) -> Effects:
    reason = reason if revision > 1 else None
    record = {**recent.record, "id": story.id, "revision": revision}
    record["revision_reason"] = reason
    effects = counting("new" if revision == 1 else "updated")
    if reason == "withdrawn":
        effects = counting("withdrawn")
    elif reason != "not_a_story":
        effects.counts["confidence_permille"] = round(1000 * record["confidence"])
        effects.counts.update(written=1, incomplete=int(not record["complete"]))
    return effects + Effects(
        stories={story.id: story._replace(revision=revision)},
        recents={story.id: recent._replace(record=record)},
        record=record,
    )


def _effects_of(
    visit: Visit,
    fetch: Fetch,
    old: StoryState,
    new: StoryState,
    decision: Decision,
    known: Knowledge,
) -> Effects:
    verdict, record, asked = decision.verdict, fetch.record, known.url(visit.task.url)
    was = known.recent(old.id)
    if verdict == "write":
        recent = Recent(record, fetch.openings, decision.changes)
        recent = recent._replace(mirror=was.mirror if was else None)
        if was and old.revision and not old.is_wall and not is_related(new, old):
            recent = recent._replace(displaced=was.record)
        effects = _written(new, old.revision + 1, decision.reason, recent)
        effects += hints_for(new, record, asked.origin.guid)
    else:
        is_unsound = verdict == "unsound"
        effects = counting(
            f"dropped/{Reason.WORSE_FETCH}" if is_unsound else "unchanged"
        )
        if verdict == "unchanged":
            old = old._replace(extractor=new.extractor, options=new.options)
        if old != known.story(old.id):
            effects.stories[old.id] = old
        if was and (decision.pending or was.pending):
            changes = decision.changes or was.changes
            effects.recents[old.id] = was._replace(
                changes=changes, pending=decision.pending
            )
    step, reason = _step(decision, record, was)
    effects += _link_urls(visit, fetch, new, step, reason, known)
    if verdict != "write" and not old.revision:  # a pipeline's refusal of it stands
        fate = {name: getattr(asked, name) for name in ("fate", "reason", "since")}
        effects += saving(effects.urls[new.home]._replace(**fate))
    if decision.effects:
        effects += decision.effects
    return effects + outcomes.answered(
        visit,
        asked,
        known,
        published=timestamp(record["published"]),
        confidence=record["confidence"],
        length=new.length,
        is_stub=record["stop_reason"] == Reason.PAYWALL,
        misses_selector=fetch.misses_selector,
    )


def _step(
    decision: Decision, record: Record, was: Recent | None
) -> tuple[Step, str | None]:
    if decision.pending and not (was and was.pending):  # a counter gets one such look
        return Step.UNSETTLED, None
    if decision.verdict == "unsound" and record["stop_reason"] != Reason.PAYWALL:
        return Step.FELL_SHORT, Reason.WORSE_FETCH
    if record["stop_reason"] not in _FINAL_STOPS:
        return Step.FELL_SHORT, record["stop_reason"]
    is_stub = record["stop_reason"] == Reason.PAYWALL
    return (
        Step.HELD if decision.pending else Step.SERVED,
        Reason.PAYWALL if is_stub else None,
    )


def _link_urls(
    visit: Visit,
    fetch: Fetch,
    story: StoryState,
    step: Step,
    reason: str | None,
    known: Knowledge,
) -> Effects:
    """Tie each of a story's URLs to it, and schedule the next visit to its home."""
    asked, now = known.url(visit.task.url), known.now
    home = asked if asked.key == story.home else known.url(fetch.record["url"])
    born = asked.born if asked.story == story.id else None
    is_reused = home.kind == "story" and home.story != story.id
    effects = _retire_predecessor(home, known) if is_reused else Effects()
    home = home._replace(
        kind="story",
        story=story.id,
        fate=None,
        born=born or min(timestamp(story.published) or now, now),
        first_fetched=now if is_reused else home.first_fetched or now,
        is_reused=home.is_reused or is_reused,
        validators=_validators(fetch.validators, home),
        origin=home.origin if home.origin.listed else asked.origin,
    )
    urls = known.urls([visit.task.url, *fetch.urls])
    if stored := known.story(story.id):
        former = url_of(stored, home.url, known)
        urls += [former] * (former.story == story.id)
    aliases = [
        _alias(url, story, fetch, visit, known)
        for url in urls
        if url.key != home.key
        and (url.key == asked.key or url.kind != "story" or url.story == story.id)
    ]
    return effects + saving(*aliases, next_state(home, step, visit, known, reason))


def _retire_predecessor(url: UrlState, known: Knowledge) -> Effects:
    """Retire the story that a URL held before, since it can no longer be rechecked."""
    if not (story := known.story(url.story)) or story.home != url.key:
        return Effects()
    return Effects(
        stories={story.id: story._replace(written=0)}, recents={story.id: None}
    )


def _duplicate(
    visit: Visit, fetch: Fetch, old: StoryState, new: StoryState, known: Knowledge
) -> Effects:
    """The story is revised only from its home, which is asked if the two differ."""
    asked, effects = known.url(visit.task.url), counting(f"dropped/{Reason.DUPLICATE}")
    urls = known.urls([visit.task.url, *fetch.urls])
    others = [
        u for u in urls if u.key != old.home and (u == asked or u.kind != "story")
    ]
    effects += saving(*(_alias(url, old, fetch, visit, known) for url in others))
    home = url_of(old, fetch.record["url"], known)
    if old.home == new.home and home.story != old.id:  # it has moved here
        effects += _link_urls(visit, fetch, old, Step.SERVED, None, known)
        effects.stories[old.id] = old
    elif new.content_hash != old.content_hash and home.checked != visit.started:
        home = made_due(home, known.now)
        effects += saving(home, tasks=[task_for(home)])
    recent = known.recent(old.id)
    if recent and old.home != new.home and not is_amp(fetch.record["url"]):
        effects.recents[old.id] = recent._replace(mirror=fetch.record["url"])
    if visit.task.role == "start":
        effects += outcomes.answered(visit, asked, known)
    return effects


def _alias(
    url: UrlState, story: StoryState, fetch: Fetch, visit: Visit, known: Knowledge
) -> UrlState:
    """Tie a URL to a story. It is rechecked if it may yet show one of its own."""
    is_forwarded = address_key(shown := fetch.record["url"]) != url.key
    is_for_good = is_forwarded and looks_like_story(shown) and not fetch.is_detour
    is_watched = (
        url.key == address_key(visit.task.url)
        and (url.origin.listed or fetch.is_detour)
        and not (is_for_good or url.origin.title == story.title)
        and slug_of(url.key) != slug_of(story.home)
    )
    is_reused = url.story not in (None, story.id)
    first = known.now if is_reused else url.first_fetched or known.now
    url = url._replace(kind="alias", story=story.id, first_fetched=first, validators=())
    url = url._replace(
        born=first if is_watched else None, is_reused=url.is_reused or is_reused
    )
    return next_state(url, Step.SERVED, visit, known)


def _validators(pages: Sequence[Validators], home: UrlState) -> list[Validators]:
    """Return those of all the story's pages, its home's first."""
    pages = sorted(pages, key=lambda page: address_key(page.url) != home.key)
    return pages if pages and any(pages[0][1:]) else []
