"""The pages of one story, gathered by whoever can fetch them."""

from collections.abc import Generator

from newsclip.article import Article
from newsclip.extraction.pagination.confirmation import (
    is_repeated,
    is_same_story,
    is_whole_story,
)
from newsclip.extraction.pagination.merging import merge
from newsclip.extraction.pagination.steps import compare
from newsclip.extraction.pagination.trimming import without_pager
from newsclip.extraction.pagination.url_parts import (
    is_same_page,
    is_same_site,
    parts_of,
)
from newsclip.extraction.result import Pager, PageResult
from newsclip.options import Options

# Each step yields a URL, and is sent that page or the reason that there is none.
Outcome = PageResult | str
Steps = Generator[str, Outcome, None]


class Chain:
    """Fetch `wanted` and call `add` or `fail` until it is None; then call `merge`."""

    def __init__(self, result: PageResult, options: Options) -> None:
        self._options = options
        self._start = without_pager(result)
        self._pages = [self._start]
        self._fetched: dict[str, Outcome] = {}
        self._aliases: list[str] = []
        self._stop_reason: str | None = None
        self._is_whole = result.metadata.page_kind == "listing"  # whatever it counts
        self._lacks_first_page = not self._is_whole
        self._steps = self._gather()
        self.wanted = next(self._steps, None)

    @property
    def urls(self) -> list[str]:
        """Every URL known to belong to the story, the first page's first."""
        urls = [page.url for page in (*self._pages, self._start) if page.url]
        return [*dict.fromkeys(urls + self._aliases)]

    def add(self, result: PageResult) -> None:
        """Hand over the wanted page, with its `url` after any redirects."""
        self._answer(without_pager(result))

    def fail(self, reason: str) -> None:
        """Say why the wanted page cannot be had. Another may be wanted in its place."""
        self._answer(reason)

    def merge(self) -> Article:
        pages, first = self._pages, self._pages[0]
        if self._lacks_first_page and all(page.pager.number > 1 for page in pages):
            # The story takes its id from this URL, so it must be no other story's.
            own = parts_of(first.url or "")
            urls = first.pager.first_urls
            alike = (x for x in urls if compare(own, parts_of(x)).kind != "unlike")
            return merge(pages, "first_page_missing", next(alike, None))
        is_unfinished = self.wanted and pages[-1].pager.next_url
        reason = self._stop_reason or ("not_followed" if is_unfinished else None)
        if any(page.pager.at_paywall for page in pages):
            reason = reason or "paywall"
        return merge(pages, reason or ("page_missing" if self._is_short() else None))

    def _is_short(self) -> bool:
        """Return whether a counter or pager shows more pages than were gathered."""
        pages = self._pages
        shown = [page.pager.last_number or 0 for page in pages]
        has_opening = not shown[0] and any(shown[1:2]) and pages[1].pager.number == 1
        return max(shown) > len(pages) - has_opening and not self._is_whole

    def _answer(self, outcome: Outcome) -> None:
        if self.wanted is None:
            raise ValueError("the chain wants no page")
        try:
            self.wanted = self._steps.send(outcome)
        except StopIteration:
            self.wanted = None

    def _gather(self) -> Steps:
        if self._is_whole:
            return
        yield from self._go_back()
        yield from self._try_single_page()
        if not self._is_whole:
            yield from self._go_forward()
            yield from self._rejoin_start()

    def _go_back(self) -> Steps:
        """Find the first page, through those between if no link leads to it."""
        untried = list(self._start.pager.first_urls)
        while untried and len(self._fetched) < self._options.max_article_pages:
            url, current = untried.pop(0), self._pages[0]
            outcome = "loop" if url in self._fetched else (yield from self._fetch(url))
            if isinstance(outcome, str) or _is_at(outcome, current.url):
                continue
            if outcome.metadata.page_kind == "listing" and not outcome.pager.next_url:
                continue
            if not is_same_story(outcome, current):
                if outcome.metadata.is_article and _is_at(outcome, url):
                    self._lacks_first_page = False  # the numbers count stories
                    return
            elif (
                current.pager.number > 1
                or outcome.pager.next_url
                or is_repeated(current, [outcome])
            ):
                self._pages = [outcome]
                self._aliases.append(url)
                untried = list(outcome.pager.first_urls)

    def _try_single_page(self) -> Steps:
        first = self._pages[0]
        url = first.pager.single_page_url
        if url is None or first.pager.number > 1 or self._options.max_article_pages < 2:
            return
        view = yield from self._fetch(url)
        if (
            isinstance(view, PageResult)
            and self._fits(view)
            and is_whole_story(view, first)
        ):
            self._pages.append(view)
            self._is_whole = True
            self._aliases += filter(None, (url, first.pager.next_url))

    def _go_forward(self) -> Steps:
        while url := self._pages[-1].pager.next_url:
            if self._has(url):  # a last page may lead round to the first
                is_counted = self._pages[-1].pager.last_number and not self._is_short()
                return self._stop(None if is_counted else "loop")
            if len(self._pages) >= self._options.max_article_pages:
                return self._stop("max_article_pages")
            outcome = yield from self._fetch(url)
            if isinstance(outcome, str):
                return self._stop(outcome)
            if not self._take(url, outcome):
                return None
        return self._stop(self._pages[-1].pager.dead_end)

    def _rejoin_start(self) -> Steps:
        """Keep the page that the chain began with, even if no link leads to it."""
        start = self._start
        if self._has(start.url) or is_repeated(start, self._pages):
            return
        if len(self._pages) < self._options.max_article_pages and self._fits(start):
            if is_repeated(self._pages[0], [start]):
                return  # all of the story on one page
            if start.pager.number > self._pages[-1].pager.number + 1:
                self._stop("page_missing")
            self._pages.append(start)
            yield from self._go_forward()

    def _fetch(self, url: str) -> Generator[str, Outcome, Outcome]:
        if _is_at(self._start, url):
            return self._start
        if url not in self._fetched:
            pages = (one for one in self._fetched.values() if not isinstance(one, str))
            known = next((page for page in pages if _is_at(page, url)), None)
            self._fetched[url] = known or (yield url)
        outcome, home = self._fetched[url], self._start.url or url
        if not isinstance(outcome, str) and not is_same_site(outcome.url or url, home):
            return "off_site"
        return outcome

    def _take(self, url: str, result: PageResult) -> bool:
        """Add a page that is a new part of the story, or note why the chain stops."""
        last = self._pages[-1]
        if self._has(result.url):
            self._stop("loop")
        elif not result.body.parts and not result.body.standfirst:
            self._stop(result.flaw or "empty_page")
        elif not (is_same_story(self._pages[0], result) or is_same_story(last, result)):
            is_story = result.metadata.is_article and _is_at(result, url)
            self._stop(None if is_story and not self._is_short() else "title_mismatch")
        elif is_repeated(result, self._pages):
            # A pager that moves on while the text stays is that of the comments.
            self._is_whole = len(self._pages) == 1 and _has_moved_on(result.pager, url)
            self._stop(None if self._is_whole else "repeated_text")
            self._aliases.append(url)
        elif not self._fits(result):
            self._stop("max_article_bytes")
        else:
            self._pages.append(result)
            self._aliases.append(url)
            return True
        return False

    def _has(self, url: str | None) -> bool:
        return any(_is_at(page, url) for page in self._pages)

    def _fits(self, result: PageResult) -> bool:
        size = result.size + sum(page.size for page in self._pages)
        return size <= self._options.max_article_bytes

    def _stop(self, reason: str | None) -> None:
        self._stop_reason = self._stop_reason or reason


def _is_at(result: PageResult, url: str | None) -> bool:
    return is_same_page(result.url, url) if result.url and url else result.url == url


def _has_moved_on(pager: Pager, url: str) -> bool:
    leads_on = pager.last_number is None and pager.next_url not in (None, url)
    return pager.links_back or leads_on
