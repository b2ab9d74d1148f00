"""A block's text as new HTML, with only the allow-listed inline tags."""

from html import escape

from newsclip.extraction.dom import Block, Node, Page
from newsclip.extraction.dom.text import clean_markup
from newsclip.options import Options
from newsclip.urls import is_hosted_on

# Each tag that survives, and what it is written as.
INLINE_TAGS = {
    "a": "a", "b": "strong", "strong": "strong", "i": "em", "em": "em", "code": "code",
    "kbd": "code", "tt": "code", "sub": "sub", "sup": "sup", "s": "s",
    "del": "s", "strike": "s",
}  # fmt: skip

# The opening and closing tags around a run, outermost first.
Markup = tuple[tuple[str, str], ...]


class InlineWriter:
    def __init__(self, page: Page, options: Options) -> None:
        self._page = page
        self._blocked_hosts = options.blocked_hosts
        self._markup: dict[Node, Markup] = {}

    def write(self, block: Block) -> str:
        page = self._page
        if block.end - block.start == 1 and page.run_nodes[block.start] is block.node:
            return escape(block.text, quote=False)
        pieces: list[str] = []
        opened: Markup = ()
        for run in range(block.start, block.end):
            markup = self._markup_of(page.run_nodes[run], block.node)
            if markup != opened:
                shared = _shared_length(opened, markup)
                pieces += [closing for _, closing in reversed(opened[shared:])]
                pieces += [opening for opening, _ in markup[shared:]]
                opened = markup
            pieces.append(escape(page.runs[run], quote=False))
        pieces += [closing for _, closing in reversed(opened)]
        return clean_markup("".join(pieces))

    def _markup_of(self, node: Node, owner: Node) -> Markup:
        unknown = []
        while (
            node is not owner and node not in self._markup and node.parent is not None
        ):
            unknown.append(node)
            node = node.parent
        markup = self._markup.get(node, ())
        for node in reversed(unknown):
            tag = INLINE_TAGS.get(node.tag)
            # Each tag opens once, however often the page nests it.
            if (
                tag
                and all(closing != f"</{tag}>" for _, closing in markup)
                and (opening := self._open(tag, node))
            ):
                markup = (*markup, (opening, f"</{tag}>"))
            self._markup[node] = markup
        return markup

    def _open(self, tag: str, node: Node) -> str | None:
        if tag != "a":
            return f"<{tag}>"
        url = self._page.resolve(node.attributes.get("href"))
        return (
            None
            if url is None or is_hosted_on(url, self._blocked_hosts)
            else f'<a href="{escape(url)}">'
        )


def _shared_length(one: Markup, other: Markup) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next(
        (position for position, (a, b) in pairs if a != b), min(len(one), len(other))
    )
