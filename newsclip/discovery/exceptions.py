"""Why a sites file, feed or sitemap cannot be used."""

Mistake = tuple[int, str]  # a line of a sites file, or 0 if unknown, and a message


class SitesError(ValueError):
    """A mistake in a sites file, a start URL or a date."""


class FeedRefused(ValueError):
    """A feed or sitemap is past a limit, or too damaged to read."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason
