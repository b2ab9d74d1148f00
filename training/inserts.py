"""What sites set in and around a story's paragraphs, in another story's words."""

import random
from html import escape

from newsclip.text.languages import words

_LABELS = ("READ ALSO", "Read more", "RELATED", "Also read", "MORE", "Lesen Sie auch")
_BOX_NAMES = ("", "", "embed", "inline-module", "promo", "card", "related", "widget")
_CALLS = ("Sign up", "Subscribe", "Follow us", "Download the app", "Donate", "Log in")
_PROMOTIONS = (
    "Get the day's top stories in your inbox every morning with our free newsletter.",
    "Independent reporting costs money. Donate today, and keep it open to everyone.",
    "Subscribe for the stories behind the headlines, from our writers in the field.",
    "By signing up you agree to our terms, and to receive offers from our partners.",
    "This story is open to members. Log in or register, and read on at no charge.",
)
NOTES = (
    "Correction: We gave the wrong age for the mayor. She is 54.",
    "This story was updated to include a statement from the ministry.",
    "An earlier version said that the vote was on Monday. It was on Tuesday, and the "
    "margin was three votes and not five.",
    "Editor's note: The writer's brother works for one of the firms named here.",
)
_APPEALS, _CHANNELS = words("body.cues_appeal"), words("body.channels")


