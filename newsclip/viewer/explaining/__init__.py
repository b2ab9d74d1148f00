"""Why a page gave the body that it gave."""

from dataclasses import dataclass

from newsclip.article import Article
from newsclip.extraction.analysis import analyse
from newsclip.extraction.dom import clean_text
from newsclip.extraction.dom.model import matching_elements
from newsclip.extraction.result import PageResult
from newsclip.options import METHODS, Options
from newsclip.viewer.explaining.blocks import Row, Verdict, list_rows, verdict_of
from newsclip.viewer.explaining.charts import Chart, chart_of
from newsclip.viewer.explaining.contest import Contest, contest_of
from newsclip.viewer.explaining.fixes import Fixes
from newsclip.viewer.explaining.links import Link, list_links
from newsclip.viewer.explaining.selectors import Selectors


@dataclass(frozen=True, slots=True)
class Explanation:
    result: PageResult
    notes: list[str]
    removed: list[str]  # the text of what the site's `drop` selector took away
    verdicts: list[Verdict]  # the story's method first
    rows: list[Row]
    contest: Contest | None
    charts: list[Chart]
    links: list[Link]
    fixes: Fixes


def explain(
    html: str | bytes, url: str | None, article: Article, options: Options
) -> Explanation:
    methods = sorted(METHODS, key=lambda method: method != article.method)
    analyses = {method: analyse(html, url, method, options) for method in methods}
    own, page = (
        analyses[article.method],
        analyses["candidates"].page,
    )  # `auto` may skip menus
    assert page and own.selection
    verdicts = [verdict_of(analysis, page) for analysis in analyses.values()]
    rows = list_rows(page, verdicts[0], own.result, article)
    selectors, overrides = Selectors(page), options.overrides_for(url)
    dropped = matching_elements(page.root, overrides.drop) if overrides.drop else set()
    removed = (
        clean_text(" ".join(map(str, one.itertext())))
        for one in page.root.iter()
        if one in dropped
    )

    notes = []
    if overrides.body:
        effect = (
            "chose the body for every method"
            if page.select(overrides.body)
            else "matches nothing here"
        )
        notes.append(f"The site's body selector, {overrides.body}, {effect}.")
    if own.result.body.text and not own.selection.blocks:
        notes.append(
            "The body is the one that the page declares in its JSON-LD, since it shows far less."
        )
    if page.truncated:
        notes.append("The parser gave up before the end of this page.")
    return Explanation(
        result=own.result,
        notes=notes,
        removed=list(filter(None, removed)),
        verdicts=verdicts,
        rows=rows,
        contest=contest_of(page, selectors, options) if rows else None,
        charts=[
            chart_of(page, one, verdicts[0].kept, options)
            for one in ("setpr", "etpr", "tpr")
            if rows
        ],
        links=list_links(own, page, article, options),
        fixes=Fixes(page, selectors, rows, verdicts[0].kept, overrides),
    )
