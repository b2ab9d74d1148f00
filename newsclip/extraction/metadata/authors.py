"""Who wrote a story: declared first, then the byline that the page shows."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from newsclip.extraction.dom import Block, Node, Page
from newsclip.extraction.dom.counts import STOPS
from newsclip.extraction.dom.tags import HEADINGS
from newsclip.extraction.metadata import meta_tags
from newsclip.extraction.metadata.byline import MAX_LINE_LENGTH, Byline
from newsclip.extraction.metadata.declared import Declared
from newsclip.extraction.metadata.jsonld import plain
from newsclip.extraction.metadata.names import HANGUL_NAME, OPENING, is_person, names_in
from newsclip.extraction.metadata.titles import letters_of
from newsclip.text.dates import parse_date
from newsclip.text.languages import any_word, words

MAX_AUTHORS = 30
MAX_NODES_IN_BYLINE = 40

_AUTHOR_LABEL = re.compile(
    r"author|byline|autor|auteur|writer|journalist|signature|verfasser|\bfirma"
)
_NAME_LABEL = re.compile(r"(?<!first.)(?<!last.)(?<!given.)(?<!family.)name|\bfn\b")
_NOT_THE_NAME = re.compile(
    r"bio|descr|avatar|image|photo|social|job|role|position|date|time|follow"
)
_AUTHOR_WORDS = frozenset(words("byline.author"))
_OPENING_WORD = re.compile(any_word("byline.by", "byline.author", "byline.credit"))
_AUTHOR_PATH = re.compile(rf"/{any_word('urls.authors')}/.")
# "Posted on 3 May 2024 by Anna Weber", "3. Mai 2024 | Von Anna Weber"
_LATER_OPENING = re.compile(
    r"(?:\d[\w:.,]{0,9}(?: Uhr| (?i:[ap]\.?m\.?))?(?: \(?[A-Z]{1,4}\)?)?,?|[|·•–—/-])"
    r" (?=[^\W\d])"
)
_HAN_NAME = r"[\u4e00-\u9fff]{2,3}"
_CJK_SIGNATURE = re.compile(
    rf"(?:作者[:：]|(?:记者|記者)(?!{any_word('byline.not_after_roles')}))[ :：]?"
    rf"({_HAN_NAME}(?:[ 、]{_HAN_NAME})*)(?![\u3040-\u30ff\u4e00-\u9fff:：])"
    rf"|(?<![가-힣])((?:{HANGUL_NAME}[ ·,] ?)*[가-힣]{{2,4}})"
    r" (?:기자|특파원)(?![가-힣])"
)
_CJK_SIGN = re.compile("[者기특]")

Names = tuple[str, ...]
# Texts that may hold names, and whether the page shows them.
Sources = Iterator[tuple[Iterable[str], bool]]


def find_authors(declared: Declared, byline: Byline) -> Names:
    """Return the first full names found, or else an account's or the outlet's name."""
    accounts: Names = ()
    outlet: Names = ()
    for written, shown in _sources(declared, byline):
        if not (texts := [*islice(written, MAX_AUTHORS)]):
            continue
        own = [text for text in texts if declared.site.matches(text)]
        others = (text for text in texts if text not in own)
        names = _distinct(n for text in others for n in names_in(text, shown=shown))
        people = tuple(name for name in names if not declared.site.matches(name))
        if any(is_person(name) and not _is_outlet(name, declared) for name in people):
            return people if shown else _corrected(people, declared, byline)
        accounts, outlet = accounts or people, outlet or names or _distinct(own)
    return accounts or outlet


def _corrected(names: Names, declared: Declared, byline: Byline) -> Names:
    """Return the people in the byline if it shows none of the declared names.

    Those are then of whoever uploaded the story, or are garbled.
    """
    page, lines = byline.page, byline.lines(byline.opening)
    text = "|".join(run for line in lines for run in page.runs[line.start : line.end])
    text = " ".join(text.casefold().split())
    if any(name.casefold() in text for name in names):
        return names
    links = filter(_links_to_author, byline.nodes(byline.opening))
    texts = [*islice(_signatures(byline, byline.opening), 1)]
    texts = texts or [page.text_of(link) for link in links if byline.belongs(link)]
    shown = _distinct(name for one in texts for name in names_in(one, shown=True))
    people = (one for one in shown if is_person(one) and not _is_outlet(one, declared))
    return tuple(people) or names


def _is_outlet(name: str, declared: Declared) -> bool:
    """Return whether a name is the outlet's, or is declared to be an organisation's."""
    graph, site = declared.graph, declared.site
    authors = (
        one for story in declared.stories for one in graph.values(story, "author")
    )
    return letters_of(name) == letters_of(site.name or "") or any(
        isinstance(one, dict)
        and "Organization" in str(one.get("@type"))
        and name in graph.texts(one, "name")
        for one in authors
    )


def _sources(declared: Declared, byline: Byline) -> Sources:
    yield _linked_authors(declared), False
    for tag in meta_tags.AUTHOR.split():
        if tag in declared.meta and tag != "author":
            yield declared.all_of(tag), False
    yield _microdata(byline), False
    yield from _shown(byline, byline.opening)
    # Templates fill this tag with the site's owner as often as with the writer.
    yield declared.all_of("author"), False
    yield from _shown(byline, byline.closing)


def _shown(byline: Byline, spans: list[range]) -> Sources:
    for texts in _labelled(byline, spans):
        yield texts, True
    for text in _signatures(byline, spans):
        yield [text], True


def _signatures(byline: Byline, spans: list[range]) -> Iterator[str]:
    for block in byline.lines(spans):
        if (text := _signature(byline.page, block)) and byline.belongs(block.node):
            yield text


def _distinct(names: Iterable[str]) -> Names:
    spellings: dict[str, str] = {}
    for name in names:
        spellings.setdefault(letters_of(name), name)
    return tuple(spellings.values())[:MAX_AUTHORS]


def _linked_authors(declared: Declared) -> list[str]:
    if names := declared.linked("author") or declared.linked("creator"):
        return [name for name in names if not name.startswith(("#", "/"))]
    graph = declared.graph
    return [
        " ".join(graph.texts(one, "givenName") + graph.texts(one, "familyName"))
        for story in declared.stories
        for one in graph.values(story, "author")
        if isinstance(one, dict)
    ]


def _microdata(byline: Byline) -> Iterator[str]:
    for node in byline.properties("author"):
        if node.after - node.index <= MAX_NODES_IN_BYLINE:
            named = (x for x in node.element.iter() if x.get("itemprop") == "name")
            if (name := next(named, None)) is None:
                yield _text_in_parts(byline.page, node)
            else:
                yield plain(name.get("content") or "".join(map(str, name.itertext())))


def _labelled(byline: Byline, spans: list[range]) -> Iterator[list[str]]:
    """Yield the texts of each group of elements that a class or a link marks."""
    marked = [*filter(byline.belongs, filter(_marks_author, byline.nodes(spans)))]
    del marked[MAX_AUTHORS:]
    page, covered = byline.page, 0
    for first in marked:
        if first.index < covered:
            continue
        covered = first.after
        group = [
            n for n in marked if (n.parent, n.label) == (first.parent, first.label)
        ]
        inner = [n for one in group for n in page.nodes[one.index : one.after]]
        inner = [node for node in inner if node.end > node.start]
        yield [page.text_of(node) for node in inner if _links_to_author(node)]
        yield [_text_in_parts(page, n) for n in inner if _NAME_LABEL.search(n.label)]
        yield [_text_in_parts(page, node) for node in group]


def _marks_author(node: Node) -> bool:
    if node.end == node.start or node.after - node.index > MAX_NODES_IN_BYLINE:
        return False
    if _AUTHOR_LABEL.search(label := node.label):
        return not _NOT_THE_NAME.search(label)
    return _links_to_author(node)


def _links_to_author(node: Node) -> bool:
    get = node.attributes.get
    return node.tag == "a" and bool(
        "author" in get("rel", "") or _AUTHOR_PATH.search(get("href", ""))
    )


def _text_in_parts(page: Page, node: Node) -> str:
    """Return an element's first line that has a name."""
    for index in page.blocks_of(node)[:3]:
        block = page.blocks[index]
        runs = page.runs[max(block.start, node.start) : min(block.end, node.end)]
        text = _from_opening(_parted(runs)) or _parted(runs)
        if len(text) > MAX_LINE_LENGTH:
            continue
        if names_in(text, shown=True):
            return text
        if any(map(is_person, names_in(rest := _after_date(text), shown=True))):
            return rest
    return ""


