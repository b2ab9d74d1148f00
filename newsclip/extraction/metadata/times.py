"""When a story was published and last changed: declared first, then shown, then in the address."""

import re
from collections.abc import Iterable, Iterator
from datetime import timedelta, timezone
from itertools import chain, islice

from newsclip.extraction.dom import Block, Node
from newsclip.extraction.dom.counts import STOPS
from newsclip.extraction.metadata.byline import Byline
from newsclip.extraction.metadata.dates import (
    MAX_TEXT_LENGTH,
    Moment,
    date_in_path,
    find_dates,
    is_date,
    parse_date,
)
from newsclip.extraction.metadata.declared import Declared
from newsclip.extraction.metadata.titles import pieces_of
from newsclip.extraction.metadata.words import meta_tags
from newsclip.extraction.metadata.words.calendar import PUBLISHED, UPDATED

MAX_VALUES = (
    6  # a page that declares more dates than this declares those of other stories
)
MAX_RUNS = 12  # pieces of text that a date, or a teaser, may be made of
CUE_REACH = 40  # characters between "Updated" and its date
BARE_DATE_LENGTH = 45  # "Wednesday, September 25, 2024, 10:15 a.m. EDT"

_PUBLISHED_CUE = re.compile("|".join(PUBLISHED.split()))
_UPDATED_CUE = re.compile("|".join(UPDATED.split()))
# "Lyon, 3 May 2024 - The river…": a place or nothing, a date, and a mark that ends it.
_DATELINE = re.compile(
    r"(?:[^\d.]{2,30}(?:, \(?| \(| vom )|\()?((?=\w{0,9}\.? ?\d).{4,16}?\d{4})(?:\)|\s?[–—|:]| -|\. )"
)
_DATE_LABEL = re.compile(r"date|datum|time|publish|posted|meta|byline")
_OFFSETS = frozenset(
    timedelta(hours=hours) for hours in (*range(-10, 14), 3.5, 4.5, 5.5, 5.75, 6.5, 9.5)
)
_SAME_DAY_HOURS = range(8, 13)  # in UTC; nearly everywhere has the same date then
_HAS_YEAR = re.compile(r"\d\d(?:\d\d|[./-]\d\d)|年")


def find_times(
    declared: Declared, byline: Byline, language: str | None
) -> tuple[Moment | None, Moment | None]:
    def read(*values: str) -> Moment | None:
        return _fullest(
            parse_date(value, language) for value in dict.fromkeys(values[:MAX_VALUES])
        )

    published = read(
        *declared.linked("datePublished"), *declared.all_of(meta_tags.PUBLISHED)
    )
    modified = read(
        *declared.linked("dateModified"), *declared.all_of(meta_tags.MODIFIED)
    )
    if published is None or published.detail < 2:
        shown, changed = _shown_times(byline, language)
        vague = read(
            *declared.linked("dateCreated"), *declared.all_of(meta_tags.VAGUE_DATE)
        )
        published = _fullest([published, *shown[:MAX_VALUES], vague])
        modified = _fullest([modified, *changed[:MAX_VALUES]])
    elif not published.time.utcoffset():
        published = _on_local_day(published, byline, language)
    return published or date_in_path(declared.address.path), modified


def _on_local_day(utc: Moment, byline: Byline, language: str | None) -> Moment:
    """A story filed near midnight is shown under another day than UTC's. The two clocks give the offset."""
    if utc.time.hour in _SAME_DAY_HOURS:
        return utc
    clock = utc.time.replace(tzinfo=None, second=0, microsecond=0)
    other_day = str((clock + timedelta(days=1 if clock.hour > 12 else -1)).day)
    lines = (line for line in byline.lines(byline.opening) if other_day in line.text)
    for cue, shown in _written(byline, lines, language, needs_cue=False):
        offset = shown.time.replace(tzinfo=None, second=0, microsecond=0) - clock
        if (
            shown.time.date() == clock.date()
            or offset not in _OFFSETS
            or _UPDATED_CUE.search(cue)
        ):
            continue
        if shown.precision != "day":
            return Moment(utc.time.astimezone(timezone(offset)), utc.precision)
        if not utc.time.second:  # a day with no time, stored as its local midnight
            return shown
    return utc


def _fullest(moments: Iterable[Moment | None]) -> Moment | None:
    """The first moment, in the most telling of its spellings."""
    best = None
    for moment in moments:
        if moment and (best is None or _refines(moment, best)):
            best = moment
    return best


def _refines(other: Moment, known: Moment) -> bool:
    if (
        other.detail == known.detail == 2
    ):  # the publisher's own offset says more than UTC
        same_instant = abs(other.time - known.time) < timedelta(minutes=1)
        return (
            same_instant and bool(other.time.utcoffset()) and not known.time.utcoffset()
        )
    if known.detail == 1:  # zones differ by whole quarters of an hour
        gap = abs(other.time.replace(tzinfo=None) - known.time)
        return (
            other.detail == 2
            and gap < timedelta(hours=14)
            and gap.seconds // 60 % 15 == 0
        )
    return other.detail > known.detail and other.time.date() == known.time.date()


def _shown_times(
    byline: Byline, language: str | None
) -> tuple[list[Moment], list[Moment]]:
    """Times of publication and times of change, each with the most credible first."""
    published = [*_microdata(byline, "datepublished", language)]
    changed = [*_microdata(byline, "datemodified", language)]
    for spans, needs_cue in ((byline.opening, False), (byline.closing, True)):
        found = [
            *_marked(byline, spans, language),
            *_written(byline, byline.lines(spans), language, needs_cue),
        ]
        for cue, moment in sorted(
            found, key=lambda one: not _PUBLISHED_CUE.search(one[0])
        ):
            is_change = _UPDATED_CUE.search(cue) and not _PUBLISHED_CUE.search(cue)
            (changed if is_change else published).append(moment)
        if not published and not needs_cue:
            published += _datelines(byline, language)
        if published:
            break
    return published or _only_date(byline, language), changed


