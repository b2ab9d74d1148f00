"""One page, as every method read it."""

from collections.abc import Iterator

from newsclip.article import Article
from newsclip.extraction.analysis import analyse
from newsclip.extraction.dom import Node, clean_text
from newsclip.extraction.dom.model import matching_elements
from newsclip.options import METHODS, Options
from newsclip.viewer.explanation.blocks import MethodResult, Row, list_rows
from newsclip.viewer.explanation.candidates import list_passes
from newsclip.viewer.explanation.charts import chart_of
from newsclip.viewer.explanation.links import list_links
from newsclip.viewer.explanation.selectors import SelectorIndex


class Explanation:
    """All that templates/explanation.html shows. `text` is this page's share."""

    def __init__(
        self,
        html: str | bytes,
        url: str | None,
        article: Article,
        text: str,
        options: Options,
    ) -> None:
        names = sorted(METHODS, key=lambda name: name != article.method)
        analyses = {name: analyse(html, url, name, options) for name in names}
        own = analyses[article.method]
        page = analyses["candidates"].page  # `auto` may skip menus
        assert page
        self.page, self.result = page, own.result
        self.index, self.overrides = SelectorIndex(page), options.overrides_for(url)
        is_obeyed = own.selection is not None and own.selection.confidence == 1
        self.has_body_selector = bool(self.overrides.body) and is_obeyed
        self.methods = [MethodResult(one, page) for one in analyses.values()]
        self.rows = list(list_rows(page, self.methods[0], text, self.has_body_selector))
        self._row_at = {row.block.index: row for row in self.rows}
        self.passes = list(list_passes(page, self.index, options)) if self.rows else []
        self.charts = [
            chart_of(page, name, self.methods[0].kept, options)
            for name in ("setpr", "etpr", "tpr")
            if self.rows
        ]
        self.links = list_links(own, page, article, options)
        self._needed = [
            link.node for link in self.links if link.is_chosen and link.node
        ]
        self._needed += [
            self.holder_of(row)
            for row in self.rows
            if row.status in ("headline", "standfirst")
        ]

    @property
    def removed(self) -> list[str]:
        """The text that the site's `drop` selector took away."""
        root, drop = self.page.root, self.overrides.drop
        dropped = matching_elements(root, drop) if drop else set()
        texts = (map(str, one.itertext()) for one in root.iter() if one in dropped)
        return list(filter(None, (clean_text(" ".join(text)) for text in texts)))

    def rows_of(self, node: Node) -> Iterator[Row]:
        return filter(None, map(self._row_at.get, self.page.blocks_of(node)))

    def holder_of(self, row: Row) -> Node:
        """Return the innermost element that holds all of a block's text."""
        page, block = self.page, row.block
        if len(page.blocks_of(block.node)) == 1:
            return block.node
        runs = [run for run in range(block.start, block.end) if page.runs[run].strip()]
        ancestors = page.run_nodes[runs[0]].lineage()
        return next(node for node in ancestors if node.end > runs[-1])

    def needs(self, css: str) -> bool:
        """Return whether a selector holds the headline, standfirst or next link."""
        matches = self.index.match(css)
        return any(box.contains(node) for box in matches for node in self._needed)

    def leads_on_by(self, css: str) -> bool:
        """Return whether a selector's first match links to the next page."""
        hrefs = (node.attributes.get("href") for node in self.index.match(css))
        url = self.page.resolve(next(hrefs, None))
        return url is not None and url.partition("#")[0] == self.result.pager.next_url
