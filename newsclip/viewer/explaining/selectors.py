"""CSS selectors for the elements of a page, with what each matches.

Only a few shapes are written, so their matches come from an index; running each would take minutes on a
large page.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from newsclip.extraction.dom import Node, Page
from newsclip.extraction.dom.model import Element

MOST_STEPS = (
    40  # from an element up to the root; deeper ones are named by a box around them
)
_IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{0,60}")
_OF_ONE_STORY = re.compile(
    r"\d{3}|[0-9][a-f]+[0-9]|^(?:tag|category|author)-[a-z]+-"
)  # ids, hashes, topics
_SPEAKING_TAGS = frozenset(
    {"article", "aside", "blockquote", "footer", "form", "header", "main", "nav"}
)


@dataclass(frozen=True, slots=True)
class Selector:
    css: str
    nodes: tuple[Node, ...]
    is_positional: bool = False  # it may match something else on the site's other pages


class Selectors:
    def __init__(self, page: Page) -> None:
        named: dict[str, list[Node]] = defaultdict(list)
        self._children: dict[Node | None, list[Node]] = defaultdict(list)
        for node in page.nodes:
            self._children[node.parent].append(node)
            for name in _names(node):
                named[name].append(node)
        self._known = {
            name: Selector(name, tuple(nodes)) for name, nodes in named.items()
        }
        self._nodes = page.nodes
        self._steps: dict[Element, str] = {}

    def name_of(self, node: Node) -> str | None:
        """Its most telling name."""
        return min(
            _names(node), key=lambda name: len(self._known[name].nodes), default=None
        )

    def around(self, node: Node) -> Iterator[Selector]:
        """By name: the node, then its like in each box around it, and that box."""
        for one in islice(node.lineage(), MOST_STEPS):
            if name := self.name_of(one):
                if one is not node and _is_plain(node.tag):
                    yield self._inside(name, node.tag, is_child=one is node.parent)
                yield self._known[name]

    def exactly(self, node: Node) -> Selector | None:
        """One that matches nothing else: by name, or by position under a name."""
        steps: list[str] = []
        for one in islice(node.lineage(), MOST_STEPS):
            name = self.name_of(one)
            if one.parent is None or (name and len(self._known[name].nodes) == 1):
                anchor = ":root" if one.parent is None else name
                return Selector(
                    " > ".join([str(anchor), *reversed(steps)]), (node,), bool(steps)
                )
            steps.append(self._step_to(one.element, one.parent.element))
        return None

    def _inside(self, box: str, tag: str, is_child: bool) -> Selector:
        css = f"{box} > {tag}" if is_child else f"{box} {tag}"
        if css not in self._known:
            boxes = self._known[box].nodes
            if is_child:
                inner = [child for one in boxes for child in self._children[one]]
            else:
                inner, end = [], 0
                for one in boxes:  # which may lie in one another
                    inner += self._nodes[max(one.index + 1, end) : one.after]
                    end = max(end, one.after)
            self._known[css] = Selector(
                css, tuple(one for one in inner if one.tag == tag)
            )
        return self._known[css]

    def _step_to(self, element: Element, parent: Element) -> str:
        if element not in self._steps:
            totals = Counter(child.tag for child in parent)
            seen: Counter[str] = Counter()
            for position, child in enumerate(parent, 1):
                seen[child.tag] += 1
                nth = (
                    f":nth-of-type({seen[child.tag]})" if totals[child.tag] > 1 else ""
                )
                self._steps[child] = (
                    child.tag + nth
                    if _is_plain(child.tag)
                    else f":nth-child({position})"
                )
        return self._steps[element]


def _names(node: Node) -> list[str]:
    if node.tag in ("html", "body") or not _is_plain(node.tag):
        return []
    names = [("#", node.attributes.get("id", ""))]
    names += [
        (".", name)
        for name in re.split(r"[ \t\r\n]+", node.attributes.get("class", ""))
    ]
    lasting = (
        f"{node.tag}{mark}{name}"
        for mark, name in names
        if _is_plain(name) and not _OF_ONE_STORY.search(name)
    )
    return [*dict.fromkeys(lasting), *[node.tag] * (node.tag in _SPEAKING_TAGS)]


def _is_plain(name: str) -> bool:
    """It needs no escaping in a selector, in TOML or in a shell."""
    return _IDENTIFIER.fullmatch(name) is not None
