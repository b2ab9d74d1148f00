"""The layouts of a story's body."""

from w3lib.html import remove_tags

from training.composed.writer import Writer

LONG_SHARE = 0.07
_ENTRY_HEADS = (
    "<time>{}</time>",
    "<header><time>{}</time></header>",
    '<header><a href="#entry"><time>{}</time></a></header>',
    '<div class="post-meta"><span class="timestamp">{}</span></div>',
)
_CREDITS = ("", "<br><br>Copyright © The Paper")
_CODE = (
    "pip install tool\ntool --help",
    "def total(rows):\n    return sum(rows)",
    "SELECT name\nFROM people;",
)


class StoryWriter(Writer):
    def _story(self) -> str:
        count = self._rng.choice((1, 1, 2, 3, 3, 4, 5, 6, 8, 12))
        if self._rng.random() < LONG_SHARE:
            count = self._rng.choice((30, 60, 150, 400))
        layout = self._rng.choice(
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
            self._inserts.pointer,
            self._inserts.within_story,
        )
        rate = self._rng.choice((0, 0, 0.3, 0.7))
        if self._rng.random() < 0.05:
            return self._paragraph() * count
        return "".join(
            self._paragraph() + self._maybe(rate, self._rng.choice(inserts))
            for _ in range(count)
        )

    def _cut(self, count: int) -> str:
        name = self._rng.choice(("block", "chunk", "text-block", "section", "row"))
        pieces = (
            f"<div>{self._plain(self._rng.randint(1, 2))}</div>" for _ in range(count)
        )
        return "".join(
            self._box("div", name, piece) + self._maybe(0.7, self._advert)
            for piece in pieces
        )

    def _broken(self, count: int) -> str:
        lines = self._rng.choice(("<br>", "<br><br>")).join(
            self._kept(self._prose()) for _ in range(count + 1)
        )
        if self._rng.random() < 0.5:
            lines += f"<br><br>{remove_tags(self._inserts.tip_line(), keep=['br'])}"
            lines = lines.replace("{p}", "") + self._rng.choice(_CREDITS)
        return self._rng.choice(
            (
                f"<div>{lines}</div>",
                f"<p>{lines}</p>",
                f"<table><tr><td>{lines}</td></tr></table>",
            )
        )

    def _unclosed(self, count: int) -> str:
        tag = self._rng.choice(("<div>", "<div>", "<span>", "<font>"))
        line = self._rng.choice(("<p>{}</p>", "<p>{}<br><br>", "{}<br><br>"))
        count = self._rng.choice((count, count, 30, 100))
        return "".join(
            tag + line.format(self._kept(self._prose())) for _ in range(count)
        )

    def _live(self, count: int) -> str:
        tag, name = (
            self._rng.choice(("article", "div", "li", "section")),
            self._rng.choice(("entry", "live-post", "update")),
        )
        titled, wrap = (
            self._rng.choice((0, 1)),
            self._rng.choice(("{}", "<div>{}</div>")),
        )
        head = self._rng.choice(_ENTRY_HEADS)
        foot = self._rng.choice(("", "", '<a href="#share">Share</a>'))

        def entry(number: int) -> str:
            time = self._kept(f"{23 - number % 24}:{self._rng.randint(10, 59)}")
            text = self._maybe(titled, self._heading) + wrap.format(
                self._several(1, 2, self._paragraph)
            )
            return f'<{tag} class="{name}">{head.format(time)}{text}{foot}</{tag}>'

        entries = "".join(map(entry, range(count + 2)))
        return self._maybe(0.5, self._paragraph) + self._box(
            "ol" if tag == "li" else "div", "liveblog", entries
        )

    def _listed(self, count: int) -> str:
        wrap, described = (
            self._rng.choice(
                ("{}", "<section>{}</section>", '<div class="item">{}</div>')
            ),
            self._rng.choice((0, 1, 1)),
        )
        items = (
            self._heading() + self._maybe(described, self._paragraph)
            for _ in range(count + 3)
        )
        return self._paragraph() + "".join(map(wrap.format, items))

    def _teased(self, count: int) -> str:
        name = self._rng.choice(
            ("teaser", "article-teaser", "intro", "preview", "free-content", "excerpt")
        )
        opening = self._box(
            "div", name, self._paragraph() + self._maybe(0.7, self._paragraph)
        )
        return opening + self._box(
            "div",
            self._rng.choice(("body", "rest", "paywall", "more")),
            self._plain(count + 1),
        )

    def _paragraph(self) -> str:
        if self._rng.random() < 0.06:
            parts = (
                self._phrase(1, 4),
                self._phrase(4, 9).lower(),
                self._phrase(1, 3).lower(),
            )
            self._kept("{} {} {}.".format(*parts))
            return '<p>{} <a href="/earlier">{}</a> {}.</p>'.format(*parts)
        text = self._prose() if self._rng.random() < 0.92 else f"{self._phrase(3, 7)}."
        return f"<p>{self._kept(text)}</p>"

    def _heading(self) -> str:
        return f"<h2>{self._kept(self._phrase(1, 7))}</h2>"

    def _items(self) -> str:
        items = self._several(
            2, 6, lambda: f"<li>{self._kept(self._phrase(1, 9))}</li>"
        )
        return f"<ul>{items}</ul>"

    def _table(self) -> str:
        def row(tag: str) -> str:
            cells = (
                self._phrase(1, 2),
                self._phrase(1, 3),
                str(self._rng.randint(1, 9999)),
            )
            return (
                "<tr>"
                + "".join(f"<{tag}>{self._kept(cell)}</{tag}>" for cell in cells)
                + "</tr>"
            )

        return f"<table>{row('th')}{self._several(1, 6, lambda: row('td'))}</table>"

    def _code(self) -> str:
        return f"<pre><code>{self._kept(self._rng.choice(_CODE))}</code></pre>"

    def _quote(self) -> str:
        return f"<blockquote>{self._paragraph()}</blockquote>"

    def _post(self) -> str:
        text, name = self._kept(self._phrase(4, 20)), self._phrase(1, 1)
        self._kept(f"— {name} (@{name}) May 1, 2024")
        signature = f'— {name} (@{name}) <a href="/post">May 1, 2024</a>'
        return (
            f'<blockquote class="twitter-tweet"><p>{text}</p>{signature}</blockquote>'
        )

    def _figure(self) -> str:
        caption = f"<figcaption>{self._phrase(4, 14)}</figcaption>"
        return f'<figure><img src="a.jpg">{caption}</figure>'

    def _advert(self) -> str:
        text = self._rng.choice(
            (
                "Advertisement",
                f'<a href="/ad">{self._phrase(3, 8)}</a>',
                f"Advertisement: {self._phrase(4, 12)}",
            )
        )
        name = self._rng.choice(("ad", "advert", "ad-slot", "sponsored"))
        return f'<div class="{name}">{text}</div>'
