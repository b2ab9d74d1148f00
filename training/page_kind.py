"""Fit the weights that tell an article from a listing.

    python -m training.page_kind CORPUS

It is a logistic regression in which no weight may take the wrong sign. It draws no
random numbers, and folds are fixed by site, so every run gives the same weights.
"""

import argparse
import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from newsclip.extraction import metadata
from newsclip.extraction.analysis import analyse
from newsclip.extraction.dom.columns import Floats
from newsclip.extraction.metadata import evidence, kind
from newsclip.extraction.metadata.layout import Layout
from newsclip.options import Options
from training.corpus import Row, fold_of, read_set

# Listings are few, and `snippets` has some unlabelled ones among its articles.
SET_WEIGHTS = {
    "publishers": 2.0,
    "wcxb": 1.0,
    "snippets": 0.5,
    "not-articles": 4.0,
}
VARIANT_WEIGHT = 0.4
BRIEF_LENGTH = 600  # three short paragraphs
FOLDS = 5
PENALTY = 2.0
STEPS, STEP_SIZE = 6000, 0.5
AGAINST = "url_of_index declares_other class_of_listing linked_headlines prices"


@dataclass(frozen=True)
class Example:
    source: str
    fold: int
    settled: (
        str | None
    )  # the kind that the rules give; the page still teaches the model
    is_plain: bool  # too small for the model, and so no lesson to it
    facts: dict[str, float]
    variant: bool = False

    @property
    def is_article(self) -> bool:
        return self.source != "not-articles"


def read_examples(corpus: Path) -> Iterator[Example]:
    for source in SET_WEIGHTS:
        for row in read_set(corpus, source):
            yield from examples_of(source, row)


def examples_of(source: str, row: Row) -> Iterator[Example]:
    analysis = analyse(row["html"], row["url"], "auto", Options())
    page, found = analysis.page, analysis.result.metadata
    if page is None or analysis.selection is None:
        return
    findings = evidence.Findings(
        page,
        metadata.read_declared(page),
        analysis.headline,
        dated=bool(found.published),
        signed=bool(found.authors),
        paywalled=found.paywalled,
        body=analysis.selection.blocks,
        text=analysis.result.body.text,
    )
    yield from variants(source, fold_of(row["site"], FOLDS), findings)


def variants(source: str, fold: int, found: evidence.Findings) -> Iterator[Example]:
    """Yield the page, and what the sets lack: it undeclared, and it as a brief."""
    facts = evidence.features(found)
    example = Example(
        source, fold, kind.settled_kind(found), kind.is_plain(found), facts
    )
    yield example
    undeclared = facts | dict.fromkeys(evidence.in_declarations(found), 0.0)
    yield replace(example, facts=undeclared, variant=True)
    brief = replace(found, text=found.text[:BRIEF_LENGTH])
    in_brief = evidence.in_text(brief, shortened(found.layout))
    yield replace(example, facts=undeclared | in_brief, variant=True)


def shortened(layout: Layout) -> Layout:
    lengths = ("longest_stretch", "opening_stretch")
    capped: dict[str, Any] = {x: min(getattr(layout, x), BRIEF_LENGTH) for x in lengths}
    return replace(layout, **capped)


def fit(examples: list[Example]) -> dict[str, float]:
    examples = [one for one in examples if not one.is_plain]
    names = list(examples[0].facts)
    facts = np.array([list(one.facts.values()) for one in examples], float)
    labels = np.array([one.is_article for one in examples])
    shares = np.array(
        [
            SET_WEIGHTS[one.source] * (VARIANT_WEIGHT if one.variant else 1)
            for one in examples
        ]
    )
    signs = np.array(
        [
            0 if name == "prior" else -1 if name in AGAINST.split() else 1
            for name in names
        ]
    )
    means = np.average(facts, axis=0, weights=shares) * np.abs(signs)
    weights = descend(
        facts - means, labels, shares, signs
    )  # centred facts converge sooner
    weights[names.index("prior")] -= weights @ means
    return {
        name: round(float(weight), 2) + 0.0
        for name, weight in zip(names, weights, strict=True)
    }


def descend(facts: Floats, labels: Floats, shares: Floats, signs: Floats) -> Floats:
    weights = np.zeros(facts.shape[1])
    for _ in range(STEPS):
        errors = shares * (1 / (1 + np.exp(-facts @ weights)) - labels)
        weights -= (
            STEP_SIZE
            * (facts.T @ errors + PENALTY * weights * np.abs(signs))
            / shares.sum()
        )
        weights[weights * signs < 0] = 0
    return weights


def is_right(example: Example, weights: dict[str, float]) -> bool:
    weighed = sum(weights[name] * value for name, value in example.facts.items()) > 0
    found = example.settled == "article" if example.settled else weighed
    return found == example.is_article


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    examples = list(read_examples(parser.parse_args().corpus))
    held_out = [
        fit([one for one in examples if one.fold != fold]) for fold in range(FOLDS)
    ]
    for source in SET_WEIGHTS:
        pages = [one for one in examples if one.source == source and not one.variant]
        right = np.mean([is_right(one, held_out[one.fold]) for one in pages])
        print(f"{source:13} {right:.3f} of {len(pages)} right, cross-validated by site")
    model = json.dumps(fit(examples), indent=2) + "\n"
    Path(str(kind.MODEL_FILE)).write_text(model, encoding="utf-8")


if __name__ == "__main__":
    main()
