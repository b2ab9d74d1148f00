"""The pages of one story, gathered by whoever can fetch them."""

from newsclip.article import Article
from newsclip.options import Options
from newsclip.paging.merging import merge
from newsclip.reading import Reading


class Chain:
    """Fetch `wanted` and call `add` or `fail`, until `wanted` is None; then call `merge`."""

    def __init__(self, reading: Reading, options: Options) -> None:
        self._readings = [reading]
        self._options = options
        self._stop_reason: str | None = None

    @property
    def wanted(self) -> str | None:
        return None if self._stop_reason else self._readings[-1].pager.next_url

    @property
    def urls(self) -> list[str]:
        """Every address known to belong to the story."""
        return [reading.url for reading in self._readings if reading.url]

    def add(self, reading: Reading) -> None:
        self._readings.append(reading)
        if len(self._readings) >= self._options.max_article_pages:
            self.fail("max_article_pages")

    def fail(self, reason: str) -> None:
        self._stop_reason = reason

    def merge(self) -> Article:
        return merge(self._readings, "not_followed" if self.wanted else self._stop_reason)
