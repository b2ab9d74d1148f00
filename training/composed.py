"""Small pages put together from a labelled story's sentences, in layouts that the corpus has few of.

They teach the model plain sites, very short stories, live blogs, long comment threads and endless scrolling.
"""

import random
import re
from collections.abc import Callable, Iterator
from html import escape

from training.corpus import Row
from training.trees import SEED

LEAST_SENTENCES = 12
LONG_SHARE = 0.07

_SENTENCE_END = re.compile(r"(?<=[.!?。])\s+|\n")
_MENU = "Home World Politics Business Sport Culture Science Opinion Local Weather About Contact Terms".split()
_APPEALS = (
    "Sign up for our morning newsletter, and get the day's top stories in your inbox.",
    "Subscribe to keep reading. Already a subscriber? Log in.",
    "Support independent journalism: become a member today, from just 3 a month.",
    "We use cookies to improve your experience. By continuing, you accept our cookie policy.",
    "We and other companies use cookies and like means to store and read data on your device, to measure "
    "visits and to choose adverts. You may give or withdraw your consent at any time.",
)
_NOTICES = (
    "© 2024 The Paper. All rights reserved.",
    "Copyright The Paper",
    "Published by The Paper Ltd, 1 High Street.",
)
_ENTRY_HEADS = (
    "<time>{}</time>",
    "<header><time>{}</time></header>",
    '<header><a href="#entry"><time>{}</time></a></header>',
    '<div class="post-meta"><span class="timestamp">{}</span></div>',
)
_CODE = (
    "pip install tool\ntool --help",
    "def total(rows):\n    return sum(rows)",
    "SELECT name\nFROM people;",
)


def compose(rows: list[Row]) -> Iterator[Row]:
    """A page has the site of the story that it was made from, and so its fold."""
    chance = random.Random(SEED)
    for row in rows:
        sentences = [" ".join(one.split()) for one in _SENTENCE_END.split(row["text"]) if 40 < len(one) < 240]
        for _ in range(2 if len(set(sentences)) >= LEAST_SENTENCES else 0):
            composer = _Composer(sentences, chance)
            yield {
                **row,
                "url": "https://paper.example/story",
                "html": composer.page(),
                "composed": composer.body,
            }


