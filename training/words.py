"""The lexicon: words that, on several sites, go with blocks that the first stage misjudges."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from newsclip.content.learned.lexicon import Lexicon, named_parts, words_of
from newsclip.content.learned.model import contenders
from newsclip.page.columns import Floats
from training.examples import Example

LEAST_SITES = 8  # so that no word stands for one site
PRIOR = 3.0  # shrinks the weight of a word that is seldom in doubt
LEAST_WEIGHT = 0.15

# For each kind and word: the error of the first stage on its blocks, and that stage's doubt about them.
Evidence = dict[tuple[str, str], tuple[float, float]]


def gather(example: Example, chances: Floats) -> Evidence:
    layout, blocks = example.layout, contenders(chances)
    known = example.weights > 0
    error, doubt = known * (example.labels - chances), known * chances * (1 - chances)
    seen: dict[tuple[str, str], set[int]] = defaultdict(set)
    for node in named_parts(layout, chances, blocks):
        for word in layout.name_words[layout.name[node]]:
            seen["names", word].update(range(layout.first[node], layout.last[node]))
    for block, words in zip(blocks.tolist(), words_of(layout, blocks), strict=True):
        for word in words if known[block] else ():
            seen["words", word].add(block)
    errors, doubts = error.tolist(), doubt.tolist()
    # Dividing keeps a page with many such blocks from outvoting other pages.
    return {
        key: (
            sum(errors[i] for i in held) / len(held) ** 0.7,
            sum(doubts[i] for i in held) / len(held) ** 0.7,
        )
        for key, held in seen.items()
    }


def fit_lexicon(pages: Iterable[tuple[str, Evidence]]) -> Lexicon:
    """One Newton step of logistic regression for each word alone, given each page's site and evidence."""
    errors: dict[tuple[str, str], float] = defaultdict(float)
    doubts: dict[tuple[str, str], float] = defaultdict(float)
    sites: dict[tuple[str, str], set[str]] = defaultdict(set)
    for site, evidence in pages:
        for key, (error, doubt) in evidence.items():
            errors[key] += error
            doubts[key] += doubt
            sites[key].add(site)
    lexicon: dict[str, dict[str, float]] = {"names": {}, "words": {}}
    for kind, word in sorted(key for key in errors if len(sites[key]) >= LEAST_SITES):
        weight = errors[kind, word] / (doubts[kind, word] + PRIOR)
        if abs(weight) >= LEAST_WEIGHT:
            lexicon[kind][word] = float(np.round(weight, 2))
    return lexicon
