"""A URL that is asked for, and what becomes of it."""

from typing import TYPE_CHECKING, NamedTuple

from newsclip.article import Article
from newsclip.records.output import printable

if TYPE_CHECKING:
    from newsclip.discovery.sites import Site


class FetchError(Exception):
    """A URL gave no page. `reason` is a name such as `http_404` or `robots_txt`."""

    def __init__(self, url: str, reason: str, message: str) -> None:
        super().__init__(url, reason, message)
        self.url, self.reason, self.message = url, reason, message

    def __str__(self) -> str:
        return printable(f"{self.url}: {self.message}")


class Job(NamedTuple):
    """A story to fetch, and what the user has said about it."""

    url: str  # as it was typed
    site: "Site | None" = None
    labels: dict[str, str] | None = None  # beside the site's


class Fetched(NamedTuple):
    article: Article
    html: dict[str, str]  # of its pages, by URL, if it was asked for


Outcome = Fetched | FetchError
