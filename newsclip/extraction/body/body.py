"""The body of an article, as the parts that a reader sees."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal[
    "paragraph", "heading", "list", "quote", "table", "code", "figure", "video"
]


@dataclass(frozen=True, slots=True)
class Picture:
    url: str
    caption: str | None = None
    alt: str | None = None


@dataclass(frozen=True, slots=True)
class Part:
    kind: Kind
    text: str  # empty for a figure or a video
    html: str  # one element


@dataclass(frozen=True, slots=True)
class Body:
    parts: tuple[Part, ...] = ()
    pictures: tuple[Picture, ...] = ()  # the lead picture first
    standfirst: str | None = None

    @property
    def text(self) -> str:
        return "\n\n".join([part.text for part in self.parts if part.text])

    @property
    def html(self) -> str:
        return "\n".join(part.html for part in self.parts)
