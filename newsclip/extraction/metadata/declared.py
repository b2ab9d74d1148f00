"""What a page declares for machines: title, meta tags, canonical link and JSON-LD."""

from dataclasses import dataclass

from rapidfuzz import fuzz

from newsclip.extraction.dom import Page
from newsclip.extraction.dom.model import Element
from newsclip.extraction.metadata import meta_tags
from newsclip.extraction.metadata.jsonld import MAX_VALUES, Graph, Thing, as_list, plain
from newsclip.extraction.metadata.titles import MAX_TITLE_LENGTH, SiteName, letters_of
from newsclip.urls import host_of

MAX_URL_LENGTH = 400  # what follows is tracking
MAX_ARTICLES_COMPARED = 50

_SIDE_TAGS = ("aside", "nav", "li")  # microdata in these is about other stories


@dataclass(frozen=True, slots=True)
class Declared:
    title: str | None  # of the <title> element
    meta: dict[str, list[str]]  # by name in lower case, as written
    canonical_url: str | None
    url: str  # the page's own or else the canonical one, in lower case
    site: SiteName
    graph: Graph
    stories: list[Thing]  # the JSON-LD things that describe this page's own article
    has_scripts: bool
    license_links: list[Element]

    def all_of(self, names: str) -> list[str]:
        """Return the values of some meta tags, whose names are parted by spaces."""
        values = [value for name in names.split() for value in self.meta.get(name, ())]
        return [*filter(None, map(plain, values[:MAX_VALUES]))]

    def first_of(self, names: str) -> str | None:
        values = (value for name in names.split() for value in self.meta.get(name, ()))
        return next(filter(None, map(plain, values)), None)

    def linked(self, key: str, inner: str = "name") -> list[str]:
        """Return a JSON-LD property of the article, or else of the web page."""
        for thing in (*self.stories, *self.graph.pages):
            if key in thing and (texts := self.graph.texts(thing, key, inner)):
                return texts
        return []

    def first_linked(self, key: str, inner: str = "name") -> str | None:
        return next(iter(self.linked(key, inner)), None)

    def entry_times(self) -> list[str]:
        """Return when each entry of a live blog was published."""
        entries = (
            x for one in self.stories for x in as_list(one.get("liveBlogUpdate"))
        )
        times = (one.get("datePublished") for one in entries if isinstance(one, dict))
        return [time for time in times if time and isinstance(time, str)]

    @property
    def description(self) -> str | None:
        return self.first_of(meta_tags.DESCRIPTION) or self.first_linked("description")

    @property
    def image(self) -> str | None:
        return self.first_of(meta_tags.IMAGE) or self.first_linked("image", "url")

    @property
    def word_count(self) -> int | None:
        counts = (story.get("wordCount") for story in self.stories)
        written = (str(x) for x in counts if isinstance(x, int | str))
        return next((int(x) for x in written if x.isdecimal() and len(x) < 7), None)

    @property
    def article_body(self) -> str | None:
        """As written: it may hold markup and line breaks."""
        bodies = (story.get("articleBody") for story in self.stories)
        return next((x for x in bodies if isinstance(x, str) and x.strip()), None)


def read_declared(page: Page) -> Declared:
    title = canonical = None
    meta: dict[str, list[str]] = {}
    scripts, has_scripts, licenses = [], False, []
    for element in page.root.iter("meta", "script", "link", "title"):
        tag = element.tag
        if tag == "meta":
            _note_meta(element, meta)
        elif tag == "script" and "ld+json" in element.get("type", "").lower():
            scripts.append(element.text or "")
        elif tag == "script":
            has_scripts = True
        elif tag == "link":
            rel = element.get("rel", "").lower()
            if "license" in rel:
                licenses.append(element)
            elif not canonical and rel.strip() == "canonical":
                canonical = page.resolve(element.get("href"))
        elif not title and next(element.iterancestors("svg"), None) is None:
            title = plain(element.text or "")[:MAX_TITLE_LENGTH] or None
    graph = Graph(scripts)
    stories = _own_stories(graph, meta.get("og:title", [title or ""])[0])
    canonical = canonical or page.resolve(meta.get("og:url", [""])[0])
    url = (page.url or canonical or "")[:MAX_URL_LENGTH].lower()
    site = SiteName(_site_names(meta, graph, stories), host_of(url), title or "")
    return Declared(
        title, meta, canonical, url, site, graph, stories, has_scripts, licenses
    )


def _site_names(
    meta: dict[str, list[str]], graph: Graph, stories: list[Thing]
) -> list[str]:
    """Return the names that the site gives itself, the most trusted first."""
    story, website = (
        (things or [{}])[0] for things in (stories, graph.of_type("website"))
    )
    names = meta.get("og:site_name", [])[:1] + graph.texts(story, "publisher")[:1]
    names += graph.texts(website, "name")[:1] + meta.get("application-name", [])[:1]
    # Some templates put the headline where the site's name belongs.
    headlines = {
        letters_of(x) for x in graph.texts(story, "headline") if x.count(" ") > 3
    }
    return [x for x in map(plain, names) if x and letters_of(x) not in headlines]


def _note_meta(element: Element, meta: dict[str, list[str]]) -> None:
    if content := element.get("content"):
        get = element.get
        names = f"{get('property', '')} {get('name', '')} {get('http-equiv', '')}"
        if get("itemprop") and next(element.iterancestors(*_SIDE_TAGS), None) is None:
            names += f" {get('itemprop')}"
        for name in names.lower().split():
            meta.setdefault(name, []).append(content)


def _own_stories(graph: Graph, title: str) -> list[Thing]:
    """Teasers may be articles too. The page's own is the most like its title."""
    articles = graph.articles[:MAX_ARTICLES_COMPARED]
    if len(articles) < 2:
        return articles
    headlines = [
        " ".join(graph.texts(one, "headline") or graph.texts(one, "name"))
        for one in articles
    ]
    title = title[:MAX_TITLE_LENGTH]
    own = max(headlines, key=lambda text: fuzz.ratio(text[:MAX_TITLE_LENGTH], title))
    return [
        article
        for article, headline in zip(articles, headlines, strict=True)
        if own.startswith(headline) or headline.startswith(own)
    ]