def _after_date(text: str) -> str:
    """Return "Anna Weber" for "3 May 2024 | Anna Weber"."""
    starts = (match.end() for match in _LATER_OPENING.finditer(text))
    return next((text[at:] for at in starts if parse_date(text[:at], "en-GB")), "")


def _parted(runs: list[str]) -> str:
    """Put a bar between spans that only a style sheet parts, as a name from a job."""
    text = ""
    for run in runs[:MAX_NODES_IN_BYLINE]:
        if text.strip().lower() in _AUTHOR_WORDS and run.lstrip()[:1].isalpha():
            text = f"{text.strip()}: "
        elif text[-1:].isalpha() and run[:1].isalnum() and len(text) > 1:
            text += " " if OPENING.fullmatch(f"{text.strip()} ") else "|"
        text += run
    return " ".join(text.split())


def _signature(page: Page, block: Block) -> str | None:
    """Return the part of a line from "By" or its like."""
    text = block.text
    if block.node.hidden or (block.node.tag in HEADINGS and text.count(" ") < 2):
        return None  # "By Train"
    if _CJK_SIGN.search(text) and (match := _CJK_SIGNATURE.search(text)):
        return match[1] or match[2]
    if text[-1:] in STOPS and len(text) > MAX_LINE_LENGTH // 2:
        return None
    is_label = text.lower() in _AUTHOR_WORDS or OPENING.fullmatch(f"{text} ")
    if is_label and block.index + 1 < len(page.blocks):
        return page.blocks[block.index + 1].text
    if not _OPENING_WORD.search(text.lower()):  # far quicker than what follows
        return None
    runs = page.runs[block.start : block.end]
    return _from_opening(_parted(runs) if len(runs) > 1 else text)


def _from_opening(text: str) -> str | None:
    starts = (0, *(match.end() for match in _LATER_OPENING.finditer(text)))
    return next((text[at:] for at in starts if OPENING.match(text, at)), None)
