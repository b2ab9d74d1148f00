"""The record. docs/reference/record.md defines each field."""

from dataclasses import asdict, dataclass, field
from typing import Any, TypedDict

SCHEMA = 1


class Image(TypedDict):
    url: str
    caption: str | None
    alt: str | None


class Match(TypedDict):
    name: str
    snippet: str


class Link(TypedDict):
    url: str
    text: str


@dataclass(frozen=True, kw_only=True, slots=True)
class Article:
    schema: int = SCHEMA
    id: str
    url: str | None
    canonical_url: str | None
    site: str | None
    outlet: str | None = None
    labels: dict[str, str] = field(default_factory=dict)
    title: str | None
    summary: str | None
    description: str | None
    authors: list[str]
    tags: list[str]
    published: str | None
    published_utc: str | None = None
    modified: str | None
    language: str | None
    section: str | None
    text: str
    html: str
    images: list[Image]
    links: list[Link] = field(default_factory=list)
    pages: list[str]
    complete: bool
    stop_reason: str | None
    is_article: bool
    page_kind: str
    paywalled: bool
    license: str | None = None
    opt_outs: list[str] = field(default_factory=list)
    confidence: float
    method: str
    extractor: str | None = None
    fetched_at: str | None = None
    content_hash: str
    revision: int = 1
    revision_reason: str | None = None
    matches: list[Match] = field(default_factory=list)
    reprint_of: str | None = None
    withdrawn_at: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)