class Inserts:
    """Each method returns markup, in which `{p}` opens a paragraph of the story."""

    def __init__(self, other_story: str, story: str, rng: random.Random) -> None:
        self._words = [*map(escape, other_story.split())]
        if other_story == story:
            self._words.reverse()
        self._rng = rng

    def before_story(self) -> str:
        return self._rng.choice((self._player, self._share_labels, self._byline))()

    def within_story(self) -> str:
        kinds = (self.pointer, self._promotion, self._teaser, self._playlist)
        return self._rng.choices(kinds, (5, 2, 2, 1))[0]()

    def at_end(self) -> str:
        kinds = (
            self.within_story,
            self._invitation,
            self.tip_line,
            self._share_labels,
        )
        return self._rng.choices(kinds, (4, 3, 1, 1))[0]()

    def excerpts(self) -> str:
        """Other stories, each a linked headline over its opening."""
        pick = self._rng.choice
        outer, inner = pick((("ul", "li"), ("div", "div"), ("section", "article")))
        tag, name = pick(("h2", "h3", "h4", "div")), pick(("", "", "item", "excerpt"))
        wrap, end = pick(("<p>{}</p>", "<div><p>{}</p></div>")), pick((".", ".", "…"))
        extra = pick(("", "", '<img src="/a.jpg">', "<div>12.03.2024 10:15</div>"))
        most = pick((25, 45, 90))
        items = "".join(
            f'<{inner} class="{name}"><{tag}><a href="/other">{self.phrase(4, 11)}</a>'
            f"</{tag}>{extra}{wrap.format(self.phrase(20, most) + end)}</{inner}>"
            for _ in range(self._rng.randint(2, 12))
        )
        return f"<{outer}>{items}</{outer}>"

    def dialog(self) -> str:
        """Terms that a style sheet keeps closed."""
        count = self._rng.randint(2, 14)
        text = "".join(f"<p>{self.phrase(20, 60)}.</p>" for _ in range(count))
        mark = self._rng.choice(('role="dialog"', 'class="modal"', 'id="consent"'))
        return f"<div {mark}><div>{text}</div></div>"

    def look_alike(self) -> str:
        """A sentence of the story that resembles an invitation or a pointer."""
        pick = self._rng.choice
        name = pick(_CHANNELS * 2 + _APPEALS[:20])
        link = f'<a href="/news/earlier">{self.phrase(4, 12).lower()}</a>'
        return pick(
            (
                f"{self.phrase(1, 14)} {name} {self.phrase(6, 25).lower()}.",
                f"{self.phrase(1, 5)} {link} {self.phrase(1, 4).lower()}.",
                f"{self.phrase(3, 7)} {link}.",
            )
        )

    def phrase(self, least: int, most: int) -> str:
        start = self._rng.randrange(max(1, len(self._words) - most))
        chosen = self._words[start : start + self._rng.randint(least, most)]
        return " ".join(chosen).capitalize().rstrip(".,;:")

    def pointer(self) -> str:
        pick, title = self._rng.choice, self.phrase(5, 14)
        label = pick((*_LABELS, self.phrase(1, 2).upper(), self.phrase(1, 2)))
        link = '<a href="/news/another-story">{}</a>'.format
        line = pick(
            (
                link(f"<strong>{title.upper()}</strong>"),
                f"<strong>{link(title.upper())}</strong>",
                link(title.upper()),
                f"<strong>{link(title)}</strong>",
                link(f"<b>{title}</b>"),
                f"{pick('▶►■>')} {link(title)}",
                f"{label}: {link(title)}",
                f"<strong>{label}: {link(title)}</strong>",
                f"<strong>{label}:</strong> {link(title)}",
                f"{label} | {link(title)}",
                f"<em>{label}: {link(title)}</em>",
                f"[ {link(title)} ]",
            )
        )
        return f"{{p}}{line}</p>"

    def _promotion(self) -> str:
        pick = self._rng.choice
        heading = pick(("", f"<h3>{pick(_CALLS)}</h3>", f"<p>{self.phrase(2, 4)}</p>"))
        call = pick(("<p>{}</p>", '<a href="/join">{}</a>')).format(pick(_CALLS))
        return self._box(f"{heading}<p>{pick(_PROMOTIONS)}</p>{call}")

    def _teaser(self) -> str:
        pick = self._rng.choice
        label = pick(("", f"<div>{pick(_LABELS)}</div>", f"<h4>{pick(_LABELS)}</h4>"))
        picture = pick(("", '<a href="/news/other"><img src="/other.jpg"></a>'))
        tag = pick(("h3", "h4", "div"))
        title = f'<{tag}><a href="/news/other">{self.phrase(5, 12)}</a></{tag}>'
        summary = f"<p>{self.phrase(12, 35)}{pick(('.', '.', '…'))}</p>"
        return self._box(label + picture + title + summary)

    def _box(self, content: str) -> str:
        tag = self._rng.choice(("div", "div", "div", "aside", "section"))
        return f'<{tag} class="{self._rng.choice(_BOX_NAMES)}">{content}</{tag}>'

    def _invitation(self) -> str:
        pick = self._rng.choice
        style = pick(("{}", "<em>{}</em>", "<em>{}</em>", "<strong>{}</strong>"))
        link = '<a href="https://social.example/paper">{}</a>'.format

        def line() -> str:
            channels = self._rng.sample(_CHANNELS, pick((1, 1, 2, 3)))
            is_mute = style != "{}" and pick((True, False))  # in an unknown language
            opening = self.phrase(1, 5) if is_mute else pick(_APPEALS).capitalize()
            links = ", ".join(map(link, channels))
            text = f"{opening} {self.phrase(2, 9).lower()} {links}"
            return text + pick((".", ".", f". {self.phrase(4, 9)}."))

        return "".join(
            f"{{p}}{style.format(line())}</p>" for _ in range(pick((1, 1, 2)))
        )

    def tip_line(self) -> str:
        pick = self._rng.choice
        lines = [
            f"{pick('■▶※☞*')} {self.phrase(2, 8)} {pick(_APPEALS)} "
            f"{self.phrase(1, 9)}.",
            *(
                f"[{self.phrase(1, 1)}] {self.phrase(2, 7)}"
                for _ in range(pick((0, 1, 2)))
            ),
            f"{pick(('[{}]', '▷ {}:')).format(self.phrase(1, 1))} tips@paper.example",
        ]
        return pick(("{p}{}</p>", "<span><br><br>{}</span>")).replace(
            "{}", "<br>".join(lines)
        )

    def _byline(self) -> str:
        pick, name = self._rng.choice, self.phrase(2, 3).title()
        day = pick(("7 June 2023", "June 17, 2023 10:15", "17.06.2023", "2023-06-07"))
        line = pick((f"{name}, <time>{day}</time>", f"By {name} | {day}", day))
        return f"{{p}}{line}</p>"

    def _player(self) -> str:
        pick = self._rng.choice
        label = pick(("<p><b>{}</b></p>", "<div>{}</div>")).format(self.phrase(2, 5))
        note = pick(("", f"<p>{self.phrase(8, 18)}.</p>"))
        name = pick(("audio", "listen", "player"))
        return f'<div class="{name}">{label}<audio src="/a.mp3"></audio>{note}</div>'

    def _playlist(self) -> str:
        pick = self._rng.choice
        name = pick(("", "video", "video-item", "playlist-item"))
        clips = "".join(
            f'<div class="{name}"><div>{self.phrase(6, 12)}</div>'
            f"<div>0{pick('1234')}:{self._rng.randint(10, 59)}</div></div>"
            for _ in range(self._rng.randint(2, 12))
        )
        return f'<div class="{pick(("video", "playlist"))}">{clips}</div>'

    def _share_labels(self) -> str:
        count = self._rng.randint(3, 7)
        labels = "".join(f"<li>{self.phrase(1, 2)}</li>" for _ in range(count))
        name = self._rng.choice(("share", "social", "tools"))
        return f'<div class="{name}"><ul>{labels}</ul></div>'
