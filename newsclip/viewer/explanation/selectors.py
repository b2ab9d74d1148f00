"""CSS selectors for the elements of a page.

They have only a few shapes, so an index gives their matches. Running each of them
through lxml would take minutes on a large page.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice

from newsclip.extraction.dom import Node, Page

MAX_DEPTH = 40  # ancestors that a selector may go through; no real template needs more

# Needs no escaping in a selector, in TOML or in a shell.
_is_plain = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{0,60}").fullmatch
# Ids, hashes and topics.
_STORY_SPECIFIC = re.compile(r"\d{3}|\d[a-f]+\d|^(?:tag|category|author)-[a-z]+-")
_SEMANTIC_TAGS = "article aside blockquote footer form header main nav".split()


def is_positional(css: str) -> bool:
    """Such a selector may match something else on the site's other pages."""
    return ":" in css or css.count(">") > 1


class SelectorIndex:
    def __init__(self, page: Page) -> None:
        self._nodes = page.nodes
        self._matches = defaultdict(list, {":root": page.nodes[:1]})
        self._children: dict[tuple[Node, str], list[Node]] = defaultdict(list)
        self._step: dict[Node, str] = {}
        nodes = {node.element: node for node in page.nodes}
        for node in page.nodes:
            for name in _names(node):
                self._matches[name].append(node)
            seen: Counter[str] = Counter()
            for position, element in enumerate(node.element, 1):
                seen[tag := element.tag] += 1
                if child := nodes.get(element):
                    nth = f"{tag}:nth-of-type({seen[tag]})"
                    step = nth if _is_plain(tag) else f":nth-child({position})"
                    self._step[child] = step
                    self._children[node, step].append(child)
                    self._children[node, tag].append(child)

    def match(self, css: str) -> list[Node]:
        """Return the matches of a selector that any `SelectorIndex` wrote."""
        outer, _, step = css.rpartition(" ")
        if outer and css not in self._matches:
            found, end = self._matches[css], 0
            for box in self.match(outer.removesuffix(" >")):
                if outer.endswith(">"):
                    found += self._children.get((box, step), ())
                else:  # `end` skips a box that lies inside the last one
                    inner = self._nodes[max(box.index + 1, end) : box.after]
                    found += (node for node in inner if node.tag == step)
                    end = max(end, box.after)
            found.sort(key=lambda node: node.index)
        return self._matches[css]

    def name_of(self, node: Node) -> str | None:
        """Return the id or class that the fewest other elements share."""
        return min(_names(node), key=lambda name: len(self.match(name)), default=None)

    def around(self, node: Node) -> Iterator[str]:
        """Yield selectors by name for the node and its ancestors, narrowest first."""
        for one in islice(node.lineage(), MAX_DEPTH):
            if name := self.name_of(one):
                if one is not node and _is_plain(node.tag):
                    yield f"{name} {'> ' * (one is node.parent)}{node.tag}"
                yield name

    def exactly(self, node: Node) -> list[str]:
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


def _names(node: Node) -> list[str]:
    if node.tag in ("html", "body") or not _is_plain(node.tag):
        return []
    classes = re.split(r"[ \t\r\n]+", node.attributes.get("class", ""))
    names = [f"#{node.attributes.get('id', '')}", *(f".{one}" for one in classes)]
    return [
        node.tag + name
        for name in dict.fromkeys(names)
        if _is_plain(name[1:]) and not _STORY_SPECIFIC.search(name[1:])
    ] + [node.tag] * (node.tag in _SEMANTIC_TAGS)
