"""What a run found at each outlet, and how that compares with the outlet's own past."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median
from typing import Any

from newsclip.harvest.schedule import DAY

Summary = dict[str, Any]  # one outlet in one run, as `newsclip status --json` shows it
Measures = dict[str, Any]  # what is kept of that run to judge later ones by

FLAGS = {
    "unreachable": "nothing could be fetched",
    "paused": "it has asked for a long pause",
    "robots_unavailable": "its robots.txt gives a server error, which forbids crawling for now",
    "start_failed": "a start URL could not be harvested",
    "failing": "most of its new addresses failed, or may not be fetched",
    "nothing_found": "no story was found",
    "all_ruled_out": "its allow and deny patterns rule out every address that it offers",
    "stories_elsewhere": "a feed or sitemap lists only other sites; give it as a start URL to harvest them",
    "no_articles": "its new pages are not read as articles",
    "yield_collapsed": "it offers far fewer stories than it used to",
    "confidence_collapsed": "its stories are extracted with far less confidence than they used to be",
    "text_collapsed": "its stories are far shorter than they used to be",
    "gone_quiet": "it has published nothing for far longer than it ever did",
}

HISTORY_RUNS = 30
_ENOUGH = 3  # pages, before a run's share or mean says anything
_USUAL_OFFER = 5  # an outlet that offers fewer cannot be said to collapse
# The share of its usual value below which each measure has collapsed.
_COLLAPSE = {"offered": 0.3, "article_share": 0.3, "confidence": 0.6, "length": 0.25}
_QUIET_AT_LEAST = 3 * DAY  # a long weekend
_QUIET_FACTOR = 3


def summarise(name: str, tally: Counter[str]) -> Summary:
    def reasons(group: str) -> dict[str, int]:
        return {
            k.partition("/")[2]: n
            for k, n in tally.most_common()
            if k.startswith(f"{group}/") and n
        }

    written = tally["new"] + tally["updated"]
    return {
        "outlet": name,
        **{
            count: tally[count]
            for count in ("found", "new", "updated", "unchanged", "incomplete")
        },
        "failed": sum(reasons("failed").values()),
        "failures": reasons("failed"),
        "dropped": reasons("dropped"),
        "deferred": reasons("deferred"),
        "elsewhere": reasons("elsewhere"),
        "confidence": round(tally["confidence_permille"] / written / 1000, 3)
        if written
        else None,
    }


def measure(
    tally: Counter[str], scope: str, started: float, history: Sequence[Measures]
) -> Measures:
    """A measure is None where there is too little to go by. `scope` names the options that shape a yield."""
    written, judged = (
        tally["new"] + tally["updated"],
        tally["fresh_stories"] + tally["fresh_misses"],
    )
    was_cut_short = any(name.startswith("deferred/") for name in tally)
    last = history[-1] if history else {"last_new": None, "longest_gap": None}
    gap = started - last["last_new"] if tally["new"] and last["last_new"] else None
    measures = {
        "started": started,
        "scope": scope,
        "offered": None if was_cut_short else tally["offered"],
        "article_share": tally["fresh_stories"] / judged if judged >= _ENOUGH else None,
        "confidence": tally["confidence_permille"] / written / 1000
        if written >= _ENOUGH
        else None,
        "length": tally["characters"] / written if written >= _ENOUGH else None,
        "last_new": started if tally["new"] else last["last_new"],
        "longest_gap": max(filter(None, (gap, last["longest_gap"])), default=None),
    }
    flags = list(_faults(tally))
    if "unreachable" not in flags:
        flags += [*_declines(measures, tally, history), *_lingering(tally, history)]
    return measures | {"flags": list(dict.fromkeys(flags))}


def _faults(tally: Counter[str]) -> Iterator[str]:
    elsewhere = sum(n for name, n in tally.items() if name.startswith("elsewhere/"))
    if tally["deferred/paused"]:
        yield "paused"
    elif tally["deferred/robots_unavailable"]:
        yield "robots_unavailable"
    elif not tally["answered"] and tally["start_failures"]:
        yield "unreachable"
        return
    elif elsewhere > max(
        tally["found"], tally["listed"]
    ):  # a partner's feed beside its own is no fault
        yield "stories_elsewhere"
    elif _is_all_ruled_out(tally):
        yield "all_ruled_out"
    elif not tally["offered"] and not tally["found"] and not tally["dropped/duplicate"]:
        yield "nothing_found"
    elif tally["start_failures"]:
        yield "start_failed"
    successes = tally["new"] + tally["updated"] + tally["unchanged"]
    has_lost_all = not successes and tally["entry_failures"] >= tally["found"] > 0
    has_lost_all = (
        has_lost_all and not tally["failed/http_429"]
    )  # being asked to wait is no breakage
    if (
        has_lost_all
        or tally["deferred/unresponsive"]
        or tally["fresh_failures"] > max(successes, _ENOUGH - 1)
    ):
        yield "failing"


def _is_all_ruled_out(tally: Counter[str]) -> bool:
    """`ruled_out` counts a listing's entries even when it is unchanged, and so not read."""
    has_match = tally["listed"] > tally["ruled_out"] or any(
        tally[name] for name in ("found", "fresh_failures", "dropped/too_old")
    )
    return not has_match and bool(tally["ruled_out"] or tally["dropped/pattern"])


