"""Real pages, changed in ways that news sites have and the labelled sets lack.

Stories are cut short, given misleading names, moved and mixed with house text.
"""

import random
from collections.abc import Iterator
from html import escape, unescape

import numpy as np
from lxml import etree, html
from w3lib.html import remove_tags

from newsclip import Options
from newsclip.extraction.body.learned.layout import lay_out
from newsclip.extraction.dom import Block, parse
from newsclip.extraction.dom.model import Element
from training import labels
from training.corpus import Row
from training.inserts import NOTES, Inserts
from training.trees import SEED

MIN_PARAGRAPHS = 4

_NESTING = ("blockquote", "li", "figure")
# Sites give these to text that every reader sees.
_MISLEADING_NAMES = """paywall paywall paywall paywall paywall subscription-content
    promo-text ads-enabled share-selection media-text secondary-text""".split()


def seed(rows: list[Row]) -> Iterator[Row]:
    """Yield a changed copy of each page that has enough paragraphs."""
    rng = random.Random(SEED)
    for row in rows:
        blocks = _body_blocks(row)
        if paragraphs := _paragraphs(blocks):
            inserts = Inserts(rng.choice(rows)["text"], row["text"], rng)
            story = _Story(blocks, paragraphs, inserts, rng)
            story.change()
            text = "\n".join(story.lines)
            yield {**row, "html": markup_of(paragraphs[0]), "text": text}


def body_paragraphs(row: Row) -> list[Element]:
    """Return the `p` elements of a page's labelled body, or none if it has few."""
    return _paragraphs(_body_blocks(row))


def insert_after(paragraph: Element, markup: str) -> None:
    """`{p}` in the markup opens a paragraph in the style of the given one."""
    name = paragraph.get("class")
    opening = f'<p class="{escape(name)}">' if name else "<p>"
    for element in html.fragments_fromstring(markup.replace("{p}", opening))[::-1]:
        paragraph.addnext(element)


def markup_of(element: Element) -> str:
    return etree.tostring(element.getroottree(), method="html", encoding="unicode")


def _body_blocks(row: Row) -> list[Block]:
    page = parse(row["html"], row["url"], Options(), skip_menus=True)
    if not page.blocks:
        return []
    layout = lay_out(page)
    marks = labels.from_text(layout, row["text"])
    if labels.coverage(layout, marks, row["text"]) < labels.MIN_COVERAGE:
        return []
    return [page.blocks[index] for index in np.flatnonzero(marks == 1)]


def _paragraphs(blocks: list[Block]) -> list[Element]:
    paragraphs = [
        node.element
        for node in dict.fromkeys(block.node for block in blocks)
        if node.tag == "p" and not any(up.tag in _NESTING for up in node.lineage())
    ]
    return paragraphs if len(paragraphs) >= MIN_PARAGRAPHS else []


