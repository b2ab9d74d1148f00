"""A run's report as a table for people."""

from collections.abc import Iterator, Mapping
from typing import Any

from newsclip.harvest.health import FLAGS, Summary
from newsclip.records.output import printable

_COUNTS = ("found", "new", "updated", "incomplete", "failed")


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
    for flag in outlet["flags"]:
        yield f"WARNING {name}: {FLAGS.get(flag, flag)} ({flag})"
    if "stories_elsewhere" in outlet["flags"]:
        for url, count in outlet["elsewhere"].items():
            yield f"{name}: {count} stories elsewhere: {url}"
    if outlet["failures"]:
        example = f"; the last was {last}" if last else ""
        yield f"{name}: failed: {_reasons(outlet['failures'])}{example}"
    if outlet["deferred"]:
        yield f"{name}: left for a later run: {_reasons(outlet['deferred'])}"


def _reasons(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {reason}" for reason, count in counts.items()) or "0"
