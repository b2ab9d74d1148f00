"""The Scrapy settings of our own spiders. The add-on applies none of them."""

import os
from collections.abc import Mapping
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from newsclip.config import SettingError
from newsclip.safety import SAFE_SETTINGS


def _user_agent() -> str:
    try:
        return f"newsclip/{version('newsclip')} (news crawler; built on Scrapy)"
    except PackageNotFoundError:  # run from a checkout or an egg
        return "newsclip (news crawler; built on Scrapy)"


_EXPORTER = "newsclip.crawling.exporters.SafeJsonLinesExporter"

DEFAULTS: dict[str, Any] = {
    "USER_AGENT": _user_agent(),
    "ROBOTSTXT_OBEY": True,
    # Scrapy's own asks for English, which a multilingual outlet would obey.
    "DEFAULT_REQUEST_HEADERS": {"Accept-Language": "*"},
    "AUTOTHROTTLE_ENABLED": True,
    "AUTOTHROTTLE_START_DELAY": 0,
    "AUTOTHROTTLE_MAX_DELAY": 20,
    "DOWNLOAD_DELAY": 0.25,
    "DOWNLOAD_DELAY_JITTER": 0,  # a stated delay is a floor
    "CONCURRENT_REQUESTS": 256,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 4,
    "CONCURRENT_ITEMS": 1,  # Scrapy starts this many tasks for each response
    "SCRAPER_SLOT_MAX_ACTIVE_SIZE": 20_000_000,
    "REACTOR_THREADPOOL_MAXSIZE": 32,  # so that dead name servers hold up no others
    "RETRY_TIMES": 1,  # later runs try again
    "RETRY_GIVE_UP_LOG_LEVEL": "DEBUG",
    # News pages reload themselves every 30 or 60 seconds, and that is no redirect.
    "METAREFRESH_MAXDELAY": 10,
    "DEPTH_LIMIT": 3,
    "HTTPCACHE_IGNORE_HTTP_CODES": list(range(400, 600)),  # or a retry gets it again
    "FEED_EXPORT_ENCODING": "utf-8",
    "FEED_EXPORTERS": dict.fromkeys(("jsonlines", "jsonl", "jl"), _EXPORTER)
    | {"csv": "newsclip.records.export.feeds.SpreadsheetExporter"}
    | {"xml": "newsclip.crawling.exporters.SafeXmlExporter"},
    "LOG_FORMATTER": "newsclip.crawling.exporters.BriefLogFormatter",
    "WARN_ON_GENERATOR_RETURN_VALUE": False,
    "DOWNLOADER_MIDDLEWARES": {
        "newsclip.middlewares.access.AccessMiddleware": 20,
        "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
        "newsclip.middlewares.robots.RobotsMiddleware": 100,
        "newsclip.middlewares.ContinuationMiddleware": 540,
        "scrapy.downloadermiddlewares.redirect.MetaRefreshMiddleware": None,
        "newsclip.middlewares.forwarding.ForwardingMiddleware": 580,
        "scrapy.downloadermiddlewares.cookies.CookiesMiddleware": None,
        "newsclip.middlewares.access.OutletCookiesMiddleware": 700,
        "newsclip.middlewares.browser.PagePartMiddleware": 945,
        "newsclip.middlewares.politeness.PolitenessMiddleware": 950,
        "newsclip.middlewares.browser.BrowserMiddleware": 970,
    },
    "SPIDER_MIDDLEWARES": {"newsclip.middlewares.ItemSourceMiddleware": 0},
    "ITEM_PIPELINES": {"newsclip.pipelines.ArticlePipeline": 0},
}
_COMPONENT_LISTS = ("_MIDDLEWARES", "_PIPELINES", "EXTENSIONS")


def apply_defaults(settings: BaseSettings, more: Mapping[str, Any]) -> None:
    """What the user sets wins. Dictionaries are merged, so that no guard is lost."""
    # Or the first cookie has Scrapy download the list of public suffixes, unguarded.
    # It is read when the cookie middleware is imported, so this comes first.
    os.environ.setdefault("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS", "")
    for defaults in (more, SAFE_SETTINGS, DEFAULTS):
        for name, value in defaults.items():
            priority = settings.getpriority(name) or 0
            if not isinstance(value, dict):
                settings.set(name, value, "addon")
            elif name.endswith(_COMPONENT_LISTS):
                # By class, since the user may name a component by another path.
                own = settings.getdict(name)
                named = {load_object(k) for k in own if "newsclip" in str(k)}
                ours = {k: v for k, v in value.items() if load_object(k) not in named}
                settings.set(name, ours | own, priority or "addon")
            elif priority:
                settings.set(name, {**value, **settings.getdict(name)}, priority)
            else:
                settings.set(name, {**settings.getdict(name), **value}, "addon")
    if not settings.getbool("REMOTE_CONTROL_ENABLED"):
        # Even switched off, it imports a web framework, which is a fifth of start-up.
        remote_control = "scrapy.extensions.remote_control.RemoteControl"
        settings["EXTENSIONS_BASE"].pop(remote_control, None)


def require_reactor(settings: BaseSettings) -> None:
    if not settings.getbool("TWISTED_REACTOR_ENABLED", True):
        raise SettingError(
            "TWISTED_REACTOR_ENABLED must be True, since the guards need Twisted"
        )
