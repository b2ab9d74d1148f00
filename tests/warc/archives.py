"""Archives written byte by byte, so that a test can spoil any part of them."""

from contextlib import closing
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from newsroom import story

from newsclip.records.outlets import Outlets
from newsclip.warc.captures import Capture
from newsclip.warc.checkpoint import Checkpoint
from newsclip.warc.reader import SavedPageReader
from newsclip.warc.responses import read_warc

SITE = "https://tide.example"
HTML = "Content-Type: text/html\r\n"


def http(body, status="200 OK", headers=HTML):
    body = body.encode() if isinstance(body, str) else body
    return f"HTTP/1.1 {status}\r\n{headers}\r\n".encode() + body


def record(path, block, extra="", date="2031-05-01T09:30:00Z"):
    url = path if "://" in path else SITE + path
    head = (
        f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: <{url}>\r\n{extra}"
        f"WARC-Date: {date}\r\nContent-Type: application/http; msgtype=response\r\n"
    )
    return f"{head}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


def response(path, body, status="200 OK", headers=HTML, **warc):
    return record(path, http(body, status, headers), **warc)


def stories(count):
    return [response(f"/news/story-{n}x", story(n)) for n in range(count)]


def read_archives(archives, sites=(), **settings):
    """The articles of archives, given by name, and the lines said about them."""
    said = []
    reader = SavedPageReader(
        {"NEWSCLIP_WORKERS": 0, **settings},
        said.append,
        said.append,
        Outlets(sites),
        checkpoint := Checkpoint(),
    )
    with TemporaryDirectory() as folder, closing(checkpoint), closing(reader):
        for name, records in archives.items():
            Path(folder, name).write_bytes(b"".join(records))
        articles = list(reader.read([f"{folder}/{name}" for name in archives]))
        articles += reader.finish()
    return articles, [line.removeprefix(f"{folder}/") for line in said]


def read(*records, **settings):
    return read_archives({"a.warc": records}, **settings)


def paths_in(*records):
    return [
        entry.url.rpartition("-")[2] if isinstance(entry, Capture) else entry
        for entry in read_warc(BytesIO(b"".join(records)), 10**6)
    ]
