"""The absolute times of a live blog's entries.

"5 minutes ago" means nothing in an archive, and would change at every visit.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from newsclip.extraction.body.structure import CELL_TAGS
from newsclip.extraction.body.vocabulary import TIME_ATTRIBUTES, TIME_NAME
from newsclip.extraction.dom import Node, Page, clean_text
from newsclip.text.dates import iso_date, utc_time

MIN_ENTRIES = 2
MAX_STAMP_LENGTH = 60  # characters; an author's name may share the line
MAX_STAMP_DEPTH = 6  # elements between a time and its entry
COMPARED_OPENING = 40  # characters of an entry, on the page and in JSON-LD

CLOCK = re.compile(
    r"(?<![\d.:])[012]?\d[:h][0-5]\d(?!\d)|\d\.[0-5]\d ?(?:Uhr|[ap]m|BST|GMT|[A-Z]{2}T)"
)
_UNIX_TIME = re.compile(r"(1\d{9})(?:\d{3})?")  # in seconds or milliseconds


def with_absolute_times(
    page: Page, body: Sequence[int], stories: Iterable[Mapping[str, Any]]
) -> Page:
    """Return the page with ISO 8601 times at its entries. `stories` are JSON-LD's."""
    stamps, declared = _stamps(page, body), _declared_times(stories)
    times = {
        stamp: time
        for at, stamp in enumerate(stamps)
        if (time := _entry_time(page, stamp, stamps[max(0, at - 1) : at + 2], declared))
    }
    if len(times) < MIN_ENTRIES:
        return page
    runs, blocks = list(page.runs), list(page.blocks)
    for stamp, time in times.items():
        shown = page.text_of(stamp)
        if stamp.start == stamp.end:  # a script would have filled it
            runs[stamp.start] = f"{time} {runs[stamp.start]}"
        else:
            runs[stamp.start : stamp.end] = [""] * (stamp.end - stamp.start)
            # A time of day that the page shows in another form or zone stays.
            stays = CLOCK.search(shown) and shown not in time
            runs[stamp.start] = f" {shown} ({time}) " if stays else f" {time} "
        block = blocks[page.position_of(stamp)]
        text = clean_text("".join(runs[block.start : block.end]))
        blocks[block.index] = replace(block, text=text)
    return replace(page, runs=runs, blocks=blocks)


def is_stamp(node: Node) -> bool:
    """Whether an element is marked up as a time."""
    return node.tag == "time" or bool(
        node.attributes
        and (node.attributes.keys() & TIME_ATTRIBUTES or TIME_NAME.search(node.label))
    )


def _stamps(page: Page, body: Sequence[int]) -> list[Node]:
    """Find the elements of time that open a block of the body or share a short one."""
    if not body:
        return []
    kept, stamps = set(body), list[Node]()
    first, last = page.blocks[body[0]].node, page.blocks[body[-1]].node
    for node in page.nodes[(first.parent or first).index : last.after]:
        if (index := page.position_of(node)) not in kept or node.hidden:
            continue
        block = page.blocks[index]
        if (
            (node.start == block.start or len(block.text) <= MAX_STAMP_LENGTH)
            and node.end <= block.end
            and is_stamp(node)
            and len(page.text_of(node)) <= MAX_STAMP_LENGTH
            and block.node.tag not in CELL_TAGS
        ):
            # Of a wrapper and the element in it, the inner one is the time.
            is_inner = bool(stamps) and stamps[-1].contains(node)
            stamps[len(stamps) - is_inner :] = [node]
    return stamps


def _own_time(node: Node) -> str | None:
    values = map(node.attributes.get, (*TIME_ATTRIBUTES, "title"))
    return next(filter(None, map(_instant, values)), None)


def _instant(value: object) -> str | None:
    """Return a date with a time of day, in ISO 8601."""
    if unix := _UNIX_TIME.fullmatch(str(value)):
        return utc_time(int(unix[1]))
    time = iso_date(value) if isinstance(value, str) else None
    return time if time and "T" in time else None


def _declared_times(stories: Iterable[Mapping[str, Any]]) -> dict[str, str]:
    """Return the time of each `liveBlogUpdate`, by how its headline or text opens."""
    return {
        clean_text(text)[:COMPARED_OPENING]: time
        for story in stories
        if isinstance(updates := story.get("liveBlogUpdate"), list)
        for update in updates
        if isinstance(update, dict) and (time := _instant(update.get("datePublished")))
        for text in (update.get("headline"), update.get("articleBody"))
        if isinstance(text, str)
    }


def _entry_time(
    page: Page, stamp: Node, neighbours: list[Node], declared: dict[str, str]
) -> str | None:
    """Look for the time in the entry: the widest element with no other stamp."""
    others = [one for one in neighbours if one is not stamp]
    for node in islice(stamp.lineage(), MAX_STAMP_DEPTH):
        if any(map(node.contains, others)):
            break
        openings = (
            page.blocks[i].text[:COMPARED_OPENING] for i in page.blocks_of(node)
        )
        if time := _own_time(node) or next(
            filter(None, map(declared.get, openings)), None
        ):
            return time
    return None
