"""The opt-outs that a site declares for its paths, in tdmrep.json and robots.txt."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from protego import Protego

TDM_RESERVATION = "tdm-reservation"
_MAX_RULES = 1_000  # of one file, since each story is tried against them all

# The uses of Content Signals and of the IETF's AI preferences, with its earlier drafts.
_OPT_OUT_OF_USE = {
    **dict.fromkeys(("ai-train", "train-ai", "train-genai"), "noai"),
    **dict.fromkeys(("ai-input", "ai-use", "ai-output"), "noai"),
    **dict.fromkeys(("all", "bots", "tdm"), TDM_RESERVATION),
    "search": "nosnippet",
}
_USAGE_FIELDS = ("content-signal", "content-usage")
_GROUP_LINE = re.compile(
    r"(?i)\s*(user[- ]?agent|(?:dis)?allow|crawl-delay|content-(?:signal|usage))"
    r"\s*:([^#]*)"
)
_AGENT = re.compile(r"[\w*-]*")
_PATH_AND_USES = re.compile(r"(/\S*)?(.*)")


class PathRule(NamedTuple):
    field: str
    length: int  # of its pattern
    pattern: Protego  # disallows what the pattern matches
    opt_outs: frozenset[str]

    def matches(self, url: str) -> bool:
        return not self.pattern.can_fetch(url, "*")


def read_tdmrep(text: str) -> list[PathRule]:
    """Return the rules of a tdmrep.json. What is malformed declares nothing."""
    try:
        entries = json.loads(text)
    except (ValueError, RecursionError):
        return []
    rules = (
        _rule("", entry["location"], {TDM_RESERVATION} if int(value) else set())
        for entry in (entries if isinstance(entries, list) else [entries])
        if isinstance(entry, dict)
        and isinstance(entry.get("location"), str)
        and (value := entry.get(TDM_RESERVATION)) in (0, 1, "0", "1")
    )
    return list(islice(rules, _MAX_RULES))


def opt_outs_in_tdmrep(rules: Sequence[PathRule], url: str) -> frozenset[str]:
    """The first rule that matches decides."""
    return next((rule.opt_outs for rule in rules if rule.matches(url)), frozenset())


def read_usage_rules(robots_txt: str, agent: str) -> list[PathRule]:
    """Return the `Content-Signal` and `Content-Usage` lines that speak to a crawler."""
    groups = list(_groups(robots_txt))
    is_named = any(agent.lower() in agents for agents, _ in groups)
    name = agent.lower() if is_named else "*"
    rules = (
        _rule(field, parts[1] or "/", opt_outs_in_usage(parts[2]))
        for agents, lines in groups
        if name in agents or not agents
        for field, value in lines
        if field in _USAGE_FIELDS and (parts := _PATH_AND_USES.match(value))
    )
    return list(islice(rules, _MAX_RULES))


def opt_outs_in_robots(rules: Sequence[PathRule], url: str) -> set[str]:
    """Of each field the longest path that matches decides, and in a tie a refusal."""
    matching = sorted((r for r in rules if r.matches(url)), key=lambda r: r.length)
    longest = {rule.field: rule.length for rule in matching}
    deciding = (rule for rule in matching if rule.length == longest[rule.field])
    return {name for rule in deciding for name in rule.opt_outs}


def opt_outs_in_usage(preferences: str) -> set[str]:
    """Read a list such as `search=yes, ai-train=no` or `train-ai=n`."""
    members = (one.partition(";")[0] for one in preferences.lower().split(","))
    pairs = (member.partition("=") for member in members)
    values = {use.strip(): value.strip() for use, _, value in pairs}
    return {
        name for use, name in _OPT_OUT_OF_USE.items() if values.get(use) in ("n", "no")
    }


def _groups(robots_txt: str) -> Iterator[tuple[set[str], list[tuple[str, str]]]]:
    """Yield each group's crawlers and lines. Lines above all groups name no crawler."""
    found = filter(None, map(_GROUP_LINE.match, robots_txt.splitlines()))
    lines = ((line[1].lower(), line[2].strip()) for line in found)
    agents: set[str] = set()
    for is_heading, run in groupby(lines, lambda line: line[0].startswith("user")):
        if is_heading:
            agents = {_AGENT.findall(value.lower())[0] for _, value in run}
            yield agents, []
        else:
            yield agents, list(run)


def _rule(field: str, pattern: str, opt_outs: set[str]) -> PathRule:
    line = "%20".join(pattern.encode(errors="replace").decode().split())
    matcher = Protego.parse(f"User-agent: *\nDisallow: {line}")
    return PathRule(field, len(line), matcher, frozenset(opt_outs))
