"""The headline: the shown text that best agrees with the declared titles."""

import re
from dataclasses import dataclass
from itertools import islice

from rapidfuzz import fuzz

from newsclip.extraction.dom import Block, Headline, Node, Page, clean_text
from newsclip.extraction.dom.tags import HEADINGS
from newsclip.extraction.metadata import meta_tags
from newsclip.extraction.metadata.declared import Declared
from newsclip.extraction.metadata.titles import (
    MAX_TITLE_LENGTH,
    letters_of,
    pieces_of,
    strip_page_counter,
)
from newsclip.text.dates import is_date
from newsclip.urls import split_url

MAX_CANDIDATES = 30
MAX_SUBHEADINGS = 6
PROBE_LENGTH = 10  # a title must hold this much of a candidate's start or end
ANCESTORS_READ = 6
PROSE_LENGTH = 80  # about one sentence
BLOCKS_TO_PROSE = 25  # bylines, buttons and captions come before the text
SAME_TITLE = 0.9
ASIDE_WEIGHT = 0.5  # times its length; sites also call the main line a subtitle

# Weights of evidence, tuned on the development pages.
AGREEMENT = 6.0
RANKS = {"h1": 3.5, "h2": 1.2, "h3": 0.7, "h4": 0.4}
NAMED_HEADLINE = 1.0
PROSE_FOLLOWS = 1.5
SITE_NAME = -7.0
LINKS_HOME = -4.0
LINKS_ELSEWHERE = -1.5
IN_FURNITURE = -2.5
IN_BREADCRUMBS = -2.3  # an h1 there is for search engines, and ranks as an h2
HIDDEN = -3.0
VERY_SHORT = -1.0
ENOUGH = 3.4
BEYOND_DOUBT = 8.5  # for an h1: no other element need be looked at

_TAG = re.compile(r"(?i)</?(br|[biu]|em|strong|span|su[bp]|cite|nobr)(?:[ /][^<>]*)?>")
# Two spans that a style sheet sets on a line each, unlike the halves of "iPhone".
_LINE_AFTER_LINE = re.compile(r".*[a-zà-ÿ]{4}\n[A-ZÀ-Þ].* .*")
_SEPARATORS = frozenset(":：|–—-")
_ASIDE_LABEL = re.compile(
    r"kicker|(?:top|over|roof|catch)-?line|eyebrow|dachzeile|sur-?titre|antetitulo"
    r"|occhiello|(?:sub|pre|top|super)-?(?:title|head)|categor|label"
)
_HEADLINE_LABEL = re.compile(r"headline|title|titel|titre|titulo|tytul|heading")
_FURNITURE_LABEL = re.compile(
    r"logo|breadcrumb|(?:site|blog)-?(?:title|name)|cookie|consent|modal|sticky"
    r"|comments-(?:title|area)"
)
_FURNITURE_TAGS = frozenset({"nav", "aside", "footer", "li", "figcaption", "dialog"})


@dataclass(frozen=True, slots=True)
class _Candidate:
    text: str
    blocks: range
    node: Node
    agreement: float
    score: float


def find_headline(page: Page, declared: Declared) -> Headline | None:
    titles = _declared_titles(declared)
    forms = {letters_of(title) for title in titles}
    h1s = [block for block in page.blocks if block.node.tag == "h1"]
    best = _best_of(page, h1s, forms, declared)
    if best is None or best.score < BEYOND_DOUBT:
        forms |= {letters_of(max(pieces_of(title), key=len)) for title in titles}
        best = _best_of(page, _candidates(page, titles), forms, declared)
    if best and best.score >= ENOUGH:
        return Headline(_wording(page, best, titles, declared), best.blocks)
    if best and not titles and best.score > 0 and best.node.tag in HEADINGS:
        is_linked = page.run_nodes[page.blocks[best.blocks[0]].start].linked
        if not is_linked:
            return Headline(best.text, best.blocks)
    text = titles[0] if titles else strip_page_counter(declared.title or "")
    return Headline(text, range(0)) if text else None


