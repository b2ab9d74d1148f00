"""Detect a compressed body that breaks off, which Scrapy hands on as if whole."""

import sys
import zlib

import brotli

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_CLOSING_TAGS = (b"</html>", b"</rss>", b"</feed>", b"</urlset>", b"</sitemapindex>")
_SLACK = 65_536  # bytes; room for a stream to reach its end


def is_cut_short(coding: bytes, packed: bytes, unpacked: bytes) -> bool:
    # Some servers omit only the closing checksum.
    if not packed or unpacked[-100:].rstrip().lower().endswith(_CLOSING_TAGS):
        return False
    room = len(unpacked) + _SLACK
    if coding in (b"gzip", b"x-gzip"):
        has_length = int.from_bytes(packed[-4:], "little") == len(unpacked)
        return not (has_length or _inflates(packed, 31, room))
    if coding == b"deflate":  # with its zlib header, or without
        return not (_inflates(packed, 15, room) or _inflates(packed, -15, room))
    if coding == b"br":
        (stream := brotli.Decompressor()).process(packed, output_buffer_limit=room)
        return not stream.is_finished()
    if coding == b"zstd":
        (frame := zstd.ZstdDecompressor()).decompress(packed, room)
        return not frame.eof
    return False


def _inflates(packed: bytes, wbits: int, room: int) -> bool:
    stream = zlib.decompressobj(wbits)
    try:
        stream.decompress(packed, room)
    except zlib.error:
        return False
    return stream.eof
