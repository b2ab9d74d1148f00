"""Pages are decoded in the workers, and in the main process only to be redirected."""

import pytest
from scrapy import Request
from scrapy.http import HtmlResponse
from scrapy.utils.test import get_crawler

from newsclip.middlewares.refresh import RefreshMiddleware

URL = "https://courier.example/old"


def passed_on(html, encoding="utf-8"):
    crawler = get_crawler()
    crawler.spider = crawler._create_spider("any")
    response = HtmlResponse(URL, body=html.encode(encoding))
    return RefreshMiddleware.from_crawler(crawler).process_response(
        Request(URL), response
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_refresh_is_followed(encoding):
    html = '<meta http-equiv="Refresh" content="0; url=/new">'
    assert passed_on(html, encoding).url == "https://courier.example/new"


def test_another_page_is_not_decoded():
    assert passed_on("<p>Text")._cached_ubody is None
