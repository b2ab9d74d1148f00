"""The simple rules in a page's `style` elements that hide or show an element.

Pages carry tens of kilobytes of CSS, and a CSS parser would take longer than all the
rest of extraction. So only the rules around a few declarations are read.
"""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, islice
from typing import NamedTuple

from newsclip.extraction.dom.model import Element, attributes_of
from newsclip.extraction.dom.tree import ancestors

MAX_RULES = 2000  # for each pattern; frameworks have a few hundred
MAX_RULES_PER_NAME = 20
MAX_RULE_LENGTH = 2000  # characters
# The attribute that a shadow root's elements share with its styles, once unwrapped.
SCOPE = "data-style-scope"

# Each pattern opens with a fixed word, which `re` finds far faster than a choice.
HIDING = (
    re.compile(r"display(?<!-display)\s*:\s*none"),
    re.compile(r"visibility(?<!-visibility)\s*:\s*hidden"),
)
SHOWING = (
    re.compile(r"display(?<!-display)\s*:\s*(?!none)\w"),
    re.compile(r"visibility(?<!-visibility)\s*:\s*visible"),
)
# These keep text from the eye, and leave it to screen readers.
OFF_SCREEN = (
    re.compile(
        r"clip(?:\s*:\s*rect\(\s*[01](?:px)?[ ,]+[01]\D|-path\s*:\s*inset\((?:50|100)%)"
    ),
    re.compile(r"left(?<!-left)\s*:\s*-(?:\d{4,}px|\d{3,}r?em)"),
    re.compile(r"top:(?<!-top:) ?-(?:\d{4,}px|\d{3,}r?em)"),
)
# These leave no room for an element's own text, though its children may make some.
SHRINKING = (
    re.compile(r"font-size\s*:\s*0(?![.\d])"),
    re.compile(r"text-indent\s*:\s*-(?:\d{4,}px|\d{3,}r?em)"),
    re.compile(
        r"height(?<!n-height)(?<!e-height)\s*:\s*"  # not min-height or line-height
        r"(?:0(?![.\d])|1px[^{}]{0,200}overflow\s*:\s*hidden)"
    ),
)
# Pages have many of these, so they are looked for only when there is cause.
TRANSPARENT = re.compile(r"opacity(?<!-opacity)\s*:\s*0(?![.\d])")
OUT_OF_FLOW = re.compile(r"position\s*:\s*absolute")
RAISING = re.compile(r"vertical-align\s*:\s*super")
BLURRING = re.compile(r"filter(?<!backdrop-filter)\s*:\s*blur\((?!0\w*\))")

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_ATTRIBUTE = r"""\[[\w-]+(?:=["']?[\w-]+["']?)?\]"""
_LAST_NAME = re.compile(
    r"(?:[.#]([\w-]+(?![\w-])(?:\\.[\w-]*)*)|\[(data-[\w-]+)[^]]{0,80}\])"
    rf"(?:{_ATTRIBUTE})*\s*(?:,|$)"
)
_PART = re.compile(rf"[.#](?:[\w-]|\\.)+|{_ATTRIBUTE}|\w[\w-]*")
_SIMPLE_SELECTOR = re.compile(rf"(?:[\w\s.#>-]|\\.|{_ATTRIBUTE})+")
_QUOTING = str.maketrans("", "", "\\\"'")
_ALWAYS = re.compile(r"@(?:layer[^{]{0,80}|media\s+(?:only\s+)?(?:screen|all)\s*)\{")
_PRINT = re.compile(r"@media\s+(?:only\s+)?print\s*\{")
_IMPORTANT = re.compile(r"[^;}!]{0,40}!\s*important")
_WITHOUT_SCRIPTS = re.compile(r"no-?js|no-?script|cloak")


class Rule(NamedTuple):
    selectors: str
    declaration: re.Match[str]


class Selector(NamedTuple):
    names: frozenset[str]  # of the element itself, such as "p", ".note" and "#top"
    around: frozenset[str]  # of its ancestors
    specificity: int


class Applied(NamedTuple):
    """A rule that matches an element."""

    rank: tuple[bool, int, int]  # in the cascade: importance, specificity, position
    pattern: re.Pattern[str]  # that its declaration matches


Rules = dict[str, list[Rule]]  # by a class, id or data attribute that they ask for


