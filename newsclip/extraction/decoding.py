"""From a page's bytes to its text."""

from w3lib.encoding import html_to_unicode


def decode(body: bytes, content_type: str | None = None) -> str:
    """Decode as a browser does: by BOM, header, meta tag, or else a guess."""
    return html_to_unicode(content_type, body)[1]
