"""What a page declares for machines: its title element, meta tags, canonical link and JSON-LD."""

from dataclasses import dataclass
from urllib.parse import SplitResult, urlsplit

from rapidfuzz import fuzz

from newsclip.extraction.dom import Page
from newsclip.extraction.dom.model import Element, attributes_of
from newsclip.extraction.metadata.jsonld import MAX_VALUES, Graph, Thing, plain
from newsclip.extraction.metadata.titles import MAX_TITLE_LENGTH, SiteName
from newsclip.extraction.metadata.words import meta_tags

MAX_ADDRESS_LENGTH = 400  # what follows is tracking
MAX_ARTICLES_COMPARED = 50

_META_NAMES = ("property", "name", "http-equiv")
_SIDE_TAGS = ("aside", "nav", "li")


@dataclass(frozen=True, slots=True)
class Declared:
    title: str | None  # of the <title> element
    meta: dict[str, list[str]]  # by name in lower case, as written
    canonical_url: str | None
    address: SplitResult  # the page's own or else the canonical one, in lower case
    site: SiteName
    graph: Graph
    stories: list[Thing]  # the JSON-LD things that describe this page's own article
    has_scripts: bool

    def all_of(self, names: str) -> list[str]:
        """The values of the meta tags whose names are given, parted by white space, in that order."""
        values = [
            value
            for name in names.split()
            if name in self.meta
            for value in self.meta[name]
        ]
        return [text for value in values[:MAX_VALUES] if (text := plain(value))]

    def first_of(self, names: str) -> str | None:
        for name in names.split():
            for value in self.meta.get(name, ()):
                if text := plain(value):
                    return text
        return None

    def linked(self, key: str, inner: str = "name") -> list[str]:
        """A JSON-LD property of the article, or else of the web page."""
        for thing in (*self.stories, *self.graph.pages):
            if key in thing and (texts := self.graph.texts(thing, key, inner)):
                return texts
        return []

    @property
    def description(self) -> str | None:
        return self.first_of(meta_tags.DESCRIPTION) or next(
            iter(self.linked("description")), None
        )

    @property
    def image(self) -> str | None:
        return self.first_of(meta_tags.IMAGE) or next(
            iter(self.linked("image", "url")), None
        )

    @property
    def article_body(self) -> str | None:
        """As written: it may hold markup and line breaks."""
        bodies = (story.get("articleBody") for story in self.stories)
        return next(
            (body for body in bodies if isinstance(body, str) and body.strip()), None
        )


def read_declared(page: Page) -> Declared:
    title = canonical = None
    meta: dict[str, list[str]] = {}
    scripts, has_scripts = [], False
    for element in page.root.iter("meta", "script", "link", "title"):
        tag = element.tag
        if tag == "meta":
            _note_meta(element, meta)
        elif tag == "script":
            if "ld+json" in element.get("type", "").lower():
                scripts.append(element.text or "")
            else:
                has_scripts = True
        elif tag == "link":
            if (
                canonical is None
                and element.get("rel", "").strip().lower() == "canonical"
            ):
                canonical = page.resolve(element.get("href"))
        elif not title and next(element.iterancestors("svg"), None) is None:
            title = plain(element.text or "")[:MAX_TITLE_LENGTH]
    graph = Graph(scripts)
    stories = _own_stories(
        graph, meta.get("og:title", [title or ""])[0][:MAX_TITLE_LENGTH]
    )
    canonical = canonical or page.resolve(meta.get("og:url", [""])[0])
    address = split_address(page.url or canonical)
    site = SiteName(_site_names(meta, graph, stories), address.hostname or "")
    return Declared(
        title or None, meta, canonical, address, site, graph, stories, has_scripts
    )


def split_address(url: str | None) -> SplitResult:
    try:
        return urlsplit((url or "")[:MAX_ADDRESS_LENGTH].lower())
    except ValueError:
        return urlsplit("")


def _note_meta(element: Element, meta: dict[str, list[str]]) -> None:
    content, names = "", ""
    for key, value in attributes_of(element).items():
        if key == "content":
            content = value
        elif key in _META_NAMES or (
            key == "itemprop" and not _is_of_another_story(element)
        ):
            names += f" {value}"
    if content:
        for name in names.lower().split():
            meta.setdefault(name, []).append(content)


def _is_of_another_story(element: Element) -> bool:
    return next(element.iterancestors(*_SIDE_TAGS), None) is not None


def _site_names(
    meta: dict[str, list[str]], graph: Graph, stories: list[Thing]
) -> list[str]:
    return [
        *(plain(meta[name][0]) for name in meta_tags.SITE_NAME.split() if name in meta),
        *(
            name
            for story in stories[:1]
            for name in graph.texts(story, "publisher")[:1]
        ),
        *(
            name
            for site in graph.of_type("website")[:1]
            for name in graph.texts(site, "name")[:1]
        ),
    ]


def _own_stories(graph: Graph, title: str) -> list[Thing]:
    """Teasers may be declared as articles too. The page's own has the headline most like its title."""
    articles = graph.articles[:MAX_ARTICLES_COMPARED]
    if len(articles) < 2:
        return articles
    headlines = [
        " ".join(graph.texts(one, "headline") or graph.texts(one, "name"))
        for one in articles
    ]
    own = max(
        headlines, key=lambda headline: fuzz.ratio(headline[:MAX_TITLE_LENGTH], title)
    )
    return [
        article
        for article, headline in zip(articles, headlines, strict=True)
        if not headline or own.startswith(headline) or headline.startswith(own)
    ]
