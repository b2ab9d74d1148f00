"""The section and the tags under which an outlet files a story."""

import re
from itertools import islice

from newsclip.extraction.metadata.byline import Byline
from newsclip.extraction.metadata.declared import Declared
from newsclip.extraction.metadata.words import meta_tags

MAX_TAGS = 50
MAX_TAG_NODES = 4
MAX_TOPIC_LENGTH = 80  # anything longer is a sentence

_BETWEEN_TAGS = re.compile("[,;|，、،]")


def find_section(declared: Declared, byline: Byline, title: str | None) -> str | None:
    names = declared.linked("articleSection") or list(
        declared.all_of(meta_tags.SECTION)
    )
    if not (names or declared.stories):  # a page with JSON-LD seldom has microdata too
        names = [
            byline.page.text_of(node)
            for node in islice(byline.properties("articlesection"), 1)
        ]
    names = names or [
        name
        for name in _breadcrumbs(declared)[1:]
        if name != title and not declared.site.matches(name)
    ]
    return next((name for name in names if 0 < len(name) <= MAX_TOPIC_LENGTH), None)


def find_tags(declared: Declared, byline: Byline) -> tuple[str, ...]:
    written = (
        [*declared.linked("keywords"), *declared.all_of(meta_tags.TAGS)]
        or list(filter(None, [declared.first_of(meta_tags.KEYWORDS)]))
        or _tag_links(byline)
    )
    tags: dict[str, str] = {}
    for tag in _BETWEEN_TAGS.split(",".join(written)):
        if 0 < len(tag := tag.strip(" #")) <= MAX_TOPIC_LENGTH:
            tags.setdefault(tag.casefold(), tag)
    return tuple(tags.values())[:MAX_TAGS]


def _tag_links(byline: Byline) -> list[str]:
    page = byline.page
    links = [
        link
        for link in page.links
        if "rel" in link.attributes and "tag" in link.attributes["rel"].split()
    ]
    own = (
        link
        for link in links[:MAX_TAGS]
        if link.after - link.index <= MAX_TAG_NODES and byline.belongs(link)
    )
    return [page.text_of(link) for link in own]


def _breadcrumbs(declared: Declared) -> list[str]:
    """The first is the home page."""
    graph = declared.graph
    steps = [
        step
        for trail in graph.of_type("breadcrumblist")[:1]
        for step in graph.values(trail, "itemListElement")
    ]
    named = (
        graph.texts(step, "name") or graph.texts(step, "item")
        for step in steps
        if isinstance(step, dict)
    )
    return [names[0] for names in named if names and "://" not in names[0]]
