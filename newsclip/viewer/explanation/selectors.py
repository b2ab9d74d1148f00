"""CSS selectors for the elements of a page.

They have only a few shapes, so an index gives their matches. Running each of them
through lxml would take minutes on a large page.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import islice, pairwise
from urllib.parse import urlsplit

from newsclip.extraction.dom import Node, Page

MAX_DEPTH = 40  # ancestors that a selector may go through; no real template needs more
MAX_SEARCHED = 500  # elements whose text is searched, since that is quadratic

# Needs no escaping in a selector, in TOML or in a shell.
_is_plain = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{0,60}").fullmatch
_STORY_SPECIFIC = re.compile(
    r"\d{3}|\d[a-z]+\d"  # a long number or a hash
    r"|^#.*(?:\d|(?-i:[A-Z]{8}))"  # an id that a program made
    r"|(?:post|node|article|story|entry|item|id)[-_]*\d"
    r"|^\.(?:tag-|category-|author-[a-z]+-)",  # WordPress's classes for a topic
    re.IGNORECASE,
)
# The hashes of CSS modules and the like hold across a site, but only for one build.
_GENERATED = re.compile(
    r"[_-](?=[A-Za-z\d]{5})[A-Za-z\d]*\d[A-Za-z]|\.(?:css|sc|jsx|svelte|astro)-"
)
_is_id = re.compile(r"(?=.*\d).{4}").match
_SEMANTIC_TAGS = "article aside blockquote footer form header main nav".split()
# A label such as "Read also:", or else the first few words.
_OPENING = re.compile(r"""[^"'\\:]{7,30}:|[^"'\\]{1,40}(?=[ "'\\]|$)|[^"'\\]{1,20}""")
_CONTAINS = ':contains("'


def kind_of(css: str) -> str:
    """Return what a selector goes by: a name, a tag in a box, wording or position."""
    if _CONTAINS in css:
        return "wording"
    if ":" in css or css.count(">") > 1:
        return "position"
    return "tag" if " " in css else "name"


def is_generated(css: str) -> bool:
    return bool(_GENERATED.search(css.partition(_CONTAINS)[0]))


def is_for_one(css: str) -> bool:
    """Return whether any further match is an accident. A label's is not."""
    return kind_of(css) in ("position", "wording") and not css.endswith(':")')


class SelectorIndex:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._own_words = _telling_words(urlsplit(page.base_url or "").path)
        self._names = cache(self._lasting_names)
        self._text = cache(lambda node: "".join(node.element.itertext()))
        self._matches = defaultdict(list, {":root": page.nodes[:1]})
        self._children: dict[tuple[Node, str], list[Node]] = defaultdict(list)
        self._step: dict[Node, str] = {}
        nodes = {node.element: node for node in page.nodes}
        for node in page.nodes:
            for name in _all_names(node):
                self._matches[node.tag + name].append(node)
            seen: Counter[str] = Counter()
            for position, element in enumerate(node.element, 1):
                seen[tag := element.tag] += 1
                if child := nodes.get(element):
                    nth = f"{tag}:nth-of-type({seen[tag]})"
                    step = nth if _is_plain(tag) else f":nth-child({position})"
                    self._step[child] = step
                    for one in {tag, nth, f":nth-child({position})"}:
                        self._children[node, one].append(child)

    def match(self, css: str) -> list[Node]:
        """Return the matches of a selector that any `SelectorIndex` wrote."""
        if css not in self._matches:
            self._matches[css] = sorted(self._find(css), key=lambda node: node.index)
        return self._matches[css]

    def _find(self, css: str) -> Iterator[Node]:
        base, _, words = css.removesuffix('")').partition(_CONTAINS)
        if words:
            yield from (node for node in self.match(base) if words in self._text(node))
            return
        outer, _, step = css.rpartition(" ")
        end = 0
        for box in self.match(outer.removesuffix(" >")) if outer else ():
            if outer.endswith(">"):
                yield from self._children.get((box, step), ())
            elif box.index >= end:  # or else it lies in the last box
                inner = self._page.nodes[box.index + 1 : (end := box.after)]
                yield from (node for node in inner if node.tag == step)

    def name_of(self, node: Node) -> str | None:
        """Return the id or class that the fewest other elements share."""
        names = sorted(self._names(node), key=is_generated)
        return min(names, key=lambda name: len(self.match(name)), default=None)

    def around(self, node: Node) -> Iterator[str]:
        """Yield selectors by name for the node and its ancestors, narrowest first."""
        for one in islice(node.lineage(), MAX_DEPTH):
            if name := self.name_of(one):
                if one is not node and _is_plain(node.tag):
                    yield f"{name} {'> ' * (one is node.parent)}{node.tag}"
                yield name

    def by_wording(self, node: Node, min_bytes: int) -> list[str]:
        """Return a selector for the node's opening words, if they are long enough."""
        base = next((css for css in self.around(node) if " " in css), None)
        words = self._opening(node)
        if not (base and words) or len(self.match(base)) > MAX_SEARCHED:
            return []
        is_telling = words.endswith(":") or len(words.encode()) >= min_bytes
        # In another story, a <div> with these words could be one around the whole body.
        may_nest = ">" not in base and node.tag not in ("p", "a", "h2", "h3", "h4")
        return [f'{base}{_CONTAINS}{words}")'] if is_telling and not may_nest else []

    def by_position_and_wording(self, node: Node) -> list[str]:
        """Return a selector that spares other text in the node's place."""
        words = self._opening(node)
        return [f'{css}{_CONTAINS}{words}")' for css in self.by_position(node) if words]

    def _opening(self, node: Node) -> str:
        runs = (
            run.strip().lstrip("\"'") for run in self._page.runs[node.start : node.end]
        )
        found = _OPENING.match(next(filter(None, runs), "").partition("\n")[0])
        return found[0].strip() if found and found[0].isprintable() else ""

    def by_position(self, node: Node) -> list[str]:
        """Return a selector that matches only this node, if there is one."""
        steps: list[str] = []
        for one in islice(node.lineage(), MAX_DEPTH):
            name = self.name_of(one) if one.parent else ":root"
            if name and len(self.match(name)) == 1:
                return [" > ".join([name, *reversed(steps)])]
            assert one.parent
            is_alone = len(self._children[one.parent, one.tag]) == 1
            steps.append(
                one.tag if is_alone and _is_plain(one.tag) else self._step[one]
            )
        return []

    def _lasting_names(self, node: Node) -> list[str]:
        """Return the names that the site's other stories are likely to have too."""
        return [
            node.tag + name
            for name in _all_names(node)
            if not _STORY_SPECIFIC.search(name)
            and self._own_words.isdisjoint(_telling_words(name))
        ]


def _all_names(node: Node) -> list[str]:
    """Return what can follow the node's tag in a selector, classes first."""
    if node.tag in ("html", "body") or not _is_plain(node.tag):
        return []
    classes = re.split(r"[ \t\r\n]+", node.attributes.get("class", ""))
    names = [*(f".{one}" for one in classes), f"#{node.attributes.get('id', '')}"]
    plain = [name for name in dict.fromkeys(names) if _is_plain(name[1:])]
    return [*plain, ""] if node.tag in _SEMANTIC_TAGS else plain


def _telling_words(text: str) -> set[str]:
    """Return the pairs of words and the ids that would tie a name to one address."""
    words = re.findall(r"[a-z0-9]+", text.lower())
    return {*map(" ".join, pairwise(words)), *filter(_is_id, words)}
