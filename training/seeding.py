"""Real pages with something set among their paragraphs, as newsrooms do today.

The labelled sets have few pointers to other stories, promotions or corrections.
"""

import random
from collections.abc import Iterator
from html import escape

import numpy as np
from lxml import etree, html

from newsclip import Options
from newsclip.extraction.body.learned.layout import lay_out
from newsclip.extraction.dom import parse
from newsclip.extraction.dom.model import Element
from training import labels
from training.corpus import Row
from training.trees import SEED

MIN_PARAGRAPHS = 4

_NESTING = ("blockquote", "li", "figure")
_LABELS = ("READ ALSO", "Read more", "RELATED", "Also read", "MORE", "Lesen Sie auch")
_BOX_NAMES = ("", "", "embed", "inline-module", "promo", "card", "related", "widget")
_CALLS = ("Sign up", "Subscribe", "Follow us", "Download the app", "Donate", "Log in")
_PROMOTIONS = (
    "Get the day's top stories in your inbox every morning with our free newsletter.",
    "Independent reporting costs money. Donate today, and keep it open to everyone.",
    "Subscribe for the stories behind the headlines, from our writers in the field.",
    "By signing up you agree to our terms, and to receive offers from our partners.",
    "This story is open to members. Log in or register, and read on at no charge.",
)
_NOTES = (
    "Correction: We gave the wrong age for the mayor. She is 54.",
    "This story was updated to include a statement from the ministry.",
    "An earlier version said that the vote was on Monday. It was on Tuesday, and the "
    "margin was three votes and not five.",
    "Editor's note: The writer's brother works for one of the firms named here.",
)


def seed(rows: list[Row]) -> Iterator[Row]:
    """Yield a seeded copy of each page that has enough paragraphs."""
    rng = random.Random(SEED)
    for row in rows:
        if paragraphs := body_paragraphs(row):
            inserts = _Inserts(rng.choice(rows)["text"], row["text"], rng)
            notes = inserts.add_to(paragraphs)
            text = "\n".join([row["text"], *notes])
            yield {**row, "html": markup_of(paragraphs[0]), "text": text}


def body_paragraphs(row: Row) -> list[Element]:
    """Return the `p` elements of a page's labelled body, or none if it has few."""
    page = parse(row["html"], row["url"], Options())
    if not page.blocks:
        return []
    marks = labels.from_text(lay_out(page), row["text"])
    nodes = (page.blocks[index].node for index in np.flatnonzero(marks == 1))
    paragraphs = [
        node.element
        for node in dict.fromkeys(nodes)
        if node.tag == "p" and not any(up.tag in _NESTING for up in node.lineage())
    ]
    return paragraphs if len(paragraphs) >= MIN_PARAGRAPHS else []


def insert_after(paragraph: Element, markup: str) -> None:
    """`{p}` in the markup opens a paragraph in the style of the given one."""
    name = paragraph.get("class")
    opening = f'<p class="{escape(name)}">' if name else "<p>"
    for element in html.fragments_fromstring(markup.replace("{p}", opening))[::-1]:
        paragraph.addnext(element)


def markup_of(element: Element) -> str:
    return etree.tostring(element.getroottree(), method="html", encoding="unicode")


class _Inserts:
    def __init__(self, other_story: str, story: str, rng: random.Random) -> None:
        self._words = [*map(escape, other_story.split())]
        if other_story == story:
            self._words.reverse()
        self._rng = rng

    def add_to(self, paragraphs: list[Element]) -> list[str]:
        """Change the page, and return what was added to its body."""
        rng = self._rng
        kinds = (self._pointer, self._pointer, self._promotion, self._teaser)
        for paragraph in rng.sample(paragraphs[:-1], rng.randint(1, 3)):
            if rng.random() < 0.25:
                _split_after(paragraph, rng.choice(("", "rest", "continued")))
                if (parent := paragraph.getparent()) is not None and rng.random() < 0.5:
                    paragraph = parent
            insert_after(paragraph, rng.choice(kinds)())
        if rng.random() < 0.4:
            insert_after(paragraphs[-1], rng.choice(kinds)())
        notes = [rng.choice(_NOTES)] if rng.random() < 0.25 else []
        for note in notes:
            insert_after(paragraphs[-1], f"{{p}}<em>{note}</em></p>")
        return notes

    def _phrase(self, least: int, most: int) -> str:
        start = self._rng.randrange(max(1, len(self._words) - most))
        words = self._words[start : start + self._rng.randint(least, most)]
        return " ".join(words).capitalize().rstrip(".,;:")

    def _pointer(self) -> str:
        pick, title = self._rng.choice, self._phrase(5, 14)
        label = pick((*_LABELS, self._phrase(1, 2).upper(), self._phrase(1, 2)))
        link = '<a href="/news/another-story">{}</a>'.format
        line = pick(
            (
                link(f"<strong>{title.upper()}</strong>"),
                f"<strong>{link(title.upper())}</strong>",
                link(title.upper()),
                f"<strong>{link(title)}</strong>",
                f"<strong>{label}: {link(title)}</strong>",
                f"<strong>{label}:</strong> {link(title)}",
                f"{label} | {link(title)}",
                f"<em>{label}: {link(title)}</em>",
                f"[ {link(title)} ]",
            )
        )
        return f"{{p}}{line}</p>"

    def _promotion(self) -> str:
        pick = self._rng.choice
        heading = pick(("", f"<h3>{pick(_CALLS)}</h3>", f"<p>{self._phrase(2, 4)}</p>"))
        call = pick(("<p>{}</p>", '<a href="/join">{}</a>')).format(pick(_CALLS))
        return self._box(f"{heading}<p>{pick(_PROMOTIONS)}</p>{call}")

    def _teaser(self) -> str:
        pick = self._rng.choice
        label = pick(("", f"<div>{pick(_LABELS)}</div>", f"<h4>{pick(_LABELS)}</h4>"))
        picture = pick(("", '<a href="/news/other"><img src="/other.jpg"></a>'))
        tag = pick(("h3", "h4", "div"))
        title = f'<{tag}><a href="/news/other">{self._phrase(5, 12)}</a></{tag}>'
        summary = f"<p>{self._phrase(12, 35)}{pick(('.', '.', '…'))}</p>"
        return self._box(label + picture + title + summary)

    def _box(self, content: str) -> str:
        tag = self._rng.choice(("div", "div", "div", "aside", "section"))
        return f'<{tag} class="{self._rng.choice(_BOX_NAMES)}">{content}</{tag}>'


def _split_after(paragraph: Element, name: str) -> None:
    """Move what follows a paragraph into a second wrapper beside the first."""
    parent = paragraph.getparent()
    if parent is not None and parent.tag in ("div", "section"):
        rest = parent.makeelement(
            parent.tag, {"class": name or parent.get("class", "")}
        )
        rest.extend(list(paragraph.itersiblings()))
        parent.addnext(rest)
