"""Words alerts as digests, in which a page's text is only ever text."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import quote

from newsclip.article import Match
from newsclip.records.output import printable

MAX_MESSAGES = 10  # in one digest; the rest of the alerts wait for the next
ALERT_BYTES = 2_500  # what any receiver is taken to accept

# In the order of a digest: a label for each alert, and a noun for one and for many.
_KINDS = {
    "withdrawn": ("Withdrawn", "withdrawal", "withdrawals"),
    "corrected": ("Corrected", "correction", "corrections"),
    "restored": ("Back online", "story back online", "stories back online"),
    "broken": ("Outlet broken", "outlet broken", "outlets broken"),
    "recovered": ("Outlet recovered", "outlet recovered", "outlets recovered"),
    "match": ("Match", "match", "matches"),
}
_MAX_LINE = 300  # characters
_MAX_QUERIES_SHOWN = 5
# What Slack, Discord, Markdown and HTML read as mentions or markup, and look-alikes.
_INERT = str.maketrans("@<>[]*_`~|\\#", "＠‹›［］∗＿ˋ∼∣∖＃")
_PLAIN_IN_URL = "%/:?&=+,;!$#"


@dataclass(kw_only=True)
class Alert:
    kind: str
    at: float
    title: str
    url: str = ""
    detail: str = ""
    matches: list[Match] = field(default_factory=list)
    story: str = ""  # its id
    source: str = ""  # that id, or the one of the story that it reprints
    is_reprint: bool = False
    source_title: str | None = None  # of a reprint whose source had an alert
    sent_to: list[str] = field(default_factory=list)  # receivers
    # By receiver, the targets that have it while others fail.
    reached: dict[str, list[str]] = field(default_factory=dict)
    claimed_until: float = 0


class Message(NamedTuple):
    title: str
    body: str
    keys: list[str]  # of its alerts


class Room(NamedTuple):
    """What one message may hold."""

    size: int  # in bytes of UTF-8
    lines: int | None = None


def digest_messages(alerts: Mapping[str, Alert], room: Room) -> list[Message]:
    """Return as few messages as will hold the alerts, the most urgent first."""
    batches: list[dict[str, str]] = []
    used = 0
    for key, text in _worded(alerts):
        if room.lines:
            text = " · ".join(map(str.strip, text.strip().split("\n"))) + "\n"
        cut = text.encode(errors="replace")[: max(room.size, ALERT_BYTES)]
        used += len(cut)
        if not batches or used > room.size or len(batches[-1]) == room.lines:
            if len(batches) == MAX_MESSAGES:
                break
            batches.append({})
            used = len(cut)
        batches[-1][key] = cut.decode(errors="ignore")
    messages = [_message(batch, alerts) for batch in batches]
    if left := len(alerts) - sum(map(len, batches)):
        title = f"{messages[-1].title} ({left:,} more in the next digest)"
        messages[-1] = messages[-1]._replace(title=title)
    return messages


def in_halves(alerts: Mapping[str, Alert], room: Room) -> list[Message]:
    """Return one message's alerts in two, or nothing if it has only one alert."""
    pairs, middle = list(alerts.items()), len(alerts) // 2
    halves = (pairs[:middle], pairs[middle:]) if middle else ()
    return [one for half in halves for one in digest_messages(dict(half), room)]


def _message(batch: Mapping[str, str], alerts: Mapping[str, Alert]) -> Message:
    counts = Counter(alerts[key].kind for key in batch)
    summary = ", ".join(
        f"{n} {_KINDS[kind][1 + (n > 1)]}" for kind, n in counts.items()
    )
    return Message(f"newsclip: {summary}", "".join(batch.values()).strip(), list(batch))


def _worded(alerts: Mapping[str, Alert]) -> Iterator[tuple[str, str]]:
    """Yield each alert's text, with the matches of one source next to each other."""
    rank = list(_KINDS).index
    # Both kinds of an outlet's alerts rank alike, so that they keep their order.
    in_order = sorted(
        alerts.items(),
        key=lambda pair: (
            rank(pair[1].kind.replace("recovered", "broken")),
            pair[1].at,
        ),
    )
    groups: dict[str, list[tuple[str, Alert]]] = {}
    for key, alert in in_order:
        group = alert.source if alert.kind == "match" else key
        groups.setdefault(group, []).append((key, alert))
    for members in groups.values():
        (key, first), *reprints = sorted(members, key=lambda pair: pair[1].is_reprint)
        if first.kind == "match" and first.source_title:
            heading = f"\nNew reprints of: {_inert(first.source_title)}\n"
            yield key, heading + _reprint(first, shown=[])
        else:
            yield key, _entry(first)
        for key, reprint in reprints:
            yield key, _reprint(reprint, shown=first.matches)


def _entry(alert: Alert) -> str:
    lines = [
        f"{_KINDS[alert.kind][0]}: {_inert(alert.title)}",
        quote(alert.url, _PLAIN_IN_URL, errors="replace"),
        _inert(alert.detail),
        *_match_lines(alert.matches),
    ]
    return "\n" + "".join(f"{line}\n" for line in lines if line)


def _reprint(alert: Alert, shown: list[Match]) -> str:
    names = {match["name"] for match in shown}
    lines = [
        f"Reprint: {_inert(alert.title)}",
        quote(alert.url, _PLAIN_IN_URL, errors="replace"),
        *_match_lines([one for one in alert.matches if one["name"] not in names]),
    ]
    return "".join(f"  {line}\n" for line in lines)


def _match_lines(matches: list[Match]) -> list[str]:
    shown, others = matches[:_MAX_QUERIES_SHOWN], matches[_MAX_QUERIES_SHOWN:]
    lines = [f"• {one['name']}: {one['snippet']}".rstrip(": ") for one in shown]
    if others:
        lines.append("• also " + ", ".join(one["name"] for one in others))
    return list(map(_inert, lines))


def _inert(text: str) -> str:
    """Return one line that can mention nobody and holds no markup."""
    line = " ".join(printable(text).split()).translate(_INERT)
    line = re.sub(r"&(?=＃?\w+;)", "＆", line)  # an entity, such as &lt;
    return line if len(line) <= _MAX_LINE else line[:_MAX_LINE] + "…"