def _only_date(byline: Byline, language: str | None) -> list[Moment]:
    """A date anywhere in the story's element, if it is marked as one and has no rival."""
    found = [
        *_marked(byline, byline.story, language),
        *_written(byline, byline.lines(byline.story), language, needs_cue=True),
    ]
    moments = [moment for cue, moment in found if not _UPDATED_CUE.search(cue)]
    return moments if len({moment.time.date() for moment in moments}) == 1 else []


def _datelines(byline: Byline, language: str | None) -> Iterator[Moment]:
    """A date inside the headline's element, or at the start of the first paragraph."""
    page = byline.page
    for block in page.blocks[byline.headline.start : byline.headline.stop]:
        runs = page.runs[block.start : block.end] if block.end > block.start + 1 else []
        yield from filter(
            None,
            (parse_date(run, language) for run in runs[:MAX_VALUES] if is_date(run)),
        )
        if block.index > byline.headline.start and is_date(
            opening := pieces_of(block.text)[0]
        ):
            yield from filter(None, [parse_date(opening, language)])
    for index in chain.from_iterable(byline.opening[:1]):
        match = (
            _DATELINE.match(page.blocks[index].text)
            if 0 <= index < len(page.blocks)
            else None
        )
        if match and is_date(match[1]) and byline.belongs(page.blocks[index].node):
            yield from filter(None, [parse_date(match[1], language)])


def _microdata(byline: Byline, name: str, language: str | None) -> Iterator[Moment]:
    for node in islice(byline.properties(name), MAX_VALUES):
        if moment := _time_of(byline, node, language):
            yield moment
            return


def _time_of(byline: Byline, node: Node, language: str | None) -> Moment | None:
    values = filter(None, map(node.attributes.get, ("datetime", "content", "title")))
    return parse_date(next(values, ""), language) or parse_date(
        _opening_text(byline, node), language
    )


def _opening_text(byline: Byline, node: Node) -> str:
    runs = byline.page.runs[node.start : min(node.end, node.start + MAX_RUNS)]
    return " ".join(run[:MAX_TEXT_LENGTH] for run in runs)


def _marked(
    byline: Byline, spans: list[range], language: str | None
) -> Iterator[tuple[str, Moment]]:
    """Each <time> element, with its label and the words before it."""
    page = byline.page
    for node in byline.nodes(spans):
        if (
            node.tag in ("time", "abbr")
            and byline.belongs(node)
            and (moment := _time_of(byline, node, language))
        ):
            block = page.blocks[page.position_of(node)]
            if not _is_teaser(byline, block) and not _is_sentence(block):
                before = "".join(
                    page.runs[max(block.start, node.start - 3) : node.start]
                ).rstrip()[-CUE_REACH:]
                words = (
                    re.split(r"\d", before)[-1]
                    + _opening_text(byline, node)[:CUE_REACH]
                )
                yield (
                    f"{node.label} {node.attributes.get('itemprop', '')} {words}".lower(),
                    moment,
                )


def _written(
    byline: Byline, lines: Iterable[Block], language: str | None, needs_cue: bool
) -> Iterator[tuple[str, Moment]]:
    for block in lines:
        if (
            not _HAS_YEAR.search(block.text)
            or block.node.hidden
            or not byline.belongs(block.node)
        ):
            continue
        if _is_teaser(byline, block):
            continue
        runs = byline.page.runs[
            block.start : block.end
        ]  # a date and a time are often in spans that touch
        label = f"{block.node.label} {byline.page.run_nodes[block.start].label}"
        found = find_dates(" ".join(runs), language) if len(runs) > 1 else []
        for before, moment in found or find_dates(block.text, language):
            cue = before[-CUE_REACH:] or _label_above(byline, block)
            if (
                _DATE_LABEL.search(label)
                or _PUBLISHED_CUE.search(before[:CUE_REACH] or cue)
                or _UPDATED_CUE.search(before[: CUE_REACH // 2])
                or not ((needs_cue and "author" not in label) or _is_sentence(block))
            ):
                yield cue, moment


def _label_above(byline: Byline, block: Block) -> str:
    """ "Updated" may stand on a line of its own."""
    above = byline.page.blocks[block.index - 1].text
    return (
        above.lower()
        if len(above) < CUE_REACH // 2 and not _HAS_YEAR.search(above)
        else ""
    )


def _is_sentence(block: Block) -> bool:
    text = block.text
    opening = text[: CUE_REACH // 2].lower()
    if _PUBLISHED_CUE.search(opening) or _UPDATED_CUE.search(opening):
        return False
    ends_in_stop = text[-1:] in STOPS and not text.lower().endswith(
        (".m.", " г.", " r.", " น.")
    )
    return len(text) > 4 * BARE_DATE_LENGTH or (
        ends_in_stop and len(text.encode()) > BARE_DATE_LENGTH // 2
    )


def _is_teaser(byline: Byline, block: Block) -> bool:
    """A date beside a link as long as a headline is that other story's date."""
    page, node = byline.page, block.node
    item = node.parent if node.parent and node.parent.tag == "li" else node
    start, end = (
        (item.start, item.end) if item.tag == "li" else (block.start, block.end)
    )
    end = min(end, start + MAX_RUNS)
    runs = zip(page.runs[start:end], page.run_nodes[start:end], strict=True)
    return any(
        owner.linked and len(run.split(maxsplit=5)) >= 5 and not _HAS_YEAR.search(run)
        for run, owner in runs
    )
