"""A run's report as a table for people."""

from collections.abc import Mapping
from typing import Any

from newsclip.harvest.health import FLAGS
from newsclip.output import printable

_COUNTS = ("found", "new", "updated", "incomplete", "failed")


def format_report(report: Mapping[str, Any]) -> str:
    outlets = report["outlets"]
    rows = [["outlet", *_COUNTS, "dropped"]]
    rows += [
        [one["outlet"], *(str(one[name]) for name in _COUNTS), _reasons(one["dropped"])]
        for one in outlets
    ]
    if len(outlets) > 1:
        dropped = sum(sum(one["dropped"].values()) for one in outlets)
        rows.append(
            [
                "total",
                *(str(sum(one[name] for one in outlets)) for name in _COUNTS),
                str(dropped),
            ]
        )
    widths = [
        max(len(row[column]) for row in rows) for column in range(len(_COUNTS) + 1)
    ]
    lines = [
        "  ".join([name.ljust(widths[0]), *map(str.rjust, counts, widths[1:]), dropped])
        for name, *counts, dropped in rows
    ]
    if remarks := [remark for outlet in outlets for remark in _remarks(outlet)]:
        lines += ["", *remarks]
    if not report["finished"]:
        lines += [
            "",
            "The run was stopped before its end; the next one goes on from there.",
        ]
    return printable("\n".join(lines))


def _remarks(outlet: Mapping[str, Any]) -> list[str]:
    name = outlet["outlet"]
    remarks = [
        f"WARNING {name}: {FLAGS.get(flag, flag)} ({flag})" for flag in outlet["flags"]
    ]
    if "stories_elsewhere" in outlet["flags"]:
        remarks += [
            f"{name}: {count} stories elsewhere: {url}"
            for url, count in outlet["elsewhere"].items()
        ]
    if outlet["failures"]:
        example = (
            f"; the last was {outlet['last_failure']}" if outlet["last_failure"] else ""
        )
        remarks.append(f"{name}: failed: {_reasons(outlet['failures'])}{example}")
    if outlet["deferred"]:
        remarks.append(f"{name}: left for a later run: {_reasons(outlet['deferred'])}")
    return remarks


def _reasons(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {reason}" for reason, count in counts.items()) or "0"
