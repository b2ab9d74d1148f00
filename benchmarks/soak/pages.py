"""An outlet's pages, feeds and sitemaps as they stand at one moment."""

from dataclasses import dataclass, replace
from email.utils import formatdate
from random import Random

from benchmarks.soak import noise
from benchmarks.soak.model import DAY, FIRST_NUMBER, HOUR, Outlet, Story, Version, iso

BODY_CLASS = "story-body"
_PAGE_SIZE = 5  # stories on a page of a section
_SITEMAP_SIZE = 2  # stories in each sitemap of an index
_XMLNS = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"'


@dataclass
class Pages:
    outlet: Outlet
    now: int

    @property
    def origin(self) -> str:
        return self.outlet.origin(self.now)

    def link(self, story: Story) -> str:
        kind = self.outlet.kind.name
        if kind == "any_slug":  # follows the headline, and is trimmed for three days
            words = story.version(self.now).title.lower().split()
            trimmed = min((self.now - story.published) // DAY, 2)
            slug = "-".join(words[: len(words) - trimmed])
            return f"{self.origin}/story/{story.number}/{slug}"
        query = f"?cb={self.now + story.number}" if kind == "cache_buster" else ""
        return f"{self.origin}{story.path(self.now)}{query}"

    def shown(self, story: Story) -> Version:
        """The present version, as the outlet's template words it."""
        version = story.version(self.now)
        paragraphs = version.paragraphs
        if self.outlet.has_turned("curly_apostrophes", self.now):
            paragraphs = tuple(text.replace("'", "’") for text in paragraphs)
        if self.outlet.has_turned("closing_line", self.now):
            paragraphs += (noise.CLOSING_LINE,)
        return replace(version, title=self._title(story), paragraphs=paragraphs)

    def is_stale(self, story: Story) -> bool:
        """Whether a cache gives the first version, after a run has seen the second."""
        age = self.now - story.version(self.now).at
        is_corrected = story.version(self.now) is not story.versions[0]
        is_cached = self.outlet.kind.name == "stale_cache" and is_corrected
        return is_cached and 12 * HOUR < age < 60 * HOUR

    def is_cut(self, story: Story) -> bool:
        is_young = self.now - story.published < 4 * DAY
        is_unlucky = self._random(story.number).random() < 0.3
        return self.outlet.kind.name == "cut_page" and is_young and is_unlucky

    def story(self, story: Story, target: str) -> str:
        outlet = self.outlet
        version = story.versions[0] if self.is_stale(story) else self.shown(story)
        kind, paragraphs = outlet.kind.name, list(version.paragraphs)
        age, random = self.now - version.modified, self._random(story.number)
        if line := noise.line(kind, outlet.variant, age, random):
            places = [2] if kind == "promotion" else [0, len(paragraphs)]
            paragraphs.insert(places[outlet.variant % len(places)], line)
        title = version.title
        head = (
            '<meta property="og:type" content="article">'
            f'<meta property="article:published_time" content="{iso(story.published)}">'
            f'<meta property="article:modified_time" content="{iso(version.modified)}">'
        )
        if outlet.variant % 2:  # as asked for, so it is no help with a changing link
            head += f'<link rel="canonical" href="{self.origin}{target}">'
        name = "c-text" if outlet.trouble(self.now) == "redesign" else BODY_CLASS
        body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
        main = f'<article><h1>{title}</h1><div class="{name}">{body}</div></article>'
        page = self._page(title, main, head)
        if self.is_cut(story):  # in the last paragraph's word "According"
            return page[: page.rindex("According") + 5]
        return page

    def removal_notice(self) -> str:
        notices = noise.REMOVAL_NOTICES
        title, text = notices[self.outlet.variant % len(notices)]
        return self._page(title, f"<article><h1>{title}</h1><p>{text}</p></article>")

    def home(self) -> str:
        source, stories = self.outlet.kind.source, self.outlet.listed(self.now)
        feed = '<link rel="alternate" type="application/rss+xml" href="/feed.xml">'
        teasers = self._teasers(stories if source == "home" else stories[:_PAGE_SIZE])
        return self._page("Front page", teasers, feed if source == "feed" else "")

    def section(self, page: int) -> str | None:
        stories = self.outlet.listed(self.now)[(page - 1) * _PAGE_SIZE :]
        main = f"<h1>News</h1>{self._teasers(stories[:_PAGE_SIZE])}"
        if len(stories) > _PAGE_SIZE:
            link = f'<a rel="next" href="/news/?page={page + 1}">Older stories</a>'
            main += f'<nav class="pagination">{link}</nav>'
        return self._page("News", main) if stories else None

    def feed(self) -> str:
        items = "".join(
            f"<item><title>{self._title(story)}</title><link>{self.link(story)}</link>"
            f"<pubDate>{formatdate(story.published, usegmt=True)}</pubDate>"
            f"<atom:updated>{iso(story.version(self.now).modified)}</atom:updated>"
            f"{self._guid(story)}</item>"
            for story in self.outlet.listed(self.now)
        )
        return (
            '<?xml version="1.0"?>'
            '<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom"><channel>'
            f"<title>The Post</title><link>{self.origin}/</link>{items}</channel></rss>"
        )

    def sitemap(self, part: int | None = None) -> str:
        restamps = self.outlet.kind.name == "restamping_sitemap"
        entries = "".join(
            f"<url><loc>{self.link(story)}</loc><lastmod>"
            f"{iso(self.now if restamps else story.version(self.now).modified)}"
            f"</lastmod>{self._news_entry(story)}</url>"
            for story in self.outlet.listed(self.now)
            if part in (None, _part_of(story))
        )
        return f'<?xml version="1.0"?><urlset {_XMLNS}>{entries}</urlset>'

    def index(self) -> str:
        """No dates, and the newest sitemap comes first or last."""
        parts = range(1, _part_of(self.outlet.listed(self.now)[0]) + 1)
        entries = "".join(
            f"<sitemap><loc>{self.origin}/sitemap-{part}.xml</loc></sitemap>"
            for part in (reversed(parts) if self.outlet.variant % 2 else parts)
        )
        return f'<?xml version="1.0"?><sitemapindex {_XMLNS}>{entries}</sitemapindex>'

    def wall(self, target: str) -> str:
        walls = {
            "known_wall": noise.KNOWN_WALLS,
            "foreign_wall": noise.FOREIGN_WALLS,
            "lasting_wall": noise.FOREIGN_WALLS[::2],  # those whose text never varies
        }
        choices = walls.get(self.outlet.kind.name)
        choices = choices or noise.KNOWN_WALLS + noise.FOREIGN_WALLS
        language, title, text, button = choices[self.outlet.variant % len(choices)]
        text = text.format(reference=f"{self._random(target).getrandbits(48):012x}")
        body = "".join(f"<p>{paragraph}</p>" for paragraph in text.split("|"))
        form = button and f'<form method="post"><button>{button}</button></form>'
        return (
            f'<!doctype html><html lang="{language}"><head><title>{title}</title>'
            f"</head><body><main><h1>{title}</h1>{body}{form}</main></body></html>"
        )

    def _guid(self, story: Story) -> str:
        guid = f'<guid isPermaLink="false">post-{story.number}</guid>'
        return guid if self.outlet.variant % 3 else ""

    def _news_entry(self, story: Story) -> str:
        if self.outlet.kind.name != "empty_on_monday":
            return ""
        return (
            '<news xmlns="http://www.google.com/schemas/sitemap-news/0.9"><publication>'
            "<name>The Post</name><language>en</language></publication>"
            f"<publication_date>{iso(story.published)}</publication_date>"
            f"<title>{self._title(story)}</title></news>"
        )

    def _title(self, story: Story) -> str:
        is_tested = self.outlet.kind.name == "ab_headline"
        if is_tested and self._random(story.number).random() < 0.5:
            return story.other_title
        return story.version(self.now).title

    def _random(self, about: object) -> Random:
        return Random(f"{self.outlet.name} {self.now} {about}")

    def _teasers(self, stories: list[Story]) -> str:
        return "".join(
            f'<div><h2><a href="{self.link(story)}">{self._title(story)}</a></h2></div>'
            for story in stories
        )

    def _page(self, title: str, main: str, head: str = "") -> str:
        return (
            '<!doctype html><html lang="en"><head><meta charset="utf-8">'
            f"<title>{title} | The Post</title>{head}</head><body>"
            f'<nav><a href="/">The Post</a></nav><main>{main}</main>'
            '<footer><a href="/about/">About us</a></footer></body></html>'
        )


def _part_of(story: Story) -> int:
    return (story.number - FIRST_NUMBER) // _SITEMAP_SIZE + 1
