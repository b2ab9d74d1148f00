"""A body that the page carries only in its JSON-LD."""

import re
from dataclasses import replace

from newsclip.extraction.body.body import Body
from newsclip.extraction.dom import LimitExceeded, parse
from newsclip.extraction.render import render
from newsclip.options import Options

# Ours. Declared text has no structure, so it serves only if the page shows far less.
MAX_SHOWN_SHARE = 0.3
DECLARED_CONFIDENCE = 0.8

_PARAGRAPH_MARKUP = re.compile(r"</p>|<br\s?/?>", re.IGNORECASE)


def body_in_place_of(
    shown: Body, declared: str | None, url: str | None, options: Options
) -> Body | None:
    """Return the declared body, if the page shows a mere fraction of it."""
    shown_length = len(shown.text)
    if not declared or shown_length > MAX_SHOWN_SHARE * len(declared):
        return None
    if shown_length and options.overrides_for(url).body:
        return None
    if not _PARAGRAPH_MARKUP.search(declared):
        lines = declared.replace("<", "&lt;").splitlines()
        declared = "".join(f"<p>{line}</p>" for line in lines)
    try:
        page = parse(declared, url, options)
    except LimitExceeded:
        return None
    blocks = [one.index for one in page.blocks if one.text and not one.node.hidden]
    figures = (part for part in shown.parts if not part.text)
    body = replace(shown, parts=(*figures, *render(page, blocks, (), options)))
    return body if shown_length < MAX_SHOWN_SHARE * len(body.text) else None
