"""What a page declares for machines: its title element, meta tags, canonical link and JSON-LD."""

from collections.abc import Iterator
from dataclasses import dataclass

from rapidfuzz import fuzz

from newsclip.metadata.jsonld import Graph, Thing, plain
from newsclip.page import Page, clean_text
from newsclip.page.model import Element

MAX_TITLE_LENGTH = 400  # four times the longest headlines in common use
MAX_ARTICLES_COMPARED = 50

_META_NAMES = ("property", "name", "itemprop", "http-equiv")
_DESCRIPTIONS = ("description", "og:description", "twitter:description", "dc.description")
_IMAGES = ("og:image", "og:image:secure_url", "og:image:url", "twitter:image", "twitter:image:src")


@dataclass(frozen=True, slots=True)
class Declared:
    title: str | None  # of the <title> element
    meta: dict[str, list[str]]  # by name in lower case, as written
    canonical: str | None
    graph: Graph
    stories: list[Thing]  # the JSON-LD things that describe this page's own article
    script_count: int

    def all_of(self, *names: str) -> Iterator[str]:
        """The values of meta tags, in the order of the names."""
        values = (value for name in names for value in self.meta.get(name, ()))
        return filter(None, map(plain, values))

    def first_of(self, *names: str) -> str | None:
        return next(self.all_of(*names), None)

    def linked(self, key: str, inner: str = "name") -> list[str]:
        """A JSON-LD property of the article, or else of the web page."""
        found = (self.graph.texts(thing, key, inner) for thing in (*self.stories, *self.graph.pages))
        return next(filter(None, found), [])

    @property
    def description(self) -> str | None:
        return self.first_of(*_DESCRIPTIONS) or next(iter(self.linked("description")), None)

    @property
    def image(self) -> str | None:
        return self.first_of(*_IMAGES) or next(iter(self.linked("image", "url")), None)

    @property
    def article_body(self) -> str | None:
        """As written: it may hold markup and line breaks."""
        bodies = (story.get("articleBody") for story in self.stories)
        return next((body for body in bodies if isinstance(body, str) and body.strip()), None)


def read_declared(page: Page) -> Declared:
    title = canonical = None
    meta: dict[str, list[str]] = {}
    scripts, script_count = [], 0
    for element in page.root.iter("meta", "script", "link", "title"):
        tag, get = element.tag, element.get
        if tag == "meta":
            _note_meta(element, meta)
        elif tag == "script":
            if "ld+json" in get("type", "").lower():
                scripts.append(element.text or "")
            else:
                script_count += 1
        elif tag == "link":
            if canonical is None and get("rel", "").strip().lower() == "canonical":
                canonical = get("href")
        elif not title and next(element.iterancestors("svg"), None) is None:
            title = plain(element.text or "")[:MAX_TITLE_LENGTH]
    graph = Graph(scripts)
    own_title = clean_text(meta.get("og:title", [title or ""])[0])[:MAX_TITLE_LENGTH]
    return Declared(title or None, meta, canonical, graph, _own_stories(graph, own_title), script_count)


def _note_meta(element: Element, meta: dict[str, list[str]]) -> None:
    content, names = None, []
    for key, value in element.items():
        if key == "content":
            content = str(value)
        elif key in _META_NAMES:
            names += str(value).lower().split()
    if content:
        for name in names:
            meta.setdefault(name, []).append(content)


def _own_stories(graph: Graph, title: str) -> list[Thing]:
    """Teasers may be declared as articles too. The page's own has the headline most like its title."""
    articles = graph.articles[:MAX_ARTICLES_COMPARED]
    if len(articles) < 2:
        return articles
    headlines = [" ".join(graph.texts(one, "headline") or graph.texts(one, "name")) for one in articles]
    own = max(headlines, key=lambda headline: fuzz.ratio(headline[:MAX_TITLE_LENGTH], title))
    return [
        article
        for article, headline in zip(articles, headlines, strict=True)
        if not headline or own.startswith(headline) or headline.startswith(own)
    ]
