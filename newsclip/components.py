"""The base of the few objects that several of a crawl's components share."""

from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

S = TypeVar("S", bound="Shared")


class Shared:
    """Built on first use, so that a project need list nothing in its settings."""

    @classmethod
    def from_crawler(cls, crawler: "Crawler") -> Any:
        return cls(crawler)  # type: ignore[call-arg]

    @classmethod
    def of(cls: type[S], crawler: "Crawler") -> S:
        shared: dict[type[S], S] = vars(crawler).setdefault("newsclip_shared", {})
        if cls not in shared:
            shared[cls] = cls.from_crawler(crawler)
        return shared[cls]