def _declared_titles(declared: Declared) -> list[str]:
    site = declared.site
    written = declared.linked("headline")[:1] + declared.all_of(meta_tags.TITLE)[:4]
    written += filter(None, [declared.title])
    distinct = dict.fromkeys(
        _without_tags(title[:MAX_TITLE_LENGTH]) for title in written
    )
    titles = dict.fromkeys(site.strip_from(strip_page_counter(t)) for t in distinct)
    return [title for title in titles if not site.matches(title)]


def _without_tags(title: str) -> str:
    """Content systems leave italics and line breaks in what they declare."""
    return clean_text(_TAG.sub(lambda tag: " " * (tag[1].lower() == "br"), title))


def _candidates(page: Page, titles: list[str]) -> list[Block]:
    """Return the top headings, and whatever begins or ends like a part of a title."""
    probed = "\n".join(titles).lower()
    echoes, headings = [], []
    for block in page.blocks:
        text, tag, parent = block.text, block.node.tag, block.node.parent
        start, end = text[:PROBE_LENGTH].lower(), text[-PROBE_LENGTH:].lower()
        if tag == "h1" or start in probed or end in probed:
            if tag in HEADINGS or len(text) >= PROBE_LENGTH or text in titles:
                echoes.append(block)
        elif tag == "h2" or (parent and parent.tag == "h1"):
            headings.append(block)
    blocks = echoes[:MAX_CANDIDATES] + headings[:MAX_SUBHEADINGS]
    return sorted(blocks, key=lambda block: block.index)


def _best_of(
    page: Page, blocks: list[Block], forms: set[str], declared: Declared
) -> _Candidate | None:
    blocks = blocks[: 2 * MAX_CANDIDATES]
    fitting = (block for block in blocks if 1 < len(block.text) <= MAX_TITLE_LENGTH)
    shown = dict(_whole_heading(page, block) for block in fitting)
    candidates = (_weigh(page, *heading, forms, declared) for heading in shown.items())
    return max(candidates, key=lambda candidate: candidate.score, default=None)


def _whole_heading(page: Page, block: Block) -> tuple[range, Node]:
    """A heading may be broken into several lines."""
    parent = block.node.parent
    node = parent if parent and parent.tag in HEADINGS else block.node
    if node.tag in HEADINGS and len(blocks := page.blocks_of(node)) <= 4:
        length = sum(len(page.blocks[index].text) for index in blocks)
        if length <= MAX_TITLE_LENGTH:
            return blocks, node
    return range(block.index, block.index + 1), node


def _weigh(
    page: Page, blocks: range, node: Node, forms: set[str], declared: Declared
) -> _Candidate:
    lines = "\n".join(page.blocks[index].text for index in blocks)
    text = strip_page_counter(clean_text(lines))
    letters = letters_of(text)
    agreement = max((_agreement(letters, form) for form in forms), default=0.0)
    score = AGREEMENT * agreement + RANKS.get(node.tag, 0.0)
    if score > 0:  # the rest is slower, and cannot make a headline of nothing
        below = page.blocks[blocks.stop : blocks.stop + BLOCKS_TO_PROSE]
        score += PROSE_FOLLOWS * any(len(one.text) >= PROSE_LENGTH for one in below)
        score += SITE_NAME * declared.site.matches(text) + HIDDEN * node.hidden
        score += VERY_SHORT * (len(text.encode()) < 12)
        inner = page.run_nodes[page.blocks[blocks[-1]].start]
        score += _score_ancestors(inner, node, declared.url)
    return _Candidate(text, blocks, node, agreement, score if letters else 0.0)


def _agreement(shown: str, title: str) -> float:
    """From 0, for texts as alike as any two in one language, to 1."""
    likeness = max(0.0, fuzz.ratio(shown, title) / 50 - 1)
    shorter, longer = sorted((shown, title), key=len)
    share = len(shorter) / len(longer) if shorter and shorter in longer else 0
    return max(likeness, min(1.0, share + 0.2)) if share > 0.4 else likeness


