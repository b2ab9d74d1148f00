"""The section and the tags under which an outlet files a story."""

import re
from itertools import islice

from newsclip.extraction.metadata import meta_tags
from newsclip.extraction.metadata.byline import Byline
from newsclip.extraction.metadata.declared import Declared

MAX_TAGS = 50
MAX_TAG_NODES = 4
MAX_TOPIC_LENGTH = 80  # anything longer is a sentence

_BETWEEN_TAGS = re.compile("[,;|，、،]")


def find_section(declared: Declared, byline: Byline, title: str | None) -> str | None:
    names = declared.linked("articleSection") or declared.all_of(meta_tags.SECTION)
    if not (names or declared.stories):  # a page with JSON-LD seldom has microdata too
        names = [
            *map(byline.page.text_of, islice(byline.properties("articlesection"), 1))
        ]
    if not names:
        steps = _breadcrumbs(declared)[1:]  # the first is the home page
        names = [s for s in steps if s != title and not declared.site.matches(s)]
    return next((name for name in names if 0 < len(name) <= MAX_TOPIC_LENGTH), None)


def find_tags(declared: Declared, byline: Byline) -> tuple[str, ...]:
    written = declared.linked("keywords") + declared.all_of(meta_tags.TAGS)
    written = written or declared.all_of(meta_tags.KEYWORDS)[:1] or _tag_links(byline)
    tags: dict[str, str] = {}
    for tag in _BETWEEN_TAGS.split(",".join(written)):
        if 0 < len(tag := tag.strip(" #")) <= MAX_TOPIC_LENGTH:
            tags.setdefault(tag.casefold(), tag)
    return tuple(tags.values())[:MAX_TAGS]


def _tag_links(byline: Byline) -> list[str]:
    page = byline.page
    links = [a for a in page.links if "tag" in a.attributes.get("rel", "").split()]
    small = (a for a in links[:MAX_TAGS] if a.after - a.index <= MAX_TAG_NODES)
    return [page.text_of(link) for link in small if byline.belongs(link)]


def _breadcrumbs(declared: Declared) -> list[str]:
    graph = declared.graph
    trails = graph.of_type("breadcrumblist")
    named = (
        graph.texts(step, "name") or graph.texts(step, "item")
        for step in graph.values(trails[0] if trails else {}, "itemListElement")
        if isinstance(step, dict)
    )
    return [names[0] for names in named if names and "://" not in names[0]]
