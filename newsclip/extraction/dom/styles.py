"""The simple rules in a page's `style` elements that hide or show an element.

Pages carry tens of kilobytes of CSS, and a CSS parser would take longer than all the
rest of extraction. So only the rules around a few declarations are read.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from newsclip.extraction.dom.model import Element, attributes_of
from newsclip.extraction.dom.tree import ancestors

MAX_RULES = 2000  # of each kind; frameworks have a few hundred
MAX_RULES_PER_NAME = 20
MAX_RULE_LENGTH = 2000  # characters

_NO_HEIGHT = r"height(?<!-height)\s*:\s*(?:0|1px)(?![.\d])"
_CLIPPED = r"overflow\s*:\s*hidden"

# Each pattern opens with a fixed word, which `re` finds far faster than a choice.
HIDING = (
    re.compile(r"display(?<!-display)\s*:\s*none"),
    re.compile(r"visibility(?<!-visibility)\s*:\s*hidden"),
)
# These keep text from the eye, and leave it to screen readers.
OFF_SCREEN = (
    re.compile(
        r"clip(?:\s*:\s*rect\(\s*[01](?:px)?[ ,]+[01]\D|-path\s*:\s*inset\((?:50|100)%)"
    ),
    re.compile(r"left(?<!-left)\s*:\s*-(?:\d{4,}px|\d{3,}r?em)"),
)
# These leave no room for an element's own text, though its children may make some.
SHRINKING = (
    re.compile(r"font-size\s*:\s*0(?![.\d])"),
    re.compile(rf"{_NO_HEIGHT}[^{{}}]{{0,200}}{_CLIPPED}"),
    re.compile(rf"{_CLIPPED}[^{{}}]{{0,200}}{_NO_HEIGHT}"),
)
SHOWING = (
    re.compile(r"display(?<!-display)\s*:\s*(?!none)\w"),
    re.compile(r"visibility(?<!-visibility)\s*:\s*visible"),
)

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_NAME = r"[.#](?:[\w-]|\\.)+|\[[\w-]+\]"
_PART = re.compile(rf"{_NAME}|\w[\w-]*")
_SIMPLE_SELECTOR = re.compile(r"(?:[\w\s.#>\[\]-]|\\.)+")
_ALWAYS = re.compile(r"@(?:layer[^{]*|media\s+(?:only\s+)?(?:screen|all)\s*)\{")
_PRINT = re.compile(r"@media\s+(?:only\s+)?print\s*\{")
_IMPORTANT = re.compile(r"[^;}!]{0,40}!\s*important")
_WITHOUT_SCRIPTS = re.compile(r"no-?js|no-?script")


@dataclass(frozen=True, slots=True)
class Rule:
    names: frozenset[str]  # of the element itself, such as "p", ".note" and "#top"
    around: frozenset[str]  # of its ancestors
    rank: tuple[bool, int, int]  # in the cascade: importance, specificity, position
    pattern: re.Pattern[str]  # that its declaration matches

    def matches(self, element: Element, names: set[str]) -> bool:
        if not self.names <= names:
            return False
        return not self.around or not self.around.difference(
            *map(_names, ancestors(element))
        )


class StyleSheet:
    def __init__(self, root: Element) -> None:
        sheets = (
            style.text or ""
            for style in root.iter("style")
            if style.get("media", "all").strip() in ("", "all", "screen")
            and next(style.iterancestors("noscript", "template"), None) is None
        )
        self._css = _COMMENT.sub("", "\n".join(sheets))
        self._hiding = self._index(HIDING + OFF_SCREEN + SHRINKING)
        self.hiding_names = self._hiding.keys()  # classes and ids, with no sign

    def hiding_rule(self, element: Element) -> Rule | None:
        """Return the rule that hides an element, unless another outranks it."""
        hiding = _highest(self._hiding, element)
        showing = hiding and _highest(self._showing, element)
        return None if hiding and showing and showing.rank > hiding.rank else hiding

    @cached_property
    def _showing(self) -> dict[str, list[Rule]]:
        return self._index(SHOWING)

    def _index(self, patterns: Sequence[re.Pattern[str]]) -> dict[str, list[Rule]]:
        """Return the rules with such a declaration, by a class or id of each."""
        index = defaultdict(list)
        for selectors, found in self._declarations(patterns):
            important = bool(_IMPORTANT.match(self._css, found.end()))
            for selector in filter(_SIMPLE_SELECTOR.fullmatch, selectors.split(",")):
                *around, last = selector.replace(">", " ").split() or [""]
                names, outer = _parts(last), _parts(" ".join(around))
                key = max((name[1:] for name in names if name[0] in ".#"), default="")
                if key and not _WITHOUT_SCRIPTS.search(selector):
                    specificity = selector.count(".") + 100 * selector.count("#")
                    rank = important, specificity, found.start()
                    index[key].append(Rule(names, outer, rank, found.re))
        return index

    def _declarations(
        self, patterns: Sequence[re.Pattern[str]]
    ) -> Iterator[tuple[str, re.Match[str]]]:
        """Yield each declaration that applies, after the selectors of its rule.

        An element is hidden only if it is so on every screen, and is shown if it is
        so on any.
        """
        css, depth, at_rule, last = self._css, 0, 0, 0
        matches = [m for one in patterns for m in islice(one.finditer(css), MAX_RULES)]
        for found in sorted(matches, key=re.Match.start):
            at = found.start()
            depth += css.count("{", last, at) - css.count("}", last, at)
            at_rule, last = max(at_rule, css.rfind("@", last, at)), at
            is_conditional = depth > 1 and not _ALWAYS.match(css, at_rule)
            if is_conditional and (patterns != SHOWING or _PRINT.match(css, at_rule)):
                continue
            before = css[max(0, at - MAX_RULE_LENGTH) : at].rpartition("{")[0]
            yield before[max(map(before.rfind, "{};")) + 1 :], found


def _parts(selector: str) -> frozenset[str]:
    return frozenset(part.replace("\\", "") for part in _PART.findall(selector))


def _names(element: Element) -> set[str]:
    """Return each simple selector that matches an element."""
    attributes = attributes_of(element)
    classes = (f".{name}" for name in attributes.get("class", "").split())
    present = (f"[{name}]" for name in attributes)
    return {element.tag, f"#{attributes.get('id')}", *classes, *present}


def _highest(index: dict[str, list[Rule]], element: Element) -> Rule | None:
    names = _names(element)
    rules = (r for name in names for r in index.get(name[1:], ())[-MAX_RULES_PER_NAME:])
    matching = (rule for rule in rules if rule.matches(element, names))
    return max(matching, key=lambda rule: rule.rank, default=None)
