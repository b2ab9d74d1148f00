"""Small pages composed from a story's sentences, in layouts that the corpus lacks.

They teach plain sites, short stories, live blogs, long threads and endless scrolling.
"""

import random
import re
from collections.abc import Iterator

from training.composed.furniture import FurnitureWriter
from training.composed.stories import StoryWriter
from training.corpus import Row
from training.trees import SEED

MIN_SENTENCES = 12
_SENTENCE_END = re.compile(r"(?<=[.!?。])\s+|\n")
_MENU = """Home World Politics Business Sport Culture Science Opinion Local Weather
    About Contact Terms""".split()
_FRAMES = (
    "{}{}",
    "<div>{}{}</div>",
    "{}<article>{}</article>",
    *["<article>{}{}</article>"] * 3,
)
_NOTICES = (
    "© 2024 The Paper. All rights reserved.",
    "Copyright The Paper",
    "Published by The Paper Ltd, 1 High Street.",
)


def compose(rows: list[Row]) -> Iterator[Row]:
    """A page has the site of the story that it was made from, and so its fold."""
    rng = random.Random(SEED)
    for row in rows:
        sentences = [
            " ".join(one.split())
            for one in _SENTENCE_END.split(row["text"])
            if 40 < len(one) < 240
        ]
        for _ in range(3 if len(set(sentences)) >= MIN_SENTENCES else 0):
            composer = _Composer(sentences, rng)
            yield {
                **row,
                "url": "https://paper.example/story",
                "html": composer.page(),
                "composed": composer.body,
            }


class _Composer(StoryWriter, FurnitureWriter):
    def page(self) -> str:
        pick, title = self._rng.choice, self._phrase(5, 10)
        head = f"<h1>{title}</h1>" + self._maybe(
            0.5, lambda: self._box("p", "byline", f"By {self._phrase(2, 2)}")
        )
        head += self._maybe(
            0.3, lambda: self._box("div", "date", "<time>12 March 2024, 09:30</time>")
        )
        inserts = self._inserts
        body = self._maybe(0.3, inserts.before_story) + self._story()
        body = (body + self._maybe(0.2, inserts.at_end)).replace("{p}", "<p>")
        body = pick(
            (
                body,
                self._box(
                    "div",
                    pick(("article-body", "content", "entry-content", "text")),
                    body,
                ),
            )
        )
        extras = [
            self._related,
            self._comments,
            self._appeal,
            self._sidebar,
            self._other_stories,
            self._pager,
            lambda: self._maybe(0.5, inserts.excerpts),
        ]
        after = [
            self._maybe(0.3, extra) for extra in self._rng.sample(extras, len(extras))
        ]
        inside = self._rng.randint(0, 2)
        head = pick(
            (head, f"<header>{head}{self._maybe(0.4, self._aside_text)}</header>")
        )
        frame = pick(_FRAMES).format(head, body + "".join(after[:inside]))
        story = frame + "".join(after[inside:])
        top = self._maybe(
            0.7, lambda: self._landmark("nav", self._links(_MENU))
        ) + self._maybe(0.15, self._sidebar)
        bottom = self._maybe(
            0.7,
            lambda: self._landmark(
                "footer",
                f"<p>{pick(_NOTICES)}</p>"
                + self._maybe(0.4, lambda: self._links(_MENU)),
            ),
        )
        bottom = pick(("{}{}", "{1}{0}")).format(
            self._maybe(0.08, inserts.dialog), bottom
        )
        main = pick((story, f"<main>{story}</main>"))
        return f"<title>{title} | The Paper</title><body>{top}{main}{bottom}"
