"""Why a download or a reading gave nothing, as a reason fit for a stat's name."""

from typing import NamedTuple

from scrapy.exceptions import IgnoreRequest

from newsclip.safety import Refused
from newsclip.workers import WorkerError

# By class name, because Scrapy has renamed these errors between the releases that we support.
_NETWORK_REASONS = (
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


class Postponed(IgnoreRequest):
    """The request was not sent: the crawl is stopping, or the site has asked for a long pause."""


class Withheld(IgnoreRequest):
    """The request was not sent, because of a fault that its site has shown already."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault.message)
        self.fault = fault


def describe_failure(error: BaseException) -> Fault:
    if isinstance(error, Withheld):
        return error.fault
    message = str(error).strip() or type(error).__name__
    if isinstance(error, Refused):
        return Fault(error.reason, message, error.temporary)
    if isinstance(error, WorkerError):
        return Fault(error.reason, message.splitlines()[-1], True)
    if isinstance(error, Postponed):
        return Fault("postponed", message, True)
    if isinstance(error, IgnoreRequest):
        if "robots.txt" in message:
            return Fault("robots_txt", "robots.txt forbids it (ROBOTSTXT_OBEY)", False)
        return Fault(
            "too_many_redirects" if "redirections" in message else "ignored",
            message,
            False,
        )
    name = type(error).__name__
    reason = next(
        (reason for part, reason in _NETWORK_REASONS if part in name), "download_failed"
    )
    return Fault(reason, message, reason != "too_large")


def describe_status(status: int) -> Fault:
    return Fault(f"http_{status}", f"the server answered {status}", True)
