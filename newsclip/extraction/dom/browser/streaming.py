"""Content that the server sends in one place, and the browser shows in another."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from zlib import crc32

from newsclip.extraction.dom.model import Element
from newsclip.extraction.dom.styles import SCOPE
from newsclip.extraction.dom.tree import empty, move_content, new_element

MAX_MOVES = 2000  # each takes time in step with what it moves

# React's instructions name a placeholder and its content: $RC("B:0","S:0").
_INSTRUCTION = re.compile(
    r"""\$R([CRS])\(\s*["']([^"']{1,80})["']\s*,\s*["']([^"']{1,80})"""
)
_PLACEHOLDER_ID = re.compile(r"(.*)[BP](:[0-9a-f]+)")
_BOUNDARY_COMMENT = re.compile(rb"<!--(/?)\$[?!~]?-->")


def mark_boundaries(markup: bytes) -> bytes:
    """Turn the comments around React's boundaries into elements.

    The parser drops comments, and only these tell where a loading message ends.
    """
    return _BOUNDARY_COMMENT.sub(rb'<template data-boundary="\1"></template>', markup)


def is_streamed(root: Element) -> bool:
    return any("B:" in one.get("id", "") for one in root.iter("template"))


def place_templates(root: Element) -> None:
    if templates := list(root.iter("template")):
        _place_react_segments(root, templates)
        _attach_shadow_roots(templates)
        _open_conditionals(templates)


def _open_conditionals(templates: list[Element]) -> None:
    """Make hidden text of what Alpine or Vue writes out on a click, as a fold is."""
    for template in templates[:MAX_MOVES]:
        is_conditional = template.get("x-if") or template.get("v-if")
        if is_conditional and template.find(".//p") is not None:
            template.tag = "div"
            template.set("hidden", "")


def _place_react_segments(root: Element, templates: list[Element]) -> None:
    """Put each streamed segment where its placeholder stands."""
    placeholders = {
        name: template
        for template in templates
        if _PLACEHOLDER_ID.fullmatch(name := template.get("id", ""))
    }
    if not placeholders:
        return
    segments = {one.get("id"): one for one in root.iterfind(".//*[@id]")}
    sources = dict(_instructions(root))
    for name, placeholder in islice(placeholders.items(), MAX_MOVES):
        segment = segments.get(sources.get(name) or _PLACEHOLDER_ID.sub(r"\1S\2", name))
        if segment is None or segment in (placeholder, *placeholder.iterancestors()):
            continue
        if "B:" in name:
            _remove_fallback(placeholder)
        move_content(segment, placeholder)


def _instructions(root: Element) -> Iterator[tuple[str, str]]:
    """Yield the id of each placeholder with that of its content."""
    for script in root.iter("script"):
        for kind, first, second in _INSTRUCTION.findall(script.text or ""):
            yield (second, first) if kind == "S" else (first, second)
    for template in root.iter("template"):  # sites that forbid inline scripts
        if source := template.get("data-sid"):
            yield template.get("data-bid") or template.get("data-pid", ""), source


def _remove_fallback(placeholder: Element) -> None:
    fallback: list[Element] = []
    depth = 1
    for sibling in islice(placeholder.itersiblings(), MAX_MOVES):
        depth += {"": 1, "/": -1}.get(sibling.get("data-boundary", "none"), 0)
        if depth == 0:
            placeholder.tail = None
            for element in fallback:
                element.clear()
            return
        fallback.append(sibling)


def _attach_shadow_roots(templates: list[Element]) -> None:
    """Show each declarative shadow root, with its host's children in its slots."""
    roots = [t for t in templates if t.get("shadowrootmode") or t.get("shadowroot")]
    for template in reversed(roots[:MAX_MOVES]):  # inner ones first
        host = template.getparent()
        if host is not None:
            _confine_styles(template)
            _fill_slots(host, template)
            move_content(template, template)


def _confine_styles(template: Element) -> None:
    """Mark a root's own elements, which its styles and no others apply to."""
    styles = [one for one in template.iter("style") if one.get(SCOPE) is None]
    if styles:
        scope = str(crc32("".join(one.text or "" for one in styles).encode()))
        for element in template.iterdescendants():
            element.set(SCOPE, element.get(SCOPE, scope))


def _fill_slots(host: Element, template: Element) -> None:
    slots: dict[str, Element] = {}
    for slot in list(template.iter("slot")):
        slots.setdefault(slot.get("name", ""), slot)
        slot.tag = "span"  # so that no outer root takes it for its own
    # What has no slot is not shown.
    assigned: dict[str, Element] = defaultdict(lambda: new_element("span"))
    assigned[""] = new_element("span", (host.text or "") + (template.tail or ""))
    host.text = template.tail = None
    for child in list(host):
        if child is not template:
            assigned[child.get("slot", "")].append(child)
    for name, slot in slots.items():
        if len(assigned[name]) or (assigned[name].text or "").strip():
            empty(slot)
            move_content(assigned[name], slot)
