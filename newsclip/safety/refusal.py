"""The one exception by which a request is refused."""

from scrapy.exceptions import IgnoreRequest

# The fault may be the server's of this hour, not the address's for good.
_TEMPORARY_REASONS = frozenset({"timeout", "bad_certificate", "truncated"})


class Refused(IgnoreRequest):
    """`reason` is short and fit for a stat's name. The message names the setting that would allow it."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason
        self.temporary = reason in _TEMPORARY_REASONS
