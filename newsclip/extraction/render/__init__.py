"""Rewriting (claim 15): the body is written anew, and no markup is copied."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import groupby

from newsclip.extraction.body.body import Part
from newsclip.extraction.body.figures import Figure
from newsclip.extraction.body.structure import Structures
from newsclip.extraction.dom import Page
from newsclip.extraction.render import parts
from newsclip.extraction.render.inline import InlineWriter
from newsclip.options import Options

__all__ = ["render"]


def render(
    page: Page, body: Sequence[int], figures: Sequence[Figure], options: Options
) -> tuple[Part, ...]:
    waiting = deque(figures)
    written = []
    for position, part in _text_parts(page, body, options) if body else ():
        while waiting and waiting[0].position <= position:
            written.append(parts.figure(waiting.popleft()))
        written.append(part)
    return (*written, *map(parts.figure, waiting))


def _text_parts(
    page: Page, body: Sequence[int], options: Options
) -> Iterator[tuple[int, Part]]:
    """Each part, with the index of its first block."""
    inline = InlineWriter(page, options).write
    for structure, group in groupby(
        (page.blocks[index] for index in body), key=Structures(page, body).around
    ):
        blocks = list(group)
        if structure is None:
            for lines in parts.paragraphs_of(blocks):
                yield lines[0].index, parts.paragraph(lines, inline)
        elif structure.tag == "pre":
            yield blocks[0].index, parts.code(page, blocks)
        elif structure.tag == "table":
            yield blocks[0].index, parts.table(page, structure, blocks, inline)
        elif structure.tag == "blockquote":
            yield blocks[0].index, parts.quote(blocks, inline)
        else:
            yield blocks[0].index, parts.item_list(structure, blocks, inline)
