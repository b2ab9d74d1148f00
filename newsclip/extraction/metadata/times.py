"""When a story was published and changed: as declared, as shown, or as in its URL."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta, timezone
from itertools import chain, islice

from newsclip.extraction.dom import Block, Node, Page
from newsclip.extraction.dom.counts import STOPS
from newsclip.extraction.dom.tags import HEADINGS
from newsclip.extraction.metadata import meta_tags
from newsclip.extraction.metadata.byline import Byline
from newsclip.extraction.metadata.declared import Declared
from newsclip.extraction.metadata.titles import pieces_of
from newsclip.text.dates import MAX_TEXT_LENGTH, Moment, find_dates, is_date, parse_date
from newsclip.text.languages import any_word
from newsclip.urls.hints import exact_day_in

MAX_VALUES = 6  # any more dates than this are those of other stories
MAX_IN_SCRIPT = 20
MAX_RUNS = 12  # pieces of text that a date, or a teaser, may be made of
CUE_REACH = 40  # characters between "Updated" and its date
DATE_LENGTH = 45  # "Wednesday, September 25, 2024, 10:15 a.m. EDT"

_PUBLISHED = re.compile(any_word("dates.published"))
_UPDATED = re.compile(any_word("dates.updated"))
_OTHER = re.compile(any_word("dates.other"))
# "Lyon, 3 May 2024 - The river…": a place or nothing, a date, and a closing mark.
_DATELINE = re.compile(
    r"(?:[^\d.]{2,30}(?:, \(?| \(| vom )|\()?((?=\w{0,9}\.? ?\d).{4,16}?\d{4})"
    r"(?:\)|\s?[–—|:]| -|\. )"
)
_DATE_LABEL = re.compile(r"date|datum|time|publish|posted|meta|byline")
_TIME_ATTRIBUTE = re.compile(
    r"data-(?:date-?)?pub(?:lished|lication|lish)?[-_]?(?:date|time|at)?"
)
# Under a key such as `publishedAt`, in the data that a page hands to its scripts.
_IN_SCRIPT = re.compile(
    r"""ub(?:lished|lication|lish)?_?(?:[dD]ate|[aA]t|[tT]ime)?["']?\s?[:=]\s?["']"""
    r"(20\d\d-\d\d-\d\d[\d:.TZ +-]{0,22})"
)
_HAS_YEAR = re.compile(r"\d\d(?:\d\d|[./-]\d)|年")
_ZONE_HOURS = (*range(-10, 14), 3.5, 4.5, 5.5, 5.75, 6.5, 9.5)
_SAME_DAY_HOURS = range(8, 13)  # in UTC; nearly everywhere has the same date then

# A date, after its cue: the words and labels that say what it marks.
Cued = Iterator[tuple[str, Moment]]


def find_times(
    declared: Declared, byline: Byline, language: str | None
) -> tuple[Moment | None, Moment | None]:
    """Return the times of publication and of the last change."""

    def read(key: str, tags: str) -> Moment | None:
        values = (declared.linked(key) + declared.all_of(tags))[:MAX_VALUES]
        return _fullest(parse_date(value, language) for value in dict.fromkeys(values))

    published = read("datePublished", meta_tags.PUBLISHED)
    modified = read("dateModified", meta_tags.MODIFIED)
    if published is None:
        # A live blog shows its newest entry first, whose time would keep changing.
        entries = declared.entry_times()
        published = read("coverageStartTime", "") or parse_date(
            min(entries, default="")
        )
    shown = _ShownDates(byline, language, declared.title or "")
    if published is None or published.detail < 2:
        first, changed = shown.find()
        vague = read("dateCreated", meta_tags.VAGUE_DATE)
        published = _fullest([published, *first[:MAX_VALUES], vague])
        modified = _fullest([modified, *changed[:MAX_VALUES]])
    if published is None and (day := exact_day_in(declared.url)):
        published = Moment(day, "day")
    if published is None:
        values = {x for text in _scripts(byline.page) for x in _IN_SCRIPT.findall(text)}
        published = parse_date(values.pop()) if len(values) == 1 else None
    is_utc = published and published.time.utcoffset() == timedelta()
    if published and is_utc and published.time.hour not in _SAME_DAY_HOURS:
        published = shown.on_local_day(published)
    return published, modified