class StyleSheet:
    def __init__(self, root: Element) -> None:
        sheets = dict.fromkeys(  # each copy of a component repeats its styles
            (style.get(SCOPE), style.text or "")
            for style in root.iter("style")
            if style.get("media", "all").strip() in ("", "all", "screen")
            and next(style.iterancestors("noscript", "template"), None) is None
        )
        texts = [_plain_css(text) for _, text in sheets]
        self._css = "".join(texts)
        self._scopes = [scope for scope, _ in sheets]
        self._ends = list(accumulate(map(len, texts)))
        self._hiding = self._index(HIDING + OFF_SCREEN + SHRINKING)
        self.hiding_names = frozenset(self._hiding)
        self._names: dict[Element, set[str]] = {}
        self._asked: dict[re.Pattern[str], Rules] = {}

    def declares(self, pattern: re.Pattern[str], element: Element) -> bool:
        """Return whether a rule gives an element a declaration seldom asked about."""
        if pattern not in self._asked:
            self._asked[pattern] = self._index([pattern])
        rules = self._asked[pattern]
        return bool(rules) and any(self._applied(rules, element))

    def hiding_rule(self, element: Element) -> Applied | None:
        """Return the highest of the rules that hide an element."""
        applied = self._applied(self._hiding, element)
        return max(applied, key=lambda one: one.rank, default=None)

    def is_outranked(self, hiding: Applied, element: Element) -> bool:
        showing = self._applied(self._showing, element)
        return any(one.rank > hiding.rank for one in showing)

    def _applied(self, rules: Rules, element: Element) -> Iterator[Applied]:
        names = self._names_of(element)
        for name in names:
            named = rules.get(name[1:].rstrip("]"), ())
            for selectors, found in named[-MAX_RULES_PER_NAME:]:
                scope = self._scopes[bisect(self._ends, found.start())]
                if scope != element.get(SCOPE):
                    continue
                for own, around, specificity in _simple_selectors(selectors):
                    if own <= names and self._lies_in(element, around):
                        is_important = bool(_IMPORTANT.match(self._css, found.end()))
                        yield Applied(
                            (is_important, specificity, found.start()), found.re
                        )

    def _lies_in(self, element: Element, around: frozenset[str]) -> bool:
        return not around or not around.difference(
            *map(self._names_of, ancestors(element))
        )

    def _names_of(self, element: Element) -> set[str]:
        """Return each simple selector that matches an element."""
        if element not in self._names:
            attributes = attributes_of(element)
            names = {element.tag, f"#{attributes.pop('id', '')}"}
            names.update([f".{name}" for name in attributes.pop("class", "").split()])
            for name, value in attributes.items():
                names.update((f"[{name}]", f"[{name}={value}]"))
            self._names[element] = names
        return self._names[element]

    @cached_property
    def _showing(self) -> Rules:
        return self._index(SHOWING)

    def _index(self, patterns: Sequence[re.Pattern[str]]) -> Rules:
        index = defaultdict(list)
        for rule in self._rules(patterns):
            for name, attribute in _LAST_NAME.findall(rule.selectors):
                index[name.replace("\\", "") or attribute].append(rule)
        return index

    def _rules(self, patterns: Sequence[re.Pattern[str]]) -> Iterator[Rule]:
        """Yield the rules with such a declaration.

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
            first = max(0, at - MAX_RULE_LENGTH)
            before = css[first : max(first, css.rfind("{", first, at))]
            selectors = before.rpartition("}")[2].rpartition("{")[2].rpartition(";")[2]
            yield Rule(selectors, found)


def _plain_css(text: str) -> str:
    css = _COMMENT.sub("", text.lstrip().removeprefix("<!--"))
    return css.replace("DISPLAY", "display") + "\n"  # as Internet Explorer saved it


@lru_cache(maxsize=256)
def _simple_selectors(selectors: str) -> list[Selector]:
    """Return those in a list that name only tags, classes, ids and attributes."""
    parsed = []
    for text in filter(_SIMPLE_SELECTOR.fullmatch, selectors.split(",")):
        steps = text.replace(">", " ").split()
        if steps and not _WITHOUT_SCRIPTS.search(text):
            names, around = _parts(steps[-1]), _parts(" ".join(steps[:-1]))
            parsed.append(
                Selector(
                    names,
                    around,
                    text.count(".") + text.count("[") + 100 * text.count("#"),
                )
            )
    return parsed


def _parts(selector: str) -> frozenset[str]:
    return frozenset(part.translate(_QUOTING) for part in _PART.findall(selector))
