"""A loopback server in Common Crawl's layout, with the faults that a test asks for."""

import gzip
import re
import zlib
from functools import partial

from loopback import Reply

MONTH = "crawl-data/CC-NEWS/2025/03"
LIST = "list"
BUSY = Reply("<Error><Code>SlowDown</Code></Error>", 503)


def cut_at(count, then=None):
    """The fault of sending only so many bytes of a reply, and then calling `then`."""

    def fault(handler, reply):
        handler.send_response(reply.status)
        for pair in (reply.headers | {"Content-Length": len(reply.body)}).items():
            handler.send_header(*pair)
        handler.end_headers()
        handler.wfile.write(reply.body[:count])
        if then:
            then()

    return fault


class CommonCrawl:
    """`faults` maps an archive's number, or `LIST`, to what its next requests meet."""

    def __init__(self, site, archives):
        self.site, self.faults, self.obeys_range = site, {}, True
        self.files = {
            number: b"".join(map(gzip.compress, records))
            for number, records in enumerate(archives)
        }
        lines = "".join(f"{self.path(number)[1:]}\n" for number in self.files)
        self.files[LIST] = gzip.compress(lines.encode())
        site.pages |= {self.path(key): partial(self._reply, key) for key in self.files}
        self.url = site.url(self.path(LIST))

    def path(self, key):
        name = "warc.paths" if key == LIST else f"CC-NEWS-20250301-{key:05}.warc"
        return f"/{MONTH}/{name}.gz"

    def ranges(self, key):
        """The `Range` of each request for a file."""
        hits = (hit for hit in self.site.hits if hit.path == self.path(key))
        return [hit.headers["Range"] for hit in hits]

    def _reply(self, key, handler):
        body = self.files[key]
        reply = Reply(body, 200, {"ETag": f'"{zlib.crc32(body)}"'})
        asked = re.fullmatch(r"bytes=(\d+)-", handler.headers.get("Range", ""))
        if asked and self.obeys_range:
            part = f"bytes {asked[1]}-{len(body) - 1}/{len(body)}"
            reply = Reply(
                body[int(asked[1]) :], 206, reply.headers | {"Content-Range": part}
            )
        fault = self.faults[key].pop(0) if self.faults.get(key) else reply
        return fault(handler, reply) if callable(fault) else fault
