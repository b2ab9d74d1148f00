"""Why a download or a reading gave nothing, as a reason fit for a stat's name."""

from typing import NamedTuple

from scrapy.exceptions import IgnoreRequest
from scrapy.spidermiddlewares.httperror import HttpError

from newsclip.safety import Refused
from newsclip.workers import WorkerError

POSTPONED = "postponed"  # the crawl is stopping, or the site asks for a long pause
CRAWL_DELAY = "crawl_delay"  # the site's next turn is too far off for this poll

# By message, because Scrapy's middlewares all raise one class.
_IGNORED = (("robots.txt", "robots_txt"), ("redirections", "too_many_redirects"))
# By class name, because Scrapy has renamed these errors between releases.
_NETWORK = (
    ("Timeout", "timeout"),
    ("TimedOut", "timeout"),
    ("DNSLookup", "unknown_host"),
    ("CannotResolve", "unknown_host"),
    ("ConnectionRefused", "connection_refused"),
    ("Cancelled", "too_large"),  # how Scrapy ends a download past DOWNLOAD_MAXSIZE
)


class Fault(NamedTuple):
    reason: str
    message: str
    temporary: bool  # a later run may fare better


class Failed(IgnoreRequest):
    """A request has ended for a reason that is known already."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault.message)
        self.fault = fault


def describe_failure(error: BaseException) -> Fault:
    if isinstance(error, Failed):
        return error.fault
    if isinstance(error, HttpError):
        return describe_status(error.response.status)
    message = str(error).strip() or type(error).__name__
    if isinstance(error, Refused):
        return Fault(error.reason, message, error.temporary)
    if isinstance(error, WorkerError):
        return Fault(error.reason, message.splitlines()[-1], True)
    if isinstance(error, IgnoreRequest):
        reason = next((r for part, r in _IGNORED if part in message), "ignored")
        return Fault(reason, message, False)
    name = type(error).__name__
    reason = next((r for part, r in _NETWORK if part in name), "download_failed")
    return Fault(reason, message, reason != "too_large")


def describe_status(status: int) -> Fault:
    return Fault(f"http_{status}", f"the server answered {status}", True)
