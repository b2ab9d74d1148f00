"""Where a crawl may connect, and how much it may download.

A spider merges `SAFE_SETTINGS` into its own, and calls `declare_start_urls` before
its first request. A request that breaks a rule fails with `Refused`.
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
    "DOWNLOAD_TIMEOUT": 60,  # of the whole download, so it ends a dripping one too
    "DOWNLOAD_WARNSIZE": 0,
    "DOWNLOAD_VERIFY_CERTIFICATES": True,
    "REMOTE_CONTROL_ENABLED": False,
    "TELNETCONSOLE_ENABLED": False,
}
