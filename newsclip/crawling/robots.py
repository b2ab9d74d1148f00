"""What Scrapy leaves out of RFC 9309: a site whose robots.txt cannot be had may not be crawled for now."""

from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, NotConfigured
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from newsclip.crawling.failures import Fault, Withheld, describe_failure

ROBOTS_UNAVAILABLE = "robots_unavailable"


def robots_url_of(request: Request) -> str | None:
    """The robots.txt that a request asks for, through any redirects; None for any other request."""
    url: str = request.meta.get("redirect_urls", [request.url])[0]
    return (
        url
        if request.meta.get("dont_obey_robotstxt")
        and urlsplit(url).path == "/robots.txt"
        else None
    )


class UnreachableRobotsMiddleware:
    """It stands just after Scrapy's own, which holds each request until robots.txt has had its retries."""

    def __init__(self) -> None:
        self._faults: dict[str, Fault] = {}  # by host and port

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "UnreachableRobotsMiddleware":
        if not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        return cls()

    def process_request(self, request: Request) -> None:
        fault = self._faults.get(urlparse_cached(request).netloc)
        if fault and not request.meta.get("dont_obey_robotstxt"):
            raise Withheld(fault)

    def process_response(self, request: Request, response: Response) -> Response:
        if response.status >= 500 and (url := robots_url_of(request)):
            message = f"robots.txt answered {response.status}, so nothing may be fetched (ROBOTSTXT_OBEY)"
            self._faults[urlsplit(url).netloc] = Fault(
                ROBOTS_UNAVAILABLE, message, True
            )
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        """Where no answer came, the site's pages fail for the same reason, which tells the user more."""
        if isinstance(exception, IgnoreRequest) or not (url := robots_url_of(request)):
            return
        if (fault := describe_failure(exception)).temporary:
            self._faults[urlsplit(url).netloc] = fault._replace(
                message=f"robots.txt: {fault.message}"
            )
