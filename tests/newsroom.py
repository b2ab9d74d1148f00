"""An invented outlet's pages, feeds and sitemaps, for crawl tests."""

import random
from email.utils import format_datetime

SUBJECTS = [
    "The harbour board",
    "A retired pilot",
    "The town clerk",
    "Local growers",
    "The night crew",
    "An auditor",
]
VERBS = [
    "questioned",
    "welcomed",
    "postponed",
    "measured",
    "defended",
    "reviewed",
    "described",
    "rejected",
]
OBJECTS = [
    "the new ferry timetable",
    "a plan for the sea wall",
    "the cost of dredging",
    "last winter's repairs",
]
CLAUSES = [
    "after a long meeting",
    "before the tide turned",
    "despite the rain",
    "as the vote drew near",
]


def paragraphs(name, count=5):
    """Prose that is the same for one name, and shares no paragraph with another's."""
    pick = random.Random(str(name))

    def sentence():
        words = [pick.choice(part) for part in (SUBJECTS, VERBS, OBJECTS)]
        return f"{' '.join(words)} {pick.choice(CLAUSES)}, and {pick.randrange(12, 9000)} people were told."

    return [" ".join(sentence() for _ in range(3)) for _ in range(count)]


def story(name, *, text=None, title=None, head="", below="", aside="", published=None):
    title = title or f"Harbour report {name} divides the town"
    body = "".join(f"<p>{paragraph}</p>" for paragraph in text or paragraphs(name))
    date = (
        f'<meta property="article:published_time" content="{published}">'
        if published
        else ""
    )
    return f"""<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{title} | The Tide</title>
<meta property="og:type" content="article"><meta property="og:title" content="{title}">{date}{head}</head>
<body><nav><a href="/">The Tide</a></nav><main><article><h1>{title}</h1><div class="story-body">{body}</div>
{below}</article></main><aside class="sidebar">{aside}</aside><footer>The Tide</footer></body></html>"""


def paged_story(name, path, count=3):
    """The pages of one story, at `path`, `path?page=2` and so on."""
    paths = [path] + [f"{path}?page={number}" for number in range(2, count + 1)]
    pages = {}
    for index, own in enumerate(paths):
        numbers = (
            f"<span>{n + 1}</span>" if n == index else f'<a href="{other}">{n + 1}</a>'
            for n, other in enumerate(paths)
        )
        onward = (
            f'<a rel="next" href="{paths[index + 1]}">Next page</a>'
            if index + 1 < count
            else ""
        )
        pager = f'<div class="pagination">{" ".join(numbers)} {onward}</div>'
        pages[own] = story(name, text=paragraphs(f"{name}/{index + 1}"), below=pager)
    return pages


def hub(links, head=""):
    items = "".join(
        f'<li><h2><a href="{link}">Read on: item {n}</a></h2></li>'
        for n, link in enumerate(links)
    )
    return f"<!doctype html><html><head><title>The Tide</title>{head}</head><body><ul>{items}</ul></body></html>"


def feed_link(path):
    return f'<link rel="alternate" type="application/rss+xml" href="{path}">'


def canonical(url):
    return f'<link rel="canonical" href="{url}">'


def rss(entries):
    """`entries` maps links to their times of publication, or to None."""
    items = "".join(
        f"<item><link>{link}</link>{f'<pubDate>{format_datetime(when)}</pubDate>' if when else ''}</item>"
        for link, when in entries.items()
    )
    return f'<?xml version="1.0"?><rss version="2.0"><channel><title>The Tide</title>{items}</channel></rss>'


def sitemap(entries, index=False):
    """`entries` maps addresses to their `lastmod`, or to None."""
    root, tag = ("sitemapindex", "sitemap") if index else ("urlset", "url")
    items = "".join(
        f"<{tag}><loc>{url}</loc>{f'<lastmod>{when}</lastmod>' if when else ''}</{tag}>"
        for url, when in entries.items()
    )
    return f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{items}</{root}>'


def stories(names):
    return {f"/news/harbour-report-{name}": story(name) for name in names}


def stock(website, names, lastmod="2025-01-01T00:00:00+00:00"):
    """Fill a site with stories that its robots.txt leads to through a sitemap. Gives their addresses."""
    pages = stories(names)
    urls = [website.url(path) for path in pages]
    website.pages |= pages | {
        "/": hub([]),
        "/robots.txt": f"Sitemap: {website.url('/map.xml')}\n",
        "/map.xml": sitemap(dict.fromkeys(urls, lastmod)),
    }
    return urls


def urls_of(records):
    return sorted(record["url"] for record in records)


def listing_pages(path, names_by_page):
    """A section's pages, at `path`, `path?page=2` and so on, and their stories."""
    pages = {}
    for number, names in enumerate(names_by_page, start=1):
        listed = stories(names)
        onward = f'<a rel="next" href="{path}?page={number + 1}">Next</a>'
        pager = onward if number < len(names_by_page) else ""
        page = hub(listed).replace(
            "</body>", f'<nav class="pager">{pager}</nav></body>'
        )
        pages |= listed | {path if number == 1 else f"{path}?page={number}": page}
    return pages
