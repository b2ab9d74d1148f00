"""Whether a fetch of a known story is written, and under which label."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from newsclip.harvest.policy import labels
from newsclip.harvest.policy.edits import (
    Edit,
    edits_between,
    is_by_newsroom,
    paragraph_edits,
    paragraphs_of,
)
from newsclip.harvest.policy.identity import is_related
from newsclip.harvest.policy.labels import mark, plain
from newsclip.harvest.policy.visit import Effects, Knowledge, Record, Visit
from newsclip.reasons import Reason
from newsclip.storage.values import DAY, Recent, StoryState, Validators
from newsclip.text.dates import timestamp

RevisionReason = Literal[
    "corrected", "minor", "completed", "reextracted", "replaced", "withdrawn",
    "restored", "not_a_story",
]  # fmt: skip

_SHRUNK = 0.6  # of its length: more than an editor cuts at one time
_PART_LOST = 0.9  # with less text than this, a lost page or a paywall has cost some
_LINE = 80  # characters by which two shrunk texts may differ, as in a counter
_LENGTH, _ORDER = "length", "order"  # what may be pending, beside a line


@dataclass(frozen=True)
class Fetch:
    """A story's merged pages."""

    record: Record
    urls: Sequence[str] = ()  # all that belong to it
    validators: Sequence[Validators] = ()  # of its pages, the one asked for first
    is_attributed: bool = False  # its page gives a date or an author
    is_detour: bool = False  # a temporary redirect led to it
    misses_selector: bool = False
    openings: Sequence[str] | None = None  # of the blocks on its pages
    text_nodes: Callable[[], Iterable[str]] = list


class Decision(NamedTuple):
    verdict: Literal["write", "unchanged", "held", "unsound"]
    reason: RevisionReason | None = None
    changes: Mapping[str, int] = {}  # as in `Recent`, from now on
    pending: Mapping[str, str] = {}
    effects: Effects | None = None  # what was learned of the site


def compare(
    old: StoryState,
    new: StoryState,
    fetch: Fetch,
    may_wait: bool,
    visit: Visit,
    known: Knowledge,
) -> Decision:
    """Judge a fetch against its record. `may_wait` says that another will come."""
    recent = known.recent(old.id)
    if old.is_wall:
        return _write("replaced")
    if not old.content_hash:  # it was dropped, or its line was lost
        was = recent.record if recent else {}
        is_lost = was.get("content_hash") == fetch.record["content_hash"]
        return _write((is_lost and was.get("revision_reason")) or "reextracted")
    if new.content_hash == old.content_hash:
        return _same_text(old, new, recent)
    if _is_unsound(old, new, fetch.record):
        return Decision("unsound")
    if old.withdrawn:
        return Decision("unsound") if _is_stand_in(old, new) else _write("restored")
    if new.attributed > old.attributed and not is_related(new, old):
        return _write("replaced")  # what we had was a wall, or the like
    is_dated = is_later(new.modified, old.modified)
    is_fuller = _is_fuller(old, new, recent, fetch.record)
    if not is_fuller and _is_read_anew(old, new, recent, fetch, is_dated):
        return _write("reextracted")
    if recent and not is_dated and _has_shrunk(old, new, recent, fetch.record):
        if abs(int(recent.pending.get(_LENGTH, -_LINE)) - new.length) >= _LINE:
            return Decision("unsound", None, recent.changes, {_LENGTH: str(new.length)})
        may_wait = False
    if is_fuller or not recent:
        return _write("completed" if is_fuller else "corrected")
    return _edited(old, recent, fetch.record, is_dated, may_wait, visit, known)


def _write(reason: RevisionReason) -> Decision:
    return Decision("write", reason)


def _same_text(old: StoryState, new: StoryState, recent: Recent | None) -> Decision:
    if old.withdrawn:
        return _write("restored")
    if new.complete > old.complete:
        return _write("completed")
    if not set(new.opt_outs) <= set(old.opt_outs) and (old.written or old.published):
        return _write("minor")
    changes = _after_fetch(recent, {}) if recent else {}
    return Decision("unchanged", None, changes)


def _is_unsound(old: StoryState, new: StoryState, record: Record) -> bool:
    """Whether it is stale or cut short, has lost pages, or has met a new paywall."""
    # A wrong zone may have put the record's date in the future.
    seen = old.written or new.written
    is_fresh = (timestamp(new.modified) or 0) > seen
    is_credible = (timestamp(old.modified) or 0) < seen + DAY and not is_fresh
    if is_credible and new.modified and is_later(old.modified, new.modified):
        return True
    has_less, stop = new.length < _PART_LOST * old.length, record["stop_reason"]
    was_stub = old.paywalled and not old.complete
    if (stop == Reason.PAYWALL and not was_stub) or new.paywalled > old.paywalled:
        return has_less or (new.complete < old.complete and new.length < old.length)
    if stop in (Reason.TRUNCATED, Reason.FEED_TEXT):
        return old.complete or new.length <= old.length
    is_recut = new.complete and (not has_less or is_later(new.modified, old.modified))
    return new.pages < old.pages and not is_recut


