"""Whether a missing story was taken down, has moved, or has a broken outlet."""

import re

from newsclip.harvest.policy import fates, outcomes
from newsclip.harvest.policy.identity import (
    has_new_day,
    is_related,
    shared_paragraphs,
    story_on,
)
from newsclip.harvest.policy.priorities import task_for
from newsclip.harvest.policy.revisions import is_later
from newsclip.harvest.policy.schedule import (
    REMOVAL_CONFIRMED,
    Step,
    made_due,
    next_state,
)
from newsclip.harvest.policy.stories import revise
from newsclip.harvest.policy.visit import (
    Effects,
    Failure,
    Knowledge,
    Page,
    Visit,
    counting,
    saving,
)
from newsclip.storage.values import StoryState
from newsclip.text.dates import utc_time
from newsclip.text.languages import any_word

_WITNESSES = 8  # other stories that are asked for, until one is served
_LONGEST_NOTICE = 400  # characters
_NOTICE_KINDS = ("error", "empty", "listing")
_SAYS_REMOVED = re.compile(any_word("notices.removed"))
_SAYS_RETRACTED = re.compile(any_word("notices.retracted"))


def is_notice(page: Page, story: StoryState) -> bool:
    """Whether a page says, in a story's place, that it is no longer there."""
    shown, words = story_on(page), f"{page.title} {page.text}".lower()
    if page.kind in _NOTICE_KINDS and not is_related(shown, story):
        return True
    is_short = len(page.text) < min(_LONGEST_NOTICE, story.length / 2)
    if page.kind not in ("article", *_NOTICE_KINDS) or not is_short:
        return False
    # A retraction's text is worth keeping, as a correction.
    if shared_paragraphs(shown, story) or _SAYS_RETRACTED.search(words):
        return False
    if shown.title == story.title and is_later(page.modified, story.modified):
        return False  # an edit, whatever its words
    is_other_story = has_new_day(shown, story) and shown.title != story.title
    is_anonymous = story.attributed > page.is_attributed and shown.title != story.title
    return is_anonymous or (says_removed(page) and not is_other_story)


def says_removed(page: Page) -> bool:
    is_short = len(page.text) < _LONGEST_NOTICE and page.kind != "wall"
    return is_short and bool(_SAYS_REMOVED.search(f"{page.title} {page.text}".lower()))


def gone(visit: Visit, sign: Failure, known: Knowledge) -> Effects:
    """Judge a 404, 410 or 451, a redirect to the home page, or a notice of removal."""
    url = known.url(visit.task.url)
    story, recent = known.story(url.story), known.recent(url.story)
    if not story or story.is_wall:
        return outcomes.failed(visit, sign, known)
    dropped = counting(f"dropped/{sign.reason}")
    if url.kind != "story" or url.fate or story.withdrawn or not recent:
        step = Step.SERVED if story.withdrawn and url.kind == "story" else Step.LEFT_OUT
        reason = url.reason if url.fate else None
        return dropped + saving(next_state(url, step, visit, known, reason))
    if recent.mirror and _serves(known.page(recent.mirror), story):
        home = made_due(known.url(recent.mirror), known.now)
        home = home._replace(kind="story", born=url.born, checked=None, validators=())
        url = next_state(url._replace(kind="alias"), Step.READ, visit, known)
        moved = saving(url, home, revisits=[task_for(home)])
        moved.stories[story.id] = story._replace(home=home.key)
        moved.recents[story.id] = recent._replace(mirror=None)
        return dropped + moved
    if not _is_outlet_up(story, visit, known):
        effects = outcomes.failed(visit, sign, known)
        for other in fates.siblings(story.id, visit, known)[:_WITNESSES]:
            effects += fates.story_failed(other, sign, visit, known)
        return effects
    effects = fates.story_served(
        url, visit, known
    )  # it says nothing against the outlet
    has_lasted = known.now - (url.gone_since or known.now) >= REMOVAL_CONFIRMED
    if sign.reason != "http_410" and not has_lasted:
        return (
            effects
            + dropped
            + saving(next_state(url, Step.GONE, visit, known, sign.reason))
        )
    url = next_state(url._replace(validators=()), Step.SERVED, visit, known)
    record = {**recent.record, "withdrawn_at": utc_time(known.now)}
    return effects + saving(url) + revise(story, record, "withdrawn", visit, known)


def _is_outlet_up(story: StoryState, visit: Visit, known: Knowledge) -> bool:
    """A broken site answers 404 for every story, while its feed may still work."""
    others = [
        (u.url, known.story(u.story)) for u in fates.siblings(story.id, visit, known)
    ]
    if not others and visit.task.role == "start":  # the user watches this page alone
        return True
    return any(
        one and _serves(known.page(url), one) for url, one in others[:_WITNESSES]
    )


def _serves(page: Page, story: StoryState) -> bool:
    is_story = page.kind == "article" and not is_notice(page, story)
    return is_story and is_related(story_on(page), story)
