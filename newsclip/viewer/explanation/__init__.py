"""Why a page gave the body that it gave."""

from newsclip.article import Article
from newsclip.extraction.analysis import analyse
from newsclip.extraction.dom import clean_text
from newsclip.extraction.dom.model import matching_elements
from newsclip.options import METHODS, Options
from newsclip.viewer.explanation.blocks import MethodResult, list_rows
from newsclip.viewer.explanation.candidates import list_passes
from newsclip.viewer.explanation.charts import chart_of
from newsclip.viewer.explanation.fixes import Fixes
from newsclip.viewer.explanation.links import list_links
from newsclip.viewer.explanation.selectors import SelectorIndex


class Explanation:
    """All that templates/explanation.html shows of one page."""

    def __init__(
        self, html: str | bytes, url: str | None, article: Article, options: Options
    ) -> None:
        names = sorted(METHODS, key=lambda name: name != article.method)
        analyses = {name: analyse(html, url, name, options) for name in names}
        own = analyses[article.method]
        page = analyses["candidates"].page  # `auto` may skip menus
        assert page
        index, overrides = SelectorIndex(page), options.overrides_for(url)
        self.page, self.overrides, self.result = page, overrides, own.result
        self.methods = [MethodResult(one, page) for one in analyses.values()]
        self.rows = list(list_rows(page, self.methods[0], article))
        self.passes = list(list_passes(page, index, options)) if self.rows else []
        self.charts = [
            chart_of(page, name, self.methods[0].kept, options)
            for name in ("setpr", "etpr", "tpr")
            if self.rows
        ]
        self.links = list_links(own, page, article, options)
        self.fixes = Fixes(page, index, self.rows, overrides)

    @property
    def removed(self) -> list[str]:
        """The text that the site's `drop` selector took away."""
        root, drop = self.page.root, self.overrides.drop
        dropped = matching_elements(root, drop) if drop else set()
        texts = (map(str, one.itertext()) for one in root.iter() if one in dropped)
        return list(filter(None, (clean_text(" ".join(text)) for text in texts)))