def _fullest(moments: Iterable[Moment | None]) -> Moment | None:
    """Return the first moment, in the most precise of its spellings."""
    best = None
    for moment in filter(None, moments):
        if best is None or _refines(moment, best):
            best = moment
    return best


def _refines(other: Moment, known: Moment) -> bool:
    if other.detail <= known.detail:
        # The publisher's own offset says more than UTC.
        has_own = other.time.utcoffset() and known.time.utcoffset() == timedelta()
        return bool(has_own) and abs(other.time - known.time) < timedelta(minutes=1)
    if known.detail == 1:  # zones differ by whole quarters of an hour
        gap = abs(other.time.replace(tzinfo=None) - known.time)
        return gap < timedelta(hours=14) and gap.seconds // 60 % 15 == 0
    return other.time.date() == known.time.date()


class _ShownDates:
    def __init__(self, byline: Byline, language: str | None, title: str) -> None:
        self.byline, self.page = byline, byline.page
        self.language, self.title = language, title

    def find(self) -> tuple[list[Moment], list[Moment]]:
        """Return the times of publication and of change, the most credible first."""
        published = self._microdata("datepublished")
        changed = self._microdata("datemodified")
        byline = self.byline
        for spans, needs_cue in ((byline.opening, False), (byline.closing, True)):
            found = self._in(spans, needs_cue)
            for cue, moment in sorted(found, key=lambda x: not _PUBLISHED.search(x[0])):
                is_change = _UPDATED.search(cue) and not _PUBLISHED.search(cue)
                (changed if is_change else published).append(moment)
            if not published and not needs_cue:
                published += filter(None, map(self._parse, self._datelines()))
            if published:
                return published, changed
        # Elsewhere in the story's element, a date counts only if it has no rival.
        found = self._in(byline.story, needs_cue=True)
        published = [moment for cue, moment in found if not _UPDATED.search(cue)]
        is_alone = len({moment.time.date() for moment in published}) == 1
        return published if is_alone else [], changed

    def on_local_day(self, utc: Moment) -> Moment:
        """Give a time in UTC its offset, if the page has it on another day."""
        clock = utc.time.replace(tzinfo=None, second=0, microsecond=0)
        other = clock + timedelta(days=1 if clock.hour > 12 else -1)
        lines = self.byline.lines(self.byline.opening)
        written = self._written(line for line in lines if str(other.day) in line.text)
        for cue, shown in chain(written, _local_times(self.page, other)):
            offset = shown.time.replace(tzinfo=None, second=0, microsecond=0) - clock
            is_zone = offset / timedelta(hours=1) in _ZONE_HOURS
            if is_zone and shown.time.day != clock.day and not _UPDATED.search(cue):
                if shown.detail:
                    return Moment(utc.time.astimezone(timezone(offset)), utc.precision)
                if not utc.time.second:  # a day, stored as its local midnight
                    return shown
        return utc

    def _in(self, spans: list[range], needs_cue: bool) -> Cued:
        lines = self._written(self.byline.lines(spans), needs_cue)
        for cue, moment in chain(self._time_elements(spans), lines):
            if _PUBLISHED.search(cue) or not _OTHER.search(cue):
                yield cue, moment

    def _parse(self, text: str) -> Moment | None:
        return parse_date(text, self.language)

    def _datelines(self) -> Iterator[str]:
        """Yield dates inside the headline's element, or that open a paragraph."""
        headline = self.byline.headline
        for block in self.page.blocks[headline.start : headline.stop]:
            runs = self.page.runs[block.start : block.end][:MAX_VALUES]
            yield from filter(is_date, runs if len(runs) > 1 else [])
            if block.index > headline.start:
                yield from filter(is_date, pieces_of(block.text)[:1])
        for span in self.byline.opening[:1]:
            for block in self.page.blocks[max(0, span.start) : span.stop]:
                match = _DATELINE.match(block.text)
                if match and is_date(match[1]) and self.byline.belongs(block.node):
                    yield match[1]

    def _microdata(self, name: str) -> list[Moment]:
        nodes = islice(self.byline.properties(name), MAX_VALUES)
        return [*islice(filter(None, map(self._time_of, nodes)), 1)]

    def _time_of(self, node: Node) -> Moment | None:
        names = (*_time_attributes(node), "datetime", "content", "title")
        values = filter(None, map(node.attributes.get, names))
        return self._parse(next(values, "")) or self._parse(self._text_of(node))

    def _text_of(self, node: Node) -> str:
        runs = self.page.runs[node.start : min(node.end, node.start + MAX_RUNS)]
        return " ".join(run[:MAX_TEXT_LENGTH] for run in runs)

    def _time_elements(self, spans: list[range]) -> Cued:
        page = self.page
        for node in self.byline.nodes(spans):
            is_time = node.tag in ("time", "abbr") or _time_attributes(node)
            if not (is_time and self.byline.belongs(node)):
                continue
            if not (moment := self._time_of(node)):
                continue
            block = page.blocks[page.position_of(node)]
            # "Published 3 May 2024, updated 5 May 2024" is better read as written.
            text = self._text_of(node)
            has_two = _UPDATED.search(text.lower()) and _PUBLISHED.search(text.lower())
            if not (has_two or self._is_teaser(block) or _is_sentence(block.text)):
                runs = page.runs[max(block.start, node.start - 3) : node.start]
                before = re.split(r"\d", "".join(runs).rstrip()[-CUE_REACH:])[-1]
                label = f"{node.label} {node.attributes.get('itemprop', '')}"
                yield f"{label} {before}{text[:CUE_REACH]}".lower(), moment

    def _written(self, lines: Iterable[Block], needs_cue: bool = False) -> Cued:
        for block in lines:
            if block.node.hidden or not _HAS_YEAR.search(block.text):
                continue
            if not self.byline.belongs(block.node) or self._is_teaser(block):
                continue
            is_echo = block.node.tag in HEADINGS and block.text in self.title
            if is_echo and not is_date(block.text):
                continue  # the headline again, with a date that it is about
            # A date and a time are often in spans that touch.
            runs = self.page.runs[block.start : block.end]
            found = find_dates(" ".join(runs), self.language) if len(runs) > 1 else []
            label = f"{block.node.label} {self.page.run_nodes[block.start].label}"
            is_free = not needs_cue or "author" in label
            for before, moment in found or find_dates(block.text, self.language):
                cue = before[-CUE_REACH:] or self._label_above(block)
                if (
                    _DATE_LABEL.search(label)
                    or _PUBLISHED.search(before[:CUE_REACH] or cue)
                    or _UPDATED.search(before[: CUE_REACH // 2])
                    or (is_free and not _is_sentence(block.text))
                ):
                    yield cue, moment

    def _label_above(self, block: Block) -> str:
        """Return the line above if it is as short as a lone "Updated"."""
        above = self.page.blocks[block.index - 1].text
        is_label = len(above) < CUE_REACH // 2 and not any(map(str.isdigit, above))
        return above.lower() if is_label else ""

    def _is_teaser(self, block: Block) -> bool:
        """A date beside a link as long as a headline is that other story's date."""
        items = (node for node in (block.node.parent, block.node) if node)
        item: Block | Node = next((node for node in items if node.tag == "li"), block)
        for at in range(item.start, min(item.end, item.start + MAX_RUNS)):
            run, is_linked = self.page.runs[at], self.page.run_nodes[at].linked
            if is_linked and len(run.split()) >= 5 and not _HAS_YEAR.search(run):
                return True
        return False


def _scripts(page: Page) -> Iterator[str]:
    return (script.text or "" for script in page.root.iter("script"))


def _local_times(page: Page, like: datetime) -> Cued:
    """Yield the times in scripts, other than in UTC, of the same day and minute."""
    day, minute = f"{like:%Y-%m-%d}", f":{like:%M}"
    for script in _scripts(page):
        for rest in script.split(day, MAX_IN_SCRIPT)[1:]:
            moment = parse_date(day + rest[:25]) if rest[3:6] == minute else None
            if moment and (moment.detail == 1 or moment.time.utcoffset()):
                yield "", moment


def _time_attributes(node: Node) -> list[str]:
    """Return names such as `data-published`, from which a script writes the date."""
    return [*filter(_TIME_ATTRIBUTE.fullmatch, node.attributes)]


def _is_sentence(text: str) -> bool:
    opening = text[: CUE_REACH // 2].lower()
    if _PUBLISHED.search(opening) or _UPDATED.search(opening):
        return False
    ends_a_date = text.lower().endswith((".m.", " г.", " r.", " น."))
    has_stop = text[-1:] in STOPS and not ends_a_date
    return (
        len(text.encode()) > DATE_LENGTH // 2
        if has_stop
        else len(text) > 4 * DATE_LENGTH
    )
