"""Where a crawl may connect, and how much it may download.

A spider takes two steps:

1. Merge `SAFE_SETTINGS` into its defaults. `DOWNLOADER_MIDDLEWARES` and `DOWNLOAD_HANDLERS` are
   dictionaries, to be merged with the spider's own and not replaced by them.
2. Call `declare_start_urls(crawler, [*site.urls, *site.logins])` before its first request. Only
   addresses that the user typed belong there: they open a literal private address and port, and their
   `user:password@` is sent to that site alone.

A request that is refused fails with `Refused`, is counted under `newsclip/refused/<reason>`, and is not
retried in this run. If `Refused.temporary` is set, it is a failure to try again in a later run.
`Limits.from_settings(settings)` has the limits to pass to `read_listing`.
"""

from typing import Any

from scrapy.settings import default_settings

from newsclip.safety.guard import declare_start_urls
from newsclip.safety.limits import Limits
from newsclip.safety.refusal import Refused

__all__ = ["SAFE_SETTINGS", "Limits", "Refused", "declare_start_urls"]

_HANDLER = "newsclip.safety.handler.GuardedDownloadHandler"

SAFE_SETTINGS: dict[str, Any] = {
    "DOWNLOAD_HANDLERS": {
        **dict.fromkeys(default_settings.DOWNLOAD_HANDLERS_BASE),
        "http": _HANDLER,
        "https": _HANDLER,
    },
    "DOWNLOADER_MIDDLEWARES": {
        "newsclip.safety.middlewares.RequestGuardMiddleware": 10,
        "scrapy.downloadermiddlewares.httpcompression.HttpCompressionMiddleware": None,
        "newsclip.safety.middlewares.BoundedCompressionMiddleware": 590,
    },
    "DOWNLOAD_TIMEOUT": 60,  # Scrapy times the whole download, so a dripping server ends here too
    "DOWNLOAD_WARNSIZE": 0,
    "DOWNLOAD_VERIFY_CERTIFICATES": True,
    "REMOTE_CONTROL_ENABLED": False,
    "TELNETCONSOLE_ENABLED": False,
}
if not hasattr(default_settings, "DOWNLOAD_VERIFY_CERTIFICATES"):  # Scrapy 2.14
    SAFE_SETTINGS["DOWNLOADER_CLIENTCONTEXTFACTORY"] = (
        "scrapy.core.downloader.contextfactory.BrowserLikeContextFactory"
    )