def _score_ancestors(inner: Node, node: Node, url: str) -> float:
    around = list(islice(inner.lineage(), ANCESTORS_READ))
    names = f"{inner.label} {node.label} {node.attributes.get('itemprop', '')}"
    score = NAMED_HEADLINE * bool(_HEADLINE_LABEL.search(names))
    near = [
        one.label for one in around[:4] if one.tag not in ("body", "html", "article")
    ]
    tags = {one.tag for one in around}
    if node.tag == "h1" and ("breadcrumb" in "".join(near) or "li" in tags):
        score += IN_BREADCRUMBS
    if tags & _FURNITURE_TAGS or _FURNITURE_LABEL.search(" ".join(near[:3])):
        score += IN_FURNITURE
    hrefs = (one.attributes.get("href", "#") for one in around if one.tag == "a")
    if (href := next(hrefs, "#")).startswith("#"):
        return score
    target = split_url(href.lower())
    path = target.path.strip("./")
    if not path and not target.query:
        return score + LINKS_HOME
    return score + LINKS_ELSEWHERE * (path not in url)


def _wording(
    page: Page, shown: _Candidate, titles: list[str], declared: Declared
) -> str:
    start, end = page.blocks[shown.blocks[0]].start, page.blocks[shown.blocks[-1]].end
    parts = [part for run in page.runs[start:end] if (part := clean_text(run))]
    if len(parts) > 1:
        main = _main_line(page, range(start, end), shown.node, titles)
        own = {letters_of(main or ""), letters_of(max(parts, key=len))}
        # Titles for sharing add the kicker. It is meant as part of the headline only if
        # the heading has a colon after it, or the structured data has it too.
        linked = {letters_of(_without_tags(x)) for x in declared.linked("headline")[:1]}
        whole = letters_of(shown.text)
        if not main or whole in linked or not _SEPARATORS.isdisjoint(parts):
            own.add(whole)
        if title := next((title for title in titles if letters_of(title) in own), main):
            return title
        if len(parts) == 2 and _LINE_AFTER_LINE.fullmatch("\n".join(parts)):
            return strip_page_counter(" ".join(parts))
    if shown.node.tag not in HEADINGS and shown.agreement < SAME_TITLE and titles:
        return titles[0]
    if shown.text == declared.title and shown.node.tag != "h1":
        return declared.site.strip_from(shown.text)
    return shown.text


def _main_line(page: Page, runs: range, heading: Node, titles: list[str]) -> str | None:
    """Return a heading without its kicker, subtitle or date, if it holds one."""
    kickers = {letters_of(pieces_of(title)[0]) for title in titles}
    lines, weights = [""], [0.0]
    for at in runs:
        text, before = page.runs[at].strip(), lines[-1].rstrip()
        around = islice(page.run_nodes[at].lineage(), ANCESTORS_READ)
        labels = [node.label for node in around if node.index > heading.index]
        if labels and text in _SEPARATORS:
            weights[-1] = min(weights[-1], ASIDE_WEIGHT)
            lines.append("")
            weights.append(0.0)
            continue
        if text:
            is_aside = is_date(text) or _ASIDE_LABEL.search(" ".join(labels))
            weight = ASIDE_WEIGHT if is_aside else 1.0
            # A declared title may have a colon or a dash where the heading has none.
            is_bare = _SEPARATORS.isdisjoint(before[-1:] + text[0])
            is_kicker = is_bare and letters_of(before) in kickers
            if weight != weights[-1] or (is_kicker and not text[0].islower()):
                lines.append("")
                weights.append(weight)
        lines[-1] += page.runs[at]
    sized = [(len(x.strip()) * w, x) for x, w in zip(lines, weights, strict=True) if w]
    return strip_page_counter(clean_text(max(sized)[1])) if len(sized) > 1 else None
