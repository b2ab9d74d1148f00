"""Scrapy's redirects by `meta` tag, without decoding every page to look for one."""

from scrapy import Request
from scrapy.downloadermiddlewares.redirect import MetaRefreshMiddleware
from scrapy.http import Response

_OPENING_BYTES = 4 * 4096  # Scrapy reads 4,096 characters


class RefreshMiddleware(MetaRefreshMiddleware):
    """A response keeps its decoded text, which triples its size while it waits."""

    def process_response(  # type: ignore[override]
        self, request: Request, response: Response
    ) -> Request | Response:
        opening = response.body[:_OPENING_BYTES].replace(b"\0", b"")  # as in UTF-16
        if b"refresh" not in opening.lower():
            return response
        return super().process_response(request, response)
