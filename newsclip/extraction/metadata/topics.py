"""The section and the tags under which an outlet files a story."""

import re
from itertools import islice

from newsclip.extraction.metadata import meta_tags
from newsclip.extraction.metadata.byline import Byline
from newsclip.extraction.metadata.declared import Declared
from newsclip.text.languages import words

MAX_TAGS = 50
MAX_TAG_NODES = 4
MAX_TOPIC_LENGTH = 80  # anything longer is a sentence

_NO_SECTION = frozenset(words("topics.no_section"))
_BETWEEN_TAGS = re.compile("[,;|，、،]")


def find_section(declared: Declared, byline: Byline, title: str | None) -> str | None:
    names = declared.linked("articleSection") or declared.all_of(meta_tags.SECTION)
    if not (names or declared.stories):  # a page with JSON-LD seldom has microdata too
        nodes = islice(byline.properties("articlesection"), 1)
        names = [*map(byline.page.text_of, nodes)]
    if not names:
        steps = _breadcrumbs(declared)[1:]  # the first is the home page
        names = [s for s in steps if s != title and not declared.site.matches(s)]
    names = names or _linked_topics(byline, categories=True)
    fitting = (name for name in names if 0 < len(name) <= MAX_TOPIC_LENGTH)
    return next((name for name in fitting if name.lower() not in _NO_SECTION), None)


def find_tags(declared: Declared, byline: Byline) -> tuple[str, ...]:
    written = declared.linked("keywords") + declared.all_of(meta_tags.TAGS)
    written = written or declared.all_of(meta_tags.KEYWORDS)[:1]
    written = written or _linked_topics(byline, categories=False)
    tags: dict[str, str] = {}
    for tag in _BETWEEN_TAGS.split(",".join(written)):
        if 0 < len(tag := tag.strip(" #")) <= MAX_TOPIC_LENGTH:
            tags.setdefault(tag.casefold(), tag)
    return tuple(tags.values())[:MAX_TAGS]


def _linked_topics(byline: Byline, *, categories: bool) -> list[str]:
    """Return the categories or else the tags that the story's links name by `rel`."""
    topics = []
    for link in [a for a in byline.page.links if "rel" in a.attributes]:
        rel = link.attributes["rel"].split()
        if "category" in rel or "tag" in rel:
            box = link.parent.label if link.parent else ""
            is_wanted = ("category" in rel or "taxonomy-category" in box) == categories
            is_small = link.after - link.index <= MAX_TAG_NODES
            if is_wanted and is_small and byline.belongs(link):
                topics.append(byline.page.text_of(link))
    return topics


def _breadcrumbs(declared: Declared) -> list[str]:
    graph = declared.graph
    trails = graph.of_type("breadcrumblist")
    named = (
        graph.texts(step, "name") or graph.texts(step, "item")
        for step in graph.values(trails[0] if trails else {}, "itemListElement")
        if isinstance(step, dict)
    )
    return [names[0] for names in named if names and "://" not in names[0]]
