"""Footnotes: marks that must not join the word before them, and their notes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, takewhile
from urllib.parse import unquote

from newsclip.extraction.dom.model import Element, Node
from newsclip.extraction.dom.styles import RAISING, StyleSheet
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
from newsclip.extraction.dom.walk import Walk

MAX_MARKS = 2000
MAX_MARK = len(" [xviii] ")
MAX_WRAPPERS = 3  # as in <sup><a><span>
MAX_NOTE = 2000  # characters; a link to more is a link to a section

_MARK = re.compile(r"[\[(]?(\d{1,3}|[*†‡§]{1,3}|[a-z]|[ivx]{2,5})[\]).]?")
_NOTE_NAME = re.compile(r"note|fn|ftn|edn|cite")
_INLINE_NOTE_NAME = re.compile(r"(?:foot|side|margin)-?note")
_NOTES_NAME = re.compile(r"(?:foot|end)-?note")
_MARK_NAME = re.compile(r"foot-?note|note-?ref|fn-?ref|vertical-align: ?super")
_NOTE_TAGS = ("aside", "section", "div", "footer", "ol", "ul", "p")
_BACK_ARROWS = ("↩", "↑", "^", "⤴", "↵")


@dataclass(frozen=True, slots=True)
class Footnote:
    mark: Element
    note: Element


def mark_footnotes(walk: Walk) -> list[Footnote] | None:
    """Write each mark as "[1]", and return the marks whose notes are on the page.

    Return None if the page has no marks, and so is as it was.
    """
    marks = dict(islice(_marks(walk), MAX_MARKS))
    moved = _move_inline_notes(walk)
    if not marks:
        return moved or None
    targets = {one.get("name"): one for one in walk.root.iterfind(".//a[@name]")}
    targets |= {one.get("id"): one for one in walk.root.iterfind(".//*[@id]")}
    footnotes = []
    for mark, sign in marks.items():
        note = _note_at(targets.get(unquote(_fragment(mark))))
        # A plain "[12]" cites a work in a bibliography, which is no part of the text.
        if note is not None and _is_marked_up(mark) and note not in ancestors(mark):
            footnotes.append(Footnote(mark, note))
        if mark.tag != "sup":  # which may be a power, and stands apart as it is
            _bracket(mark, sign)
    for note in {footnote.note for footnote in footnotes}:
        _tidy_backlinks(note, marks)
    if unlinked := [mark for mark in marks if not _fragment(mark)]:
        footnotes += (Footnote(unlinked[0], note) for note in _named_notes(walk))
    return footnotes + moved


def _marks(walk: Walk) -> Iterator[tuple[Element, str]]:
    """Yield each footnote's mark, with its number or sign."""
    for run, parent in zip(walk.runs, walk.run_nodes, strict=True):
        if len(run) > MAX_MARK or not (found := _MARK.fullmatch(run.strip())):
            continue
        around = islice(parent.lineage(), MAX_WRAPPERS)
        inline = takewhile(lambda node: node.tag not in BLOCK_LEVEL, around)
        nodes = [one for one in inline if _MARK.fullmatch(walk.text_of(one))]
        links = [one for one in nodes if _fragment(one.element)]
        for node in links or nodes:
            if _is_mark(node, found[1], walk.visibility.styles):
                yield node.element, found[1]
                break


def _is_mark(node: Node, sign: str, styles: StyleSheet) -> bool:
    if not (before := text_before(node.element)):
        return False
    runs_on = before[-1].isdecimal() and sign.isdecimal() and sign != "0"
    if fragment := _fragment(node.element):
        is_numbered = fragment.endswith(sign) and not before[-1].isspace()
        return is_numbered or runs_on or _is_marked_up(node.element)
    name = " ".join(node.attributes.values()).lower()
    if node.tag == "sup" or _MARK_NAME.search(name):
        return True
    return runs_on and styles.declares(RAISING, node.element)


def _bracket(mark: Element, sign: str) -> None:
    before = text_before(mark).strip()
    if not before.endswith(("[", "(")) and before not in (",", "-", "–"):
        mark.text = f"[{sign}]"
        del mark[:]


def _named_notes(walk: Walk) -> Iterator[Element]:
    """Yield what is named as footnotes, for marks that link to nothing."""
    for node in walk.nodes:
        name = f"{node.label} {node.attributes.get('role')}"
        if node.tag in _NOTE_TAGS and _NOTES_NAME.search(name):
            length = sum(map(len, walk.runs[node.start : node.end][:MAX_NOTE]))
            if length <= MAX_NOTE:
                yield node.element


def _fragment(link: Element) -> str:
    return link.get("href", "").partition("#")[2]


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
    if note is not None and note.tag == "dt":
        note = note.getnext()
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


def _move_inline_notes(walk: Walk) -> list[Footnote]:
    """Move a note that is written inside its sentence to below the paragraph."""
    footnotes = []
    marks = [node.element for node in walk.nodes if node.tag in ("sup", "label")]
    for mark in marks[:MAX_MARKS]:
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