def is_later(first: str | None, second: str | None) -> bool:
    """Compare two `modified` dates, as precisely as both are given."""
    if first and second and not ("T" in first and "T" in second):
        return first[:10] > second[:10]
    return int(timestamp(first) or 0) > int(timestamp(second) or 0)


def _has_shrunk(
    old: StoryState, new: StoryState, recent: Recent, record: Record
) -> bool:
    """Whether it has lost its end or much of its text, or is an unsigned stand-in."""
    text = str(recent.record.get("text"))
    is_cut = new.length < old.length and text.startswith(record["text"])
    return is_cut or _is_stand_in(old, new) or new.length < _SHRUNK * old.length


def _is_stand_in(old: StoryState, new: StoryState) -> bool:
    return new.attributed < old.attributed and not is_related(new, old)


def _is_fuller(
    old: StoryState, new: StoryState, recent: Recent | None, record: Record
) -> bool:
    if new.pages > old.pages:
        edits = edits_between(recent.record, record) if recent else ()
        return not any(e.is_alike and not e.new.startswith(e.old) for e in edits)
    was = str(recent.record.get("text")) if recent else None
    goes_on = (
        was is not None and new.length > old.length and record["text"].startswith(was)
    )
    if goes_on and not old.complete:
        return True
    is_unlocked = old.paywalled > new.paywalled and new.length > old.length
    return is_unlocked or new.complete > old.complete


def _is_read_anew(
    old: StoryState,
    new: StoryState,
    recent: Recent | None,
    fetch: Fetch,
    is_dated: bool,
) -> bool:
    """Whether another extractor or selector, and no edit, accounts for the change."""
    is_upgrade = new.extractor != old.extractor
    if (is_dated and old.modified) or not (
        is_upgrade or old.options not in ("", new.options)
    ):
        return False
    if not recent:
        return True
    old_page = None if recent.openings is None else set(recent.openings)
    pages = old_page, set(fetch.openings or ())
    edits = paragraph_edits(recent.record, fetch.record)
    return not any(
        is_by_newsroom(e, *pages, is_upgrade, fetch.text_nodes) for e in edits
    )


def _edited(
    old: StoryState,
    recent: Recent,
    record: Record,
    is_dated: bool,
    may_wait: bool,
    visit: Visit,
    known: Knowledge,
) -> Decision:
    """A place that has changed before waits until two fetches in a row agree on it."""
    edits = {_place(e, e.old or e.new): e for e in edits_between(recent.record, record)}
    shown = {place: mark(e.new or f"-{e.old}") for place, e in edits.items()}
    shown = shown or {_ORDER: record["content_hash"]}
    changes = _after_fetch(recent, shown)
    is_agreed = not set(shown.values()).isdisjoint(recent.pending.values())
    restless = [p for p, e in edits.items() if labels.keeps_changing(e, changes[p])]
    restless = [] if is_dated else restless
    effects = labels.learn(
        labels.marks_of(map(edits.__getitem__, restless)), visit.outlet.key, known
    )
    if may_wait and not (is_dated or is_agreed or 1 in map(changes.get, shown)):
        return Decision("held", None, changes, shown, effects)
    others = [e for p, e in edits.items() if p not in restless]
    others = [e for e in others if plain(e.old) != plain(e.new)]
    is_minor = not others or _plain_text(recent.record) == _plain_text(record)
    if not is_minor:
        is_minor, learned = labels.is_minor(old.id, others, is_dated, visit, known)
        effects += learned
    for place, edit in edits.items():  # the lines on record change, and so their names
        count = changes.pop(place, 1)
        changes[_place(edit, edit.new or edit.old)] = 1 if is_dated else count
    return Decision("write", "minor" if is_minor else "corrected", changes, {}, effects)


def _after_fetch(recent: Recent, shown: Mapping[str, str]) -> dict[str, int]:
    """Count a change at each place that differs from the last fetch."""
    changes = dict(recent.changes)
    for place in {*shown, *recent.pending}:
        if shown.get(place) != recent.pending.get(place):
            changes[place] = changes.get(place, 0) + 1
    return changes


def _place(edit: Edit, line: str) -> str:
    """Name a place by its line on record. Adding a line is not its first change."""
    if edit.is_title:  # each new wording is a first change
        return mark(*sorted((edit.old, edit.new)))
    return mark(line, str(edit.is_alike))


def _plain_text(record: Record) -> str:
    return plain("".join([record.get("title") or "", *paragraphs_of(record)]))
