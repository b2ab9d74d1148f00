"""What sites put around a story."""

from html import escape

from training.composed.writer import Writer

_APPEALS = (
    "Sign up for our morning newsletter, and get the day's top stories in your inbox.",
    "Subscribe to keep reading. Already a subscriber? Log in.",
    "Support independent journalism: become a member today, from just 3 a month.",
    "We use cookies to improve your experience. By continuing, you accept our cookie "
    "policy.",
    "We and other companies use cookies and like means to store and read data on your "
    "device, to measure visits and to choose adverts. You may give or withdraw your "
    "consent at any time.",
)


class FurnitureWriter(Writer):
    def _appeal(self) -> str:
        return self._box(
            "div",
            self._rng.choice(("newsletter", "paywall", "promo", "cookie")),
            self._maybe(0.4, lambda: f"<h2>{self._phrase(2, 4)}</h2>")
            + f"<p>{self._rng.choice(_APPEALS)}</p>",
        )

    def _related(self) -> str:
        teased = self._rng.choice((0, 1))

        def teaser() -> str:
            link = f'<a href="/s">{self._phrase(4, 10)}</a>'
            return f"<li>{link}{self._maybe(teased, self._aside_text)}</li>"

        heading = self._rng.choice(("Related", "More stories", "Read also"))
        return self._box(
            "div",
            "related",
            f"<h3>{heading}</h3><ul>{self._several(2, 6, teaser)}</ul>",
        )

    def _sidebar(self) -> str:
        opening = f"<h3>{self._phrase(1, 3)}</h3>{self._maybe(0.5, self._aside_text)}"
        return self._landmark("aside", opening + self._related())

    def _comments(self) -> str:
        tag, signed = (
            self._rng.choice(("div", "li", "article")),
            self._rng.choice((0, 1, 1)) or not self._named,
        )

        def signature() -> str:
            name, note = (
                self._phrase(1, 2),
                self._rng.choice(("", "says:", "writes", "12.03.2024 10:15")),
            )
            line = self._rng.choice(("<div><b>{}</b> {}</div>", "<span>{} {}</span>"))
            return line.format(name, note)

        reply = self._rng.choice(("", '<a href="#reply">Reply</a>'))
        thread = self._several(
            2,
            16,
            lambda: self._box(
                tag,
                "comment",
                self._maybe(signed, signature) + self._aside_text() + reply,
            ),
        )
        return self._box(
            "section",
            "comments",
            self._maybe(0.5 if self._named or reply else 1, lambda: "<h3>Comments</h3>")
            + thread,
        )

    def _other_stories(self) -> str:
        # A plain h2 in a div would be a section of the story itself.
        linked = '<h2><a href="/s">{}</a></h2>'
        tag, heading = self._rng.choice(
            (
                ("article", "<h1>{}</h1>"),
                ("article", "<h2>{}</h2>"),
                ("article", linked),
                ("div", linked),
            )
        )
        name = (
            "next-story"
            if tag == "div"
            else self._rng.choice(("next-story", "story", "post", ""))
        )
        wrap = self._rng.choice(("{}", "<div>{}</div>"))

        def story() -> str:
            text = self._several(2, 8, self._aside_text)
            title = heading.format(self._phrase(5, 10))
            return f'<{tag} class="{name}">{title}{wrap.format(text)}</{tag}>'

        return self._several(1, 3, story)

    def _pager(self) -> str:
        links = self._rng.choice(
            (
                '<a href="?p=2">Next page</a>',
                'Page 1 of 3 <a href="?p=2">Next</a>',
                '1 <a href="/2">2</a> <a href="/3">3</a>',
            )
        )
        return self._box(self._rng.choice(("div", "p", "nav")), "pagination", links)

    def _aside_text(self) -> str:
        return f"<p>{escape(self._prose())}</p>"

    def _links(self, words: list[str]) -> str:
        item = self._rng.choice(
            ('<li><a href="/s">{}</a></li>', '<a href="/s">{}</a> ')
        )
        return "".join(
            map(item.format, self._rng.sample(words, self._rng.randint(1, 9)))
        )

    def _landmark(self, tag: str, inner: str) -> str:
        name = "sidebar" if tag == "aside" else tag
        return (
            f"<{tag}>{inner}</{tag}>"
            if self._rng.random() < 0.7
            else f'<div id="{name}">{inner}</div>'
        )
