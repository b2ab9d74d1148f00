"""What a run found at each outlet, as JSON and as a table for people."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from newsclip.harvest.policy.health import FLAGS, Flag
from newsclip.records.output import printable

Summary = dict[str, Any]  # one poll, as `newsclip status --json` shows it

STORY_COUNTS = ("found", "new", "updated", "unchanged", "incomplete", "withdrawn")
_COUNTS = ("found", "new", "updated", "incomplete", "failed")


def summarise(name: str, counts: Counter[str], flags: Sequence[Flag]) -> Summary:
    def group(wanted: str) -> dict[str, int]:
        named = ((name.partition("/"), n) for name, n in counts.most_common())
        return {reason: n for (head, _, reason), n in named if head == wanted and n}

    confidence = counts["written"] and counts["confidence_permille"] / counts["written"]
    return {
        "outlet": name,
        **{count: counts[count] for count in STORY_COUNTS},
        "failed": sum(group("failed").values()),
        "failures": group("failed"),
        **{one: group(one) for one in ("dropped", "deferred", "elsewhere")},
        "confidence": round(confidence / 1000, 3) if counts["written"] else None,
        "flags": [flag.name for flag in flags],
        "causes": {f.name: {"reason": str(f.cause), "detail": str(f)} for f in flags},
    }


def troubles(outlet: Mapping[str, Any]) -> dict[str, str]:
    """Return each of an outlet's flags in words, with its cause."""
    causes = outlet.get("causes", {})  # an earlier release kept none
    return {
        flag: FLAGS.get(flag, flag)
        + (f": {causes[flag]['detail']}" if flag in causes else "")
        for flag in outlet.get("flags", ())
    }


def format_report(report: Mapping[str, Any]) -> str:
    outlets = report["outlets"]
    rows = [["outlet", *_COUNTS, "dropped"]]
    for one in outlets:
        counts = (str(one[name]) for name in _COUNTS)
        rows.append([one["outlet"], *counts, _reasons(one["dropped"])])
    if len(outlets) > 1:
        totals = [sum(one[name] for one in outlets) for name in _COUNTS]
        totals.append(sum(sum(one["dropped"].values()) for one in outlets))
        rows.append(["total", *map(str, totals)])
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = [
        "  ".join([name.ljust(first), *map(str.rjust, counts, widths), dropped])
        for name, *counts, dropped in rows
    ]
    remarks = [remark for outlet in outlets for remark in _remarks(outlet)]
    if not report["finished"]:
        remarks.append("The run was stopped before its end; the next one goes on.")
    return printable("\n".join([*lines, "", *remarks] if remarks else lines))


def _remarks(outlet: Summary) -> Iterator[str]:
    name, last = outlet["outlet"], outlet["last_failure"]
    for flag, words in troubles(outlet).items():
        yield f"WARNING {name}: {words} ({flag})"
    if reached := outlet.get("reached"):
        yield f"{name}: its feeds, sitemaps and listings go back only to {reached}"
    if outlet["failures"]:
        example = f"; the last was {last}" if last else ""
        yield f"{name}: failed: {_reasons(outlet['failures'])}{example}"
    if outlet["deferred"]:
        yield f"{name}: left for a later run: {_reasons(outlet['deferred'])}"


def _reasons(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {reason}" for reason, count in counts.items()) or "0"
