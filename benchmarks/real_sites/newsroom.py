"""The posts that both sites carry, and what the editors do to them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random

from benchmarks.soak import prose
from benchmarks.soak.model import DAY, HOUR, START

_CATEGORIES = ["Politics", "Harbour", "Schools", "Business"]
_TAGS = ["council", "ferry", "budget", "weather", "courts", "housing"]
_ARCHIVE, _MONTH, _TWO_DAYS = 250, 15, 10  # posts from before the first harvest
_BURST = 14  # more than WordPress's feed holds


@dataclass(eq=False)
class Post:
    number: int
    published: int
    modified: int
    title: str
    slugs: list[str]  # the last is the present one
    pages: list[list[str]]  # of paragraphs; the very first never changes
    category: str
    tags: list[str]
    comment: str = ""
    corrections: int = 0
    is_trashed: bool = False

    @property
    def paragraphs(self) -> list[str]:
        return [paragraph for page in self.pages for paragraph in page]


@dataclass
class Newsroom:
    random: Random
    now: int = START
    theme: int = 0  # how often it has been changed
    posts: list[Post] = field(default_factory=list)
    unsaved: list[Post] = field(default_factory=list)

    def days(self) -> Iterator[None]:
        """Do the editors' work, and yield whenever a harvest is due."""
        for number in range(_ARCHIVE):
            self._publish(age=(2200 - number) * DAY)
        for number in range(_MONTH):
            self._publish(age=(28 * DAY) - number * 40 * HOUR, pages=1 + (number == 9))
        recent = [
            self._publish(age=(40 - 4 * number) * HOUR, pages=3 if number == 2 else 1)
            for number in range(_TWO_DAYS)
        ]
        yield
        self.now += 3 * HOUR
        self._publish(age=2 * HOUR)
        paged = self._publish(age=HOUR, pages=2)
        self._correct(recent[9])
        self._change(recent[8]).comment = prose.paragraph(self.random)
        yield from self._wait(6)
        self._rename(recent[7])
        self._rename(recent[6], is_retitled=True)
        self._change(recent[5]).is_trashed = True
        self._change(recent[4]).pages.append(list(prose.body(self.random)))
        recent[4].corrections += 1
        yield from self._wait(12)
        for number in range(_BURST):
            self._publish(age=(_BURST - number) * 1200)
        self._correct(paged)
        yield from self._wait(12)
        self.theme += 1
        self._publish(age=HOUR)
        yield from self._wait(12)
        yield from self._wait(24)
        self.theme += 1
        self._correct(self.posts[-1])
        for _ in range(7):
            self._publish(age=HOUR)
            yield from self._wait(24)

    def _wait(self, hours: int) -> Iterator[None]:
        """A harvest comes halfway to the editors' next work."""
        self.now += hours * HOUR // 2
        yield
        self.now += hours * HOUR // 2

    def _publish(self, age: int, pages: int = 1) -> Post:
        random, time = self.random, self.now - age
        title = prose.headline(random)
        post = Post(
            number=1000 + 100 * len(self.posts),  # WordPress numbers revisions too
            published=time,
            modified=time,
            title=title,
            slugs=[prose.slug(title)],
            pages=[list(prose.body(random)) for _ in range(pages)],
            category=random.choice(_CATEGORIES),
            tags=random.sample(_TAGS, 2),
        )
        self.posts.append(post)
        self.unsaved.append(post)
        return post

    def _change(self, post: Post) -> Post:
        post.modified = self.now
        self.unsaved.append(post)
        return post

    def _correct(self, post: Post) -> None:
        page = self._change(post).pages[-1]
        page[-1] = page[-1].replace("According to", "In the view of")
        post.corrections += 1

    def _rename(self, post: Post, is_retitled: bool = False) -> None:
        title = prose.headline(self.random)
        self._change(post).slugs.append(prose.slug(title))
        if is_retitled:
            post.title = title
            post.corrections += 1
