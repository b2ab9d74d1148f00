"""What a poll found at an outlet, and how that compares with the outlet's own past."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median
from typing import Any

from newsclip.harvest.schedule import DAY

Summary = dict[str, Any]  # one poll, as `newsclip status --json` shows it
Measures = dict[str, Any]  # what is kept of that poll to judge later ones by

FLAGS = {
    "unreachable": "nothing could be fetched",
    "paused": "it has asked for a long pause",
    "robots_unavailable": "its robots.txt gives a server error, which forbids crawling",
    "walled": "it serves a consent form, a challenge or a block in place of its pages",
    "start_failed": "a start URL could not be harvested",
    "failing": "most of its new addresses failed, or may not be fetched",
    "nothing_found": "no story was found",
    "all_ruled_out": "its allow and deny patterns rule out all that it offers",
    "stories_elsewhere": "a feed lists only other sites; give it as a start URL",
    "no_articles": "its new pages are not read as articles",
    "selector_missed": "its body selector matches nothing on most of its stories",
    "yield_collapsed": "it offers far fewer stories than it used to",
    "confidence_collapsed": "its stories are read with far less confidence than before",
    "text_collapsed": "its stories are far shorter than they used to be",
    "gone_quiet": "it has published nothing for far longer than it ever did",
}
STORY_COUNTS = ("found", "new", "updated", "unchanged", "incomplete")

_POLLS_KEPT = 30
_ENOUGH = 3  # pages, before a poll's share or mean says anything
_USUAL_OFFER = 5  # an outlet that offers fewer cannot be said to collapse
# Each measure's flag, and the share of its usual value below which that is raised.
_COLLAPSES = {
    "article_share": ("no_articles", 0.3),
    "offered": ("yield_collapsed", 0.3),
    "confidence": ("confidence_collapsed", 0.6),
    "length": ("text_collapsed", 0.25),
}
_QUIET_AT_LEAST = 4 * DAY  # from Friday morning to Monday night, and a little more
_QUIET_FACTOR = 3


def summarise(name: str, counts: Counter[str]) -> Summary:
    confidence = _mean(counts, "confidence_permille", least=1)
    return {
        "outlet": name,
        **{count: counts[count] for count in (*STORY_COUNTS, "withdrawn")},
        "failed": sum(_group(counts, "failed").values()),
        "failures": _group(counts, "failed"),
        **{one: _group(counts, one) for one in ("dropped", "deferred", "elsewhere")},
        "confidence": confidence and round(confidence / 1000, 3),
    }


def measure(
    counts: Counter[str], scope: str, started: float, history: Sequence[Measures]
) -> Measures:
    """A measure is None where there is too little to go by."""
    judged = counts["fresh_stories"] + counts["fresh_misses"]
    last = history[-1] if history else {"last_new": None, "longest_gap": None}
    gap = started - last["last_new"] if counts["new"] and last["last_new"] else None
    confidence = _mean(counts, "confidence_permille")
    now = {
        "started": started,
        "scope": scope,
        "offered": None if _group(counts, "deferred") else counts["offered"],
        "article_share": None if judged < _ENOUGH else counts["fresh_stories"] / judged,
        "confidence": confidence and confidence / 1000,
        "length": _mean(counts, "characters"),
        "last_new": started if counts["new"] else last["last_new"],
        "longest_gap": max(filter(None, (gap, last["longest_gap"])), default=None),
    }
    before = history[-1]["flags"] if history else []
    flags = list(filter(None, [_main_fault(counts)]))
    if _is_walled(counts, "walled" in before):
        flags = ["walled"]
    elif "unreachable" not in flags:
        flags += ["failing"] * _is_failing(counts)
        flags += [*_declines(now, counts, history), *_lingering(counts, history)]
    hits, misses = counts["selector_hits"], counts["selector_misses"]
    if misses > hits or ("selector_missed" in before and not hits + misses):
        flags.append("selector_missed")
    return now | {"flags": list(dict.fromkeys(flags))}


def remember(history: Sequence[Measures], measures: Measures) -> list[Measures]:
    """A poll that wrote little gives way, so that quiet nights do not wash out all."""
    kept = list(history)
    if len(kept) > 1 and kept[-1]["confidence"] is kept[-1]["article_share"] is None:
        kept.pop()
    return [*kept, measures][-_POLLS_KEPT:]


def _group(counts: Counter[str], group: str) -> dict[str, int]:
    named = ((name.partition("/"), n) for name, n in counts.most_common())
    return {reason: n for (head, _, reason), n in named if head == group and n}


def _mean(counts: Counter[str], total: str, least: int = _ENOUGH) -> float | None:
    written = counts["new"] + counts["updated"]
    return counts[total] / written if written >= least else None


def _served(counts: Counter[str]) -> int:
    """A story that a filter drops shows as well as any that the outlet works."""
    return counts["new"] + counts["updated"] + counts["filtered"]


def _main_fault(counts: Counter[str]) -> str | None:
    for flag in ("paused", "robots_unavailable"):
        if counts[f"deferred/{flag}"]:
            return flag
    if not counts["answered"] and counts["start_failures"]:
        return "unreachable"
    # A partner's feed beside its own is no fault.
    own = max(counts["found"], counts["listed"])
    if sum(_group(counts, "elsewhere").values()) > own:
        return "stories_elsewhere"
    # `ruled_out` counts a feed's entries even when it is unchanged, and so not read.
    has_match = counts["listed"] > counts["ruled_out"] or any(
        counts[name]
        for name in ("found", "fresh_failures", "dropped/too_old", "dropped/too_new")
    )
    if not has_match and (counts["ruled_out"] or counts["dropped/pattern"]):
        return "all_ruled_out"
    if not any(counts[name] for name in ("offered", "found", "dropped/duplicate")):
        return "nothing_found"
    return "start_failed" if counts["start_failures"] else None


def _is_walled(counts: Counter[str], was_walled: bool) -> bool:
    """One story behind a wall for good is no trouble, if newer ones come through."""
    walls, served = counts["failed/wall"], _served(counts)
    if counts["start_walls"] and not counts["found"]:
        return True
    if walls >= _ENOUGH and walls > served:
        return True
    return counts["fresh_walls"] > served + counts["unchanged"] or bool(
        walls and was_walled and not served
    )


def _is_failing(counts: Counter[str]) -> bool:
    successes = _served(counts) + counts["unchanged"]
    if counts["deferred/unresponsive"]:
        return True
    has_lost_all = not successes and counts["entry_failures"] >= counts["found"] > 0
    if has_lost_all and not counts["failed/http_429"]:  # that only asks us to wait
        return True
    return counts["fresh_failures"] > max(successes, _ENOUGH - 1)


def _declines(
    now: Measures, counts: Counter[str], history: Sequence[Measures]
) -> Iterator[str]:
    # A state that was rebuilt has no history either, but then most stories are known.
    has_yielded = now["last_new"] or counts["fresh_stories"]
    if not has_yielded and 2 * counts["fresh_misses"] >= max(counts["found"], 1):
        yield "no_articles"
    for name, (flag, share) in _COLLAPSES.items():
        past = [p for p in history if p[name] is not None and flag not in p["flags"]]
        if name == "offered":
            past = [p for p in past if p["scope"] == now["scope"]]
            past = [p for p in past if p[name] >= _USUAL_OFFER]
        usual = median(one[name] for one in past) if past else 0
        if now[name] is not None and now[name] < share * usual:
            yield flag
    if gap := now["longest_gap"]:
        silence = now["started"] - now["last_new"]
        if silence > max(_QUIET_AT_LEAST, _QUIET_FACTOR * gap):
            yield "gone_quiet"


def _lingering(counts: Counter[str], history: Sequence[Measures]) -> list[str]:
    """A flag stays up through polls that give no evidence either way."""
    if not history or _served(counts):
        return []
    lasting = ["no_articles", "confidence_collapsed", "text_collapsed"]
    if not counts["unchanged"] or _group(counts, "failed"):
        lasting.append("failing")
    return [flag for flag in history[-1]["flags"] if flag in lasting]