class _Story:
    """A page's body. `lines` is its label, and follows each change."""

    def __init__(
        self, blocks: list[Block], paragraphs: list[Element], inserts: Inserts,
        rng: random.Random,
    ) -> None:  # fmt: skip
        self.lines = [block.text for block in blocks]
        self._blocks, self._paragraphs = blocks, paragraphs
        self._inserts, self._rng = inserts, rng

    def change(self) -> None:
        for rate, change in (
            (0.35, self._cut_short),
            (0.5, self._add_look_alike),
            (0.28, self._misname),
            (0.12, self._move_article),
            (0.1, self._link_headings),
            (0.25, self._add_other_texts),
            (0.75, self._add_house_text),
            (0.2, self._add_note),
        ):
            if self._rng.random() < rate:
                change()

    def _holder(self) -> Element:
        """The smallest element around the paragraphs."""
        around_last = set(self._paragraphs[-1].iterancestors())
        return next(
            up for up in self._paragraphs[0].iterancestors() if up in around_last
        )

    def _cut_short(self) -> None:
        """Leave a news brief, or the opening that a paywall shows."""
        holder, count = self._holder(), self._rng.randint(1, 3)
        last = self._paragraphs[count - 1]
        cut: set[Element] = set()
        for element in (last, *last.iterancestors()):
            if element is holder:
                break
            cut.update(one for after in element.itersiblings() for one in after.iter())
            element.tail = None
        for element in cut:
            element.clear()
        self.lines = [one.text for one in self._blocks if one.node.element not in cut]
        self._paragraphs = self._paragraphs[:count]

    def _add_look_alike(self) -> None:
        before = self._rng.choice((self._paragraphs[-1], *self._paragraphs[-6:]))
        markup = self._inserts.look_alike()
        insert_after(before, f"{{p}}{markup}</p>")
        self.lines.append(unescape(remove_tags(markup)))
        if before is self._paragraphs[-1] and (added := before.getnext()) is not None:
            self._paragraphs.append(added)

    def _misname(self) -> None:
        rng, name = self._rng, self._rng.choice(_MISLEADING_NAMES)
        free = rng.choice((0, 1, 2, rng.randrange(len(self._paragraphs))))
        free = free if name == "paywall" else min(free, 1)
        named = self._paragraphs[free:]
        if rng.random() < 0.5 and (holder := self._holder()).find(".//h1") is None:
            named = [holder.makeelement("div", {})]
            before = self._paragraphs[min(free, len(self._paragraphs)) - 1]
            if free and before.getparent() is holder:
                named[0].extend(list(before.itersiblings()))
            else:
                named[0].extend(list(holder))
            holder.append(named[0])
        for element in named:
            element.set("class", f"{element.get('class', '')} {name}")

    def _move_article(self) -> None:
        """Open the `article` below the headline."""
        holder = self._holder()
        if holder.tag in ("div", "section") and holder.find(".//h1") is None:
            for outer in holder.iterancestors("article"):
                outer.tag = "div"
            holder.tag = "article"

    def _link_headings(self) -> None:
        """Make a list story, whose headings link to what it reviews."""
        pick = self._rng.choice
        tag, number = pick(("h2", "h3")), pick(("", "{}. "))
        href = pick(("https://shop.example/item", "https://shop.example/item", "#item"))
        for at, paragraph in enumerate(self._paragraphs[: -1 : pick((1, 2, 3))], 1):
            title = number.format(at) + self._inserts.phrase(2, 7)
            insert_after(paragraph, f'<{tag}><a href="{href}">{title}</a></{tag}>')
            self.lines.append(unescape(title))

    def _add_other_texts(self) -> None:
        around = [self._holder(), *self._holder().iterancestors()][:-2]
        if around and self._rng.random() < 0.7:
            insert_after(self._rng.choice(around[:3]), self._inserts.excerpts())
        elif around:
            insert_after(around[-1], self._inserts.dialog())

    def _add_house_text(self) -> None:
        rng, (*earlier, last) = self._rng, self._paragraphs
        if rng.random() < 0.25:
            place, first = last.makeelement("span", {}), self._paragraphs[0]
            rng.choice((first, *first.iterancestors("div"))[:2]).addprevious(place)
            insert_after(place, self._inserts.before_story())
        for paragraph in rng.sample(earlier, min(len(earlier), rng.randint(1, 3))):
            if rng.random() < 0.25:
                _split_after(paragraph, rng.choice(("", "rest", "continued")))
                if (parent := paragraph.getparent()) is not None and rng.random() < 0.5:
                    paragraph = parent
            insert_after(paragraph, self._inserts.within_story())
        if rng.random() < 0.6:
            insert_after(last, self._inserts.at_end())

    def _add_note(self) -> None:
        self.lines.append(self._rng.choice(NOTES))
        insert_after(self._paragraphs[-1], f"{{p}}<em>{self.lines[-1]}</em></p>")


def _split_after(paragraph: Element, name: str) -> None:
    """Move what follows a paragraph into a second wrapper beside the first."""
    parent = paragraph.getparent()
    if parent is not None and parent.tag in ("div", "section"):
        rest = parent.makeelement(
            parent.tag, {"class": name or parent.get("class", "")}
        )
        rest.extend(list(paragraph.itersiblings()))
        parent.addnext(rest)
