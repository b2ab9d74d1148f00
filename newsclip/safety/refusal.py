"""The one exception by which a request is refused."""

from scrapy.exceptions import IgnoreRequest

# These may pass, so a later run tries again.
_TEMPORARY_REASONS = frozenset({"timeout", "bad_certificate", "truncated"})


class Refused(IgnoreRequest):
    """Counted under `newsclip/refused/<reason>`, and not retried in the same run."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason
        self.temporary = reason in _TEMPORARY_REASONS
