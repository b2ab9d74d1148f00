"""From a crawl's arguments and Scrapy settings to an open harvest."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from scrapy.settings import BaseSettings

from newsclip.config import PREFIX, SETTING_NAMES, SettingError, read_config
from newsclip.discovery.sites import (
    Site,
    SitesError,
    default_name,
    read_sites,
    sites_from_urls,
    split_urls,
)
from newsclip.harvest.run import Harvest

HARVEST_DEFAULTS: dict[str, Any] = {
    "DOWNLOADER_MIDDLEWARES": {"newsclip.harvest.politeness.PolitenessMiddleware": 950},
    "HTTPERROR_ALLOW_ALL": True,
    # The harvest has ordered the requests and shared them among the outlets already.
    "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
    "SCHEDULER_PRIORITY_QUEUE": "scrapy.pqueues.ScrapyPriorityQueue",
}

_UNLIMITED_DEPTH = 10**6
_SETTINGS_OF_FLAGS = {
    "limit": f"{PREFIX}SITE_LIMIT",
    "depth": "DEPTH_LIMIT",
    "redis": f"{PREFIX}REDIS_URL",
}


def refuse_settings_as_arguments(arguments: Mapping[str, Any]) -> None:
    """Scrapy takes any `-a`, so `-a since=2d` would silently fetch a whole archive."""
    for name in arguments:
        setting = _SETTINGS_OF_FLAGS.get(name, PREFIX + name.upper())
        if name in _SETTINGS_OF_FLAGS or setting in SETTING_NAMES:
            raise SettingError(
                f"{name} is not an argument of the spider; use -s {setting}=VALUE"
            )


def gather_sites(urls: str | Sequence[str], path: str | Path | None) -> list[Site]:
    """The outlets of a sites file, and one for each other host among the typed addresses."""
    sites = {site.name: site for site in (read_sites(path) if path else ())}
    typed = [
        url
        for text in ([urls] if isinstance(urls, str) else urls)
        for url in split_urls(text)
    ]
    for site in sites_from_urls(typed):
        known = sites.get(site.name)
        sites[site.name] = (
            replace(
                known, urls=known.urls + site.urls, logins=known.logins + site.logins
            )
            if known
            else site
        )
    if not sites:
        raise SitesError(
            "name at least one URL or a sites file (-a urls=URL, or -a sites=FILE)"
        )
    return list(sites.values())


def open_harvest(sites: Sequence[Site], settings: BaseSettings) -> Harvest:
    """Call it while the settings can still be changed."""
    _give_sites_their_delays(sites, settings)
    config = read_config(settings)
    overwrite = False
    if (
        (config.state or config.redis_url)
        and not config.output
        and (feed := _take_over_feed(settings))
    ):
        config, overwrite = replace(config, output=feed[0]), feed[1]
    return Harvest(
        sites,
        config,
        depth=settings.getint("DEPTH_LIMIT") or _UNLIMITED_DEPTH,
        delay=settings.getfloat("DOWNLOAD_DELAY"),
        # As many again may be with the workers as are downloading.
        width=2 * max(settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"), 1),
        overwrite=overwrite,
    )


def _give_sites_their_delays(sites: Sequence[Site], settings: BaseSettings) -> None:
    own = {
        default_name(url): {"delay": site.delay}
        for site in sites
        if site.delay is not None
        for url in site.urls
    }
    settings.set("DOWNLOAD_SLOTS", own | settings.getdict("DOWNLOAD_SLOTS"), "cmdline")


def _take_over_feed(settings: BaseSettings) -> tuple[str, bool] | None:
    """Write a plain `-o out.jsonl` ourselves, since a feed export cannot promise each story exactly once.

    Gives its path, and whether it is to be overwritten.
    """
    feeds = settings.getdict("FEEDS")
    if (
        len(feeds) != 1
        or settings.getdict("ITEM_PIPELINES")
        or settings["FEED_EXPORT_FIELDS"]
    ):
        return None
    [(uri, options)] = feeds.items()
    is_plain = options.get("format") in ("jsonl", "jsonlines", "jl") and set(
        options
    ) <= {
        "format",
        "overwrite",
    }
    if not is_plain or any(mark in str(uri) for mark in "%:"):
        return None
    settings.set("FEEDS", {}, "cmdline")
    return str(uri), bool(options.get("overwrite"))