def _declines(
    now: Measures, tally: Counter[str], history: Sequence[Measures]
) -> Iterator[str]:
    # A state that was rebuilt has no history either, but then most of what is found is known.
    has_never_yielded = now["last_new"] is None and not tally["fresh_stories"]
    has_never_yielded = has_never_yielded and 2 * tally["fresh_misses"] >= max(
        tally["found"], 1
    )
    if has_never_yielded or _has_collapsed(
        "article_share", "no_articles", now, history
    ):
        yield "no_articles"
    alike = [
        run
        for run in history
        if run["scope"] == now["scope"] and (run["offered"] or 0) >= _USUAL_OFFER
    ]
    if _has_collapsed("offered", "yield_collapsed", now, alike):
        yield "yield_collapsed"
    for name, flag in (
        ("confidence", "confidence_collapsed"),
        ("length", "text_collapsed"),
    ):
        if _has_collapsed(name, flag, now, history):
            yield flag
    gap = now["longest_gap"]
    if gap and now["started"] - now["last_new"] > max(
        _QUIET_AT_LEAST, _QUIET_FACTOR * gap
    ):
        yield "gone_quiet"


def _lingering(tally: Counter[str], history: Sequence[Measures]) -> Iterator[str]:
    """A flag stays up through runs that give no evidence either way, or a quiet hour would clear it."""
    if history and not tally["new"] + tally["updated"]:
        still_fails = not tally["unchanged"] or any(
            name.startswith("failed/") for name in tally
        )
        lasting = (
            "no_articles",
            "confidence_collapsed",
            "text_collapsed",
            *["failing"] * still_fails,
        )
        yield from (flag for flag in history[-1]["flags"] if flag in lasting)


def _has_collapsed(
    name: str, flag: str, now: Measures, history: Sequence[Measures]
) -> bool:
    usual = [
        run[name]
        for run in history
        if run[name] is not None and flag not in run["flags"]
    ]
    return (
        now[name] is not None
        and bool(usual)
        and bool(now[name] < _COLLAPSE[name] * median(usual))
    )


def remember(history: Sequence[Measures], measures: Measures) -> list[Measures]:
    """A run that wrote little gives way to the next, so that quiet nights do not wash the past out."""
    kept = list(history)
    if (
        len(kept) > 1
        and kept[-1]["confidence"] is None
        and kept[-1]["article_share"] is None
    ):
        kept.pop()
    return [*kept, measures][-HISTORY_RUNS:]
