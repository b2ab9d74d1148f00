"""Each kind of part, as text and as one allow-listed element."""

from collections.abc import Callable, Iterable
from html import escape
from itertools import groupby, takewhile

from newsclip.extraction.body.body import Part
from newsclip.extraction.body.figures import Figure
from newsclip.extraction.body.structure import CELL_TAGS, DEEPEST_NESTING, LIST_TAGS
from newsclip.extraction.dom import Block, Node, Page
from newsclip.extraction.dom.tags import HEADINGS
from newsclip.extraction.dom.text import clean_code

WIDEST_SPAN = 100
MAX_ALIGNED_COLUMNS = 50  # spans stop widening a row of text here

Inline = Callable[[Block], str]


def paragraph(lines: list[Block], inline: Inline) -> Part:
    tag = lines[0].node.tag
    if tag not in HEADINGS:
        return Part("paragraph", _text(lines, "\n"), f"<p>{_lines(lines, inline)}</p>")
    tag = max(tag, "h2")  # h1 is the headline's
    return Part(
        "heading", _text(lines, " "), f"<{tag}>{' '.join(map(inline, lines))}</{tag}>"
    )


def quote(blocks: list[Block], inline: Inline) -> Part:
    paragraphs = "".join(
        f"<p>{_lines(lines, inline)}</p>" for lines in paragraphs_of(blocks)
    )
    return Part("quote", _text(blocks, "\n"), f"<blockquote>{paragraphs}</blockquote>")


def code(page: Page, blocks: list[Block]) -> Part:
    text = "\n".join(
        clean_code("".join(page.runs[block.start : block.end])) for block in blocks
    )
    return Part("code", text, f"<pre><code>{escape(text, quote=False)}</code></pre>")


def item_list(root: Node, blocks: list[Block], inline: Inline) -> Part:
    pieces: list[str] = []
    opened: list[str] = []
    for item, group in groupby(
        blocks, key=lambda block: _nearest(block, root, ("li",))
    ):
        lists = [node for node in _up_to(item, root) if node.tag in LIST_TAGS]
        # One level opens at a time, so that every nested list is inside an item.
        depth = min(len(lists) + 1, len(opened) + 1, DEEPEST_NESTING)
        while len(opened) > depth:
            pieces.append(f"</li></{opened.pop()}>")
        if len(opened) < depth:
            opened.append(lists[0].tag if lists and opened else root.tag)
            pieces.append(
                f"<{opened[-1]}{_first_number(root) if len(opened) == 1 else ''}>"
            )
        else:
            pieces.append("</li>")
        pieces.append(f"<li>{_lines(group, inline)}")
    pieces += [f"</li></{tag}>" for tag in reversed(opened)]
    return Part("list", _text(blocks, "\n"), "".join(pieces))


def table(page: Page, root: Node, blocks: list[Block], inline: Inline) -> Part:
    """In the text, a row is a line, and tabs part its cells."""
    contents: dict[Node, list[Block]] = {}
    for block in blocks:
        contents.setdefault(_nearest(block, root, CELL_TAGS), []).append(block)
    caption = contents.get(root, [])
    lines = [_text(caption, " ")]
    pieces = [f"<caption>{_lines(caption, inline)}</caption>"] if caption else []

    inner = page.nodes[root.index : root.after]
    rows = groupby(
        (node for node in inner if node.tag in CELL_TAGS), key=lambda cell: cell.parent
    )
    covered_until: dict[int, int] = {}
    for row, (_, group) in enumerate(rows):
        cells = [(cell, contents.get(cell, [])) for cell in group]
        lines.append(_aligned(cells, row, covered_until))
        written = (
            f"<{cell.tag}{_spans(cell)}>{_lines(held, inline)}</{cell.tag}>"
            for cell, held in cells
        )
        pieces.append(f"<tr>{''.join(written)}</tr>")
    return Part(
        "table", "\n".join(filter(None, lines)), f"<table>{''.join(pieces)}</table>"
    )


def figure(found: Figure) -> Part:
    caption = (
        f"<figcaption>{escape(found.caption, quote=False)}</figcaption>"
        if found.caption
        else ""
    )
    if found.is_video:
        return Part(
            "video",
            "",
            f'<figure><iframe src="{escape(found.url)}"></iframe>{caption}</figure>',
        )
    image = f'<img src="{escape(found.url)}" alt="{escape(found.alt or "")}">'
    return Part("figure", "", f"<figure>{image}{caption}</figure>")


def paragraphs_of(blocks: list[Block]) -> list[list[Block]]:
    """Lines that a single <br> parts stay in one paragraph."""
    paragraphs: list[list[Block]] = []
    for block in blocks:
        if (
            paragraphs
            and block.continues
            and paragraphs[-1][-1].index == block.index - 1
        ):
            paragraphs[-1].append(block)
        else:
            paragraphs.append([block])
    return paragraphs


def _text(blocks: Iterable[Block], separator: str) -> str:
    return separator.join(block.text for block in blocks)


def _lines(blocks: Iterable[Block], inline: Inline) -> str:
    return "<br>".join(map(inline, blocks))


def _up_to(node: Node, root: Node) -> Iterable[Node]:
    return takewhile(lambda ancestor: ancestor is not root, node.lineage())


def _nearest(block: Block, root: Node, tags: Iterable[str]) -> Node:
    return next((node for node in _up_to(block.node, root) if node.tag in tags), root)


def _aligned(
    cells: list[tuple[Node, list[Block]]], row: int, covered_until: dict[int, int]
) -> str:
    """`covered_until` has, by column, the first row after a spanning cell."""
    texts: list[str] = []
    for cell, held in cells:
        while covered_until.get(len(texts), 0) > row:
            texts.append("")
        columns = range(
            len(texts), min(len(texts) + _span(cell, "colspan"), MAX_ALIGNED_COLUMNS)
        )
        covered_until.update(dict.fromkeys(columns, row + _span(cell, "rowspan")))
        texts += [_text(held, " "), *[""] * (len(columns) - 1)]
    return "\t".join(texts).rstrip("\t")


def _spans(cell: Node) -> str:
    return "".join(
        f' {name}="{span}"'
        for name in ("colspan", "rowspan")
        if (span := _span(cell, name)) > 1
    )


def _span(cell: Node, name: str) -> int:
    return max(1, min(_number(cell, name), WIDEST_SPAN))


def _first_number(root: Node) -> str:
    number = _number(root, "start")
    return f' start="{number}"' if root.tag == "ol" and number != 1 else ""


def _number(node: Node, name: str) -> int:
    written = node.attributes.get(name, "").strip()[:4]
    return int(written) if written.isdecimal() else 1
