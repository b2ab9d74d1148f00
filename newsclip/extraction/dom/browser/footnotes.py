"""Footnotes: marks that must not join the word before them, and their notes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from urllib.parse import unquote

from newsclip.extraction.dom.model import Element
from newsclip.extraction.dom.tags import BLOCK_LEVEL, HEADINGS
from newsclip.extraction.dom.text import printable
from newsclip.extraction.dom.tree import (
    MAX_STEPS,
    ancestors,
    empty,
    label_of,
    new_element,
    opening_text,
    text_before,
)

MAX_LINKS = 2000
MAX_NOTE = 2000  # characters; a link to more is a link to a section

_MARK = re.compile(r"[\[(]?(\d{1,3}|[*†‡§]{1,3}|[a-z]|[ivx]{2,5})[\]).]?")
_NOTE_NAME = re.compile(r"note|fn|ftn|edn|cite")
_INLINE_NOTE_NAME = re.compile(r"(?:foot|side|margin)-?note")
_BACK_ARROWS = ("↩", "↑", "^", "⤴", "↵")


@dataclass(frozen=True, slots=True)
class Footnote:
    mark: Element
    note: Element


def mark_footnotes(root: Element, links: Sequence[Element]) -> list[Footnote]:
    """Write each mark as "[1]", and return the marks whose notes are on the page."""
    marks = {link: sign for link in links[:MAX_LINKS] if (sign := _sign_of(link))}
    if not marks:
        return []
    targets = {one.get("name"): one for one in root.iterfind(".//a[@name]")}
    targets |= {one.get("id"): one for one in root.iterfind(".//*[@id]")}
    footnotes = []
    for mark, sign in marks.items():
        note = _note_at(targets.get(unquote(_fragment(mark))))
        # A plain "[12]" cites a work in a bibliography, which is no part of the text.
        if note is not None and _is_marked_up(mark) and note not in ancestors(mark):
            footnotes.append(Footnote(mark, note))
        before = text_before(mark).strip()
        if not before.endswith(("[", "(")) and before not in (",", "-", "–"):
            mark.text = f"[{sign}]"
            del mark[:]
    for note in {footnote.note for footnote in footnotes}:
        _tidy_backlinks(note, marks)
    return footnotes


def _fragment(link: Element) -> str:
    return link.get("href", "").partition("#")[2]


def _sign_of(link: Element) -> str | None:
    """Return the number or sign of a link that is a footnote's mark."""
    if link.text and len(link.text.strip()) > len("[xviii]"):
        return None
    found = _MARK.fullmatch(opening_text(link))
    if not found or not (before := text_before(link)):
        return None
    is_attached = not before[-1].isspace() and _fragment(link).endswith(found[1])
    return found[1] if is_attached or _is_marked_up(link) else None


def _is_marked_up(link: Element) -> bool:
    """Return whether a link is raised, or is named as a footnote's."""
    if link.find("sup") is not None or any(one.tag == "sup" for one in ancestors(link)):
        return True
    name = f"{_fragment(link)} {label_of(link)} {link.get('role')}"
    return bool(_NOTE_NAME.search(name.lower()))


def _note_at(target: Element | None) -> Element | None:
    if target is None:
        return None
    blocks = (one for one in (target, *ancestors(target)) if one.tag in BLOCK_LEVEL)
    note = next(blocks, None)
    if note is None or note.tag in HEADINGS or len(opening_text(note)) > MAX_NOTE:
        return None
    return note


def _tidy_backlinks(note: Element, marks: dict[Element, str]) -> None:
    """Drop a note's arrow back to the text, and put its number on its first line."""
    for link in list(islice(note.iter("a"), MAX_STEPS)):
        if link in marks or not _fragment(link):
            continue
        text = opening_text(link)
        if found := _MARK.fullmatch(text):
            empty(link)
            number = new_element("span", f"[{found[1]}] ")
            paragraph = note.find(".//p")
            if paragraph is None or paragraph in link.iterancestors():
                link.append(number)
            else:
                number.tail, paragraph.text = printable(paragraph.text or ""), None
                paragraph.insert(0, number)
        elif text.startswith(_BACK_ARROWS) or link.get("role") == "doc-backlink":
            empty(link)


def move_inline_notes(root: Element) -> list[Footnote]:
    """Move a note that is written inside its sentence to below the paragraph."""
    footnotes = []
    for mark in list(islice(root.iter("sup", "label"), MAX_LINKS)):
        after = (one for one in islice(mark.itersiblings(), 2) if one.tag != "input")
        inline = next(after, None)
        if inline is None or inline.tag != "span" or (mark.tail or "").strip():
            continue
        paragraph = next((one for one in ancestors(mark) if one.tag == "p"), None)
        if paragraph is None or not _INLINE_NOTE_NAME.search(label_of(inline)):
            continue
        sign = opening_text(mark) if _MARK.fullmatch(opening_text(mark)) else "*"
        empty(mark)
        mark.text = f"[{sign.strip('[]()')}]"
        note = new_element("p", f"{mark.text} {opening_text(inline)}")
        empty(inline)
        footnotes.append((paragraph, Footnote(mark, note)))
    for paragraph, footnote in reversed(footnotes):
        paragraph.addnext(footnote.note)
    return [footnote for _, footnote in footnotes]
