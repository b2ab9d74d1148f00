"""A body that the page carries only in its JSON-LD."""

import re
from dataclasses import replace

from newsclip.extraction.body.body import Body
from newsclip.extraction.dom import LimitExceeded, parse
from newsclip.extraction.render import render
from newsclip.options import Options

# Ours. The declared text has lost its structure, so it serves only when the page shows far less.
MOST_SHOWN_SHARE = 0.3
DECLARED_CONFIDENCE = 0.8

_PARAGRAPH_MARKUP = re.compile(r"</p>|<br\s?/?>", re.IGNORECASE)


def body_in_place_of(
    shown: Body, declared: str | None, url: str | None, options: Options
) -> Body | None:
    """The declared body, if the shown one is a mere fraction of it and no user has asked for just that."""
    if not declared:
        return None
    shown_length = len(shown.text)
    if shown_length > MOST_SHOWN_SHARE * len(declared):
        return None
    if shown_length and options.overrides_for(url).body:
        return None
    if not _PARAGRAPH_MARKUP.search(declared):
        declared = "".join(
            f"<p>{line.replace('<', '&lt;')}</p>" for line in declared.splitlines()
        )
    try:
        page = parse(declared, url, options)
    except LimitExceeded:
        return None
    blocks = [
        block.index for block in page.blocks if block.text and not block.node.hidden
    ]
    figures = (part for part in shown.parts if not part.text)
    body = replace(shown, parts=(*figures, *render(page, blocks, (), options)))
    return body if shown_length < MOST_SHOWN_SHARE * len(body.text) else None
