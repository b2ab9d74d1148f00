"""newsclip's methods and the installed peers, behind one call."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from importlib.util import find_spec

import newsclip
from newsclip.options import METHODS
from training.corpus import Row


@dataclass(frozen=True)
class Answer:
    text: str = ""
    title: str | None = None
    summary: str | None = None
    authors: list[str] = field(default_factory=list)
    published: object = None
    confidence: float = 0.0


System = Callable[[Row], Answer]


def run_newsclip(row: Row, method: str = "auto") -> Answer:
    found = newsclip.extract(row["html"], row["url"], method=method)
    return Answer(
        found.text,
        found.title,
        found.summary,
        found.authors,
        found.published,
        found.confidence,
    )


def run_trafilatura(row: Row) -> Answer:
    import trafilatura

    found = trafilatura.bare_extraction(
        row["html"], url=row["url"], with_metadata=True, include_comments=False
    )
    if not found:
        return Answer()
    return Answer(
        found.text or "",
        found.title,
        authors=found.author.split("; ") if found.author else [],
        published=found.date,
    )


def run_newspaper(row: Row) -> Answer:
    import newspaper

    found = newspaper.Article(row["url"], fetch_images=False)
    try:
        found.download(input_html=row["html"], ignore_read_more=True)
        found.parse()
    except Exception:  # its default install raises on several languages
        return Answer()
    return Answer(
        found.text, found.title, authors=found.authors, published=found.publish_date
    )


def run_resiliparse(row: Row) -> Answer:
    from resiliparse.extract import html2text

    return Answer(
        html2text.extract_plain_text(row["html"], main_content=True, alt_texts=False)
    )


OWN: dict[str, System] = {
    method: partial(run_newsclip, method=method) for method in METHODS
}
PEERS: dict[str, System] = {
    name: run
    for name, module, run in (
        ("trafilatura", "trafilatura", run_trafilatura),
        ("newspaper4k", "newspaper", run_newspaper),
        ("Resiliparse", "resiliparse", run_resiliparse),
    )
    if find_spec(module)
}
