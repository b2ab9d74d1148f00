"""Writing out a body that only the page's scripts would, from the page's state."""

import re
from itertools import islice, pairwise
from typing import cast

from lxml import etree

from newsclip.extraction.dom.browser.state import Story, find_story
from newsclip.extraction.dom.model import Block, Element
from newsclip.extraction.dom.text import latin_length
from newsclip.extraction.dom.tree import (
    MAX_STEPS,
    ancestors,
    empty,
    move_content,
    new_element,
    opening_text,
)
from newsclip.extraction.dom.walk import Walk

# Lengths are in letters, as `latin_length` counts them.
AMPLE_PROSE = 2000  # such a page has its story in its markup
MIN_PARAGRAPH = 80
MIN_BODY = 250
MAX_CREDITS = 200  # of a byline or a standfirst
COMPARED = 60  # of each paragraph
MAX_COMPARED_PARAGRAPHS = 500
MAX_SHOWN_SHARE = 0.6  # of the body; a page that shows more is left as it is

_PANEL_TAGS = ("aside", "nav", "footer")
# Inertia, Astro and others keep the state in an attribute.
_STATE_IN_ATTRIBUTES = etree.XPath(
    f"//@*[starts-with(., '{{')][string-length() > {MIN_BODY}]"
)
_NOT_FREE = re.compile(r'"isAccessibleForFree"\s*:\s*"?[Ff]alse')


def insert_body_from_state(walk: Walk, url: str | None, max_elements: int) -> bool:
    """Insert the story in the page's state, if the page shows little of it."""
    root, prose = walk.root, _prose_length(walk)
    if prose >= AMPLE_PROSE:
        return False
    scripts = [
        script.text or ""
        for script in root.iter("script")
        if "ld+json" not in script.get("type", "")
    ]
    if prose < MIN_BODY:
        scripts += cast(list[str], _STATE_IN_ATTRIBUTES(root))
    slug = re.split("[?#]", url or "")[0].rstrip("/").rpartition("/")[2]
    story = find_story(scripts, _titles(root), slug, is_bare=prose < MIN_BODY)
    if story is None or story.html.count("<") > max_elements:
        return False
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    markup = f"<body>{story.html}".encode(errors="replace")
    body = etree.fromstring(markup, parser).find("body")
    if body is None or not _is_missing(walk, story, body, prose):
        return False
    _insert(root, story.title, body)
    return True


def _prose_length(walk: Walk) -> int:
    """Return the length of the page's paragraphs, up to `AMPLE_PROSE`.

    A teaser, which stands below a link, is no paragraph.
    """
    total = 0
    for before, block in pairwise(walk.blocks[:1] + walk.blocks):
        if 3 * len(block.text) < MIN_PARAGRAPH:
            continue
        length = latin_length(block.text)
        if length >= MIN_PARAGRAPH and not (
            _is_link(before, walk) or _is_link(block, walk)
        ):
            total += length
            if total >= AMPLE_PROSE:
                break
    return total


def _is_link(block: Block, walk: Walk) -> bool:
    return all(node.linked for node in walk.run_nodes[block.start : block.end])


def _titles(root: Element) -> list[str]:
    # An icon's title, such as "Search", would match every script.
    named = (one for one in root.iter("title", "h1") if not [*one.iterancestors("svg")])
    titles = [opening_text(one) for one in islice(named, MAX_STEPS)]
    declared = root.find("head/meta[@property='og:title']")
    return titles if declared is None else [*titles, declared.get("content", "")]


def _is_missing(walk: Walk, story: Story, body: Element, prose: int) -> bool:
    """Return whether the page lacks much of a body, and not for a paywall's sake."""
    paragraphs = [*map(opening_text, islice(body.iter("p"), MAX_COMPARED_PARAGRAPHS))]
    length = sum(map(latin_length, paragraphs))
    if length < MIN_BODY:
        return False
    page = " ".join(block.text for block in walk.blocks)
    shown = sum(latin_length(text) for text in paragraphs if text[:COMPARED] in page)
    if not shown:
        return story.is_certain or prose < MIN_BODY
    scripts = walk.root.iter("script")
    is_paywalled = any(_NOT_FREE.search(one.text or "") for one in scripts)
    return shown <= MAX_SHOWN_SHARE * length and not is_paywalled


def _insert(root: Element, title: str, body: Element) -> None:
    """Put a body in place of its shown paragraphs, or else below the headline."""
    texts = {opening_text(one)[:COMPARED] for one in body.iter("p")}
    shown = [
        one
        for one in root.iter("p")
        if latin_length(text := opening_text(one)) >= MIN_PARAGRAPH
        and text[:COMPARED] in texts
    ]
    body.tag = "div"
    if shown:
        move_content(body, shown[-1])
        for paragraph in shown:
            empty(paragraph)
        return
    headings = islice(root.iter("h1"), MAX_STEPS)
    headline = next((one for one in headings if title in opening_text(one)), None)
    if headline is None:
        story = new_element("article")
        story.extend([new_element("h1", title), body])
        places = (root.find(".//main"), root.find("body"), root)
        next(one for one in places if one is not None).append(story)
        return
    place = next((one for one in ancestors(headline) if one.tag == "header"), headline)
    for credit in islice(place.itersiblings(), MAX_STEPS):
        if credit.tag in _PANEL_TAGS or len(opening_text(credit)) > MAX_CREDITS:
            break
        place = credit
    place.addnext(body)
