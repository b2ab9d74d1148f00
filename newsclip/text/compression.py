"""The content codings of HTTP: gzip, deflate, Brotli and Zstandard."""

from io import BytesIO


def decompress(packed: bytes, coding: str, limit: int | None) -> bytes | None:
    """Return the first `limit` bytes of a body, or None if it is damaged."""
    import urllib3  # slow to import, and saved files seldom need it

    headers = {"content-encoding": coding}
    response = urllib3.HTTPResponse(BytesIO(packed), headers, preload_content=False)
    try:
        return response.read(limit)
    except urllib3.exceptions.DecodeError:
        return None