class _Composer:
    def __init__(self, sentences: list[str], chance: random.Random) -> None:
        self.body: set[str] = set()  # the text of each block of the body
        self._sentences = sentences
        self._chance = chance
        self._named = chance.random() < 0.75
        self._sentences_each = chance.choice(((1, 1), (1, 2), (2, 2), (1, 4), (3, 5)))
        self._serial = 0

    def page(self) -> str:
        pick, title = self._chance.choice, self._phrase(5, 10)
        head = f"<h1>{title}</h1>" + self._maybe(
            0.5, lambda: self._box("p", "byline", f"By {self._phrase(2, 2)}")
        )
        head += self._maybe(0.3, lambda: self._box("div", "date", "<time>12 March 2024, 09:30</time>"))
        body = self._story()
        body = pick(
            (body, self._box("div", pick(("article-body", "content", "entry-content", "text")), body))
        )
        extras = [
            self._related,
            self._comments,
            self._appeal,
            self._sidebar,
            self._other_stories,
            self._pager,
        ]
        after = [self._maybe(0.3, extra) for extra in self._chance.sample(extras, len(extras))]
        inside = self._chance.randint(0, 2)
        story = pick((head, f"<header>{head}</header>")) + body + "".join(after[:inside])
        story = pick((story, f"<div>{story}</div>", *[f"<article>{story}</article>"] * 3)) + "".join(
            after[inside:]
        )
        top = self._maybe(0.7, lambda: self._landmark("nav", self._links(_MENU))) + self._maybe(
            0.15, self._sidebar
        )
        bottom = self._maybe(
            0.7,
            lambda: self._landmark(
                "footer", f"<p>{pick(_NOTICES)}</p>" + self._maybe(0.4, lambda: self._links(_MENU))
            ),
        )
        return (
            f"<title>{title} | The Paper</title><body>{top}{pick((story, f'<main>{story}</main>'))}{bottom}"
        )

    def _story(self) -> str:
        count = self._chance.choice((1, 1, 2, 3, 3, 4, 5, 6, 8, 12))
        if self._chance.random() < LONG_SHARE:
            count = self._chance.choice((30, 60, 150, 400))
        layout = self._chance.choice(
            (
                *[self._plain] * 5,
                self._cut,
                self._broken,
                self._live,
                self._listed,
                self._teased,
                self._unclosed,
            )
        )
        return layout(count)

    def _plain(self, count: int) -> str:
        inserts = (
            self._heading,
            self._items,
            self._table,
            self._code,
            self._quote,
            self._post,
            self._figure,
            self._advert,
        )
        rate = self._chance.choice((0, 0, 0.3, 0.7))
        if self._chance.random() < 0.05:
            return self._paragraph() * count
        return "".join(
            self._paragraph() + self._maybe(rate, self._chance.choice(inserts)) for _ in range(count)
        )

    def _cut(self, count: int) -> str:
        name = self._chance.choice(("block", "chunk", "text-block", "section", "row"))
        pieces = (f"<div>{self._plain(self._chance.randint(1, 2))}</div>" for _ in range(count))
        return "".join(self._box("div", name, piece) + self._maybe(0.7, self._advert) for piece in pieces)

    def _broken(self, count: int) -> str:
        lines = self._chance.choice(("<br>", "<br><br>")).join(
            self._kept(self._prose()) for _ in range(count + 1)
        )
        return self._chance.choice(
            (f"<div>{lines}</div>", f"<p>{lines}</p>", f"<table><tr><td>{lines}</td></tr></table>")
        )

    def _unclosed(self, count: int) -> str:
        tag = self._chance.choice(("<div>", "<span>", "<font>"))
        line = self._chance.choice((self._paragraph, lambda: f"{self._kept(self._prose())}<br><br>"))
        return "".join(tag + line() for _ in range(count))

    def _live(self, count: int) -> str:
        tag, name = (
            self._chance.choice(("article", "div", "li", "section")),
            self._chance.choice(("entry", "live-post", "update")),
        )
        titled, wrap = self._chance.choice((0, 1)), self._chance.choice(("{}", "<div>{}</div>"))
        head = self._chance.choice(_ENTRY_HEADS)
        foot = self._chance.choice(("", "", '<a href="#share">Share</a>'))

        def entry(number: int) -> str:
            time = self._kept(f"{23 - number % 24}:{self._chance.randint(10, 59)}")
            text = self._maybe(titled, self._heading) + wrap.format(self._several(1, 2, self._paragraph))
            return f'<{tag} class="{name}">{head.format(time)}{text}{foot}</{tag}>'

        entries = "".join(map(entry, range(count + 2)))
        return self._maybe(0.5, self._paragraph) + self._box(
            "ol" if tag == "li" else "div", "liveblog", entries
        )

    def _listed(self, count: int) -> str:
        wrap, described = (
            self._chance.choice(("{}", "<section>{}</section>", '<div class="item">{}</div>')),
            self._chance.choice((0, 1, 1)),
        )
        items = (self._heading() + self._maybe(described, self._paragraph) for _ in range(count + 3))
        return self._paragraph() + "".join(map(wrap.format, items))

    def _teased(self, count: int) -> str:
        name = self._chance.choice(
            ("teaser", "article-teaser", "intro", "preview", "free-content", "excerpt")
        )
        opening = self._box("div", name, self._paragraph() + self._maybe(0.7, self._paragraph))
        return opening + self._box(
            "div", self._chance.choice(("body", "rest", "paywall", "more")), self._plain(count + 1)
        )

    def _paragraph(self) -> str:
        text = self._prose() if self._chance.random() < 0.92 else f"{self._phrase(3, 7)}."
        return f"<p>{self._kept(text)}</p>"

    def _heading(self) -> str:
        return f"<h2>{self._kept(self._phrase(1, 7))}</h2>"

    def _items(self) -> str:
        return f"<ul>{self._several(2, 6, lambda: f'<li>{self._kept(self._phrase(1, 9))}</li>')}</ul>"

    def _table(self) -> str:
        def row(tag: str) -> str:
            cells = (self._phrase(1, 2), self._phrase(1, 3), str(self._chance.randint(1, 9999)))
            return "<tr>" + "".join(f"<{tag}>{self._kept(cell)}</{tag}>" for cell in cells) + "</tr>"

        return f"<table>{row('th')}{self._several(1, 6, lambda: row('td'))}</table>"

    def _code(self) -> str:
        return f"<pre><code>{self._kept(self._chance.choice(_CODE))}</code></pre>"

    def _quote(self) -> str:
        return f"<blockquote>{self._paragraph()}</blockquote>"

    def _post(self) -> str:
        text, name = self._kept(self._phrase(4, 20)), self._phrase(1, 1)
        self._kept(f"— {name} (@{name}) May 1, 2024")
        signature = f'— {name} (@{name}) <a href="/post">May 1, 2024</a>'
        return f'<blockquote class="twitter-tweet"><p>{text}</p>{signature}</blockquote>'

    def _figure(self) -> str:
        return f'<figure><img src="a.jpg"><figcaption>{self._phrase(4, 14)}</figcaption></figure>'

    def _advert(self) -> str:
        text = self._chance.choice(
            (
                "Advertisement",
                f'<a href="/ad">{self._phrase(3, 8)}</a>',
                f"Advertisement: {self._phrase(4, 12)}",
            )
        )
        name = self._chance.choice(("ad", "advert", "ad-slot", "sponsored"))
        return f'<div class="{name}">{text}</div>'

    def _appeal(self) -> str:
        return self._box(
            "div",
            self._chance.choice(("newsletter", "paywall", "promo", "cookie")),
            self._maybe(0.4, lambda: f"<h2>{self._phrase(2, 4)}</h2>")
            + f"<p>{self._chance.choice(_APPEALS)}</p>",
        )

    def _related(self) -> str:
        teased = self._chance.choice((0, 1))

        def teaser() -> str:
            return f'<li><a href="/s">{self._phrase(4, 10)}</a>{self._maybe(teased, self._aside_text)}</li>'

        heading = self._chance.choice(("Related", "More stories", "Read also"))
        return self._box("div", "related", f"<h3>{heading}</h3><ul>{self._several(2, 6, teaser)}</ul>")

    def _sidebar(self) -> str:
        return self._landmark(
            "aside", f"<h3>{self._phrase(1, 3)}</h3>{self._maybe(0.5, self._aside_text)}{self._related()}"
        )

    def _comments(self) -> str:
        tag, signed = (
            self._chance.choice(("div", "li", "article")),
            self._chance.choice((0, 1, 1)) or not self._named,
        )

        def signature() -> str:
            name, note = self._phrase(1, 2), self._chance.choice(("", "says:", "12.03.2024 10:15"))
            return f"<div><b>{name}</b> {note}</div>"

        thread = self._several(
            2, 16, lambda: self._box(tag, "comment", self._maybe(signed, signature) + self._aside_text())
        )
        return self._box(
            "section",
            "comments",
            self._maybe(0.7 if self._named else 1, lambda: "<h3>Comments</h3>") + thread,
        )

    def _other_stories(self) -> str:
        # A plain h2 in a div would be a section of the story itself.
        linked = '<h2><a href="/s">{}</a></h2>'
        tag, heading = self._chance.choice(
            (("article", "<h1>{}</h1>"), ("article", "<h2>{}</h2>"), ("article", linked), ("div", linked))
        )
        name = "next-story" if tag == "div" else self._chance.choice(("next-story", "story", "post", ""))
        wrap = self._chance.choice(("{}", "<div>{}</div>"))

        def story() -> str:
            text = self._several(2, 8, self._aside_text)
            return f'<{tag} class="{name}">{heading.format(self._phrase(5, 10))}{wrap.format(text)}</{tag}>'

        return self._several(1, 3, story)

    def _pager(self) -> str:
        links = self._chance.choice(
            (
                '<a href="?p=2">Next page</a>',
                'Page 1 of 3 <a href="?p=2">Next</a>',
                '1 <a href="/2">2</a> <a href="/3">3</a>',
            )
        )
        return self._box(self._chance.choice(("div", "p", "nav")), "pagination", links)

    def _aside_text(self) -> str:
        return f"<p>{escape(self._prose())}</p>"

    def _links(self, words: list[str]) -> str:
        item = self._chance.choice(('<li><a href="/s">{}</a></li>', '<a href="/s">{}</a> '))
        return "".join(map(item.format, self._chance.sample(words, self._chance.randint(1, 9))))

    def _landmark(self, tag: str, inner: str) -> str:
        name = "sidebar" if tag == "aside" else tag
        return f"<{tag}>{inner}</{tag}>" if self._chance.random() < 0.7 else f'<div id="{name}">{inner}</div>'

    def _box(self, tag: str, name: str, inner: str) -> str:
        return f'<{tag} class="{name}">{inner}</{tag}>' if self._named else f"<{tag}>{inner}</{tag}>"

    def _kept(self, text: str) -> str:
        self.body.add(" ".join(text.split()))
        return escape(text)

    def _prose(self) -> str:
        # The serial word keeps two passages from being the same by accident.
        self._serial += 1
        text = " ".join(self._chance.sample(self._sentences, self._chance.randint(*self._sentences_each)))
        return text.replace(
            " ",
            f" {'aeiouy'[self._serial % 6]}{'nst'[self._serial // 6 % 3] * (1 + self._serial // 18 % 5)} ",
            1,
        )

    def _phrase(self, least: int, most: int) -> str:
        words = re.findall(r"\w+", self._prose())
        return " ".join(
            self._chance.sample(words, min(len(words), self._chance.randint(least, most)))
        ).capitalize()

    def _several(self, least: int, most: int, make: Callable[[], str]) -> str:
        return "".join(make() for _ in range(self._chance.randint(least, most)))

    def _maybe(self, rate: float, make: Callable[[], str]) -> str:
        return make() if self._chance.random() < rate else ""
