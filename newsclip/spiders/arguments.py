"""From the spider's arguments to its outlets."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from newsclip.config import PREFIX, SETTING_NAMES, SettingError
from newsclip.discovery.sites import (
    Site,
    SitesError,
    read_sites,
    sites_from_urls,
    split_urls,
)

_SETTINGS_OF_FLAGS = {
    "limit": f"{PREFIX}SITE_LIMIT",
    "depth": "DEPTH_LIMIT",
    "redis": f"{PREFIX}REDIS_URL",
}


def refuse_settings(arguments: Iterable[str]) -> None:
    """Scrapy takes any `-a`, so `-a since=2d` would silently fetch a whole archive."""
    for name in arguments:
        setting = _SETTINGS_OF_FLAGS.get(name, PREFIX + name.upper())
        if name in _SETTINGS_OF_FLAGS or setting in SETTING_NAMES:
            raise SettingError(
                f"{name} is not an argument of the spider; use -s {setting}=VALUE"
            )


def gather_sites(
    typed: Iterable[str | Sequence[str]], path: str | Path | None
) -> list[Site]:
    """Return the outlets of a sites file, and one for each other typed host."""
    sites = {site.name: site for site in (read_sites(path) if path else ())}
    texts = [text for one in typed for text in ([one] if isinstance(one, str) else one)]
    for site in sites_from_urls(url for text in texts for url in split_urls(text)):
        on_host = [one for one in sites.values() if one.is_host_of(site.urls[0])]
        if known := on_host[0] if len(on_host) == 1 else sites.get(site.name):
            urls, logins = known.urls + site.urls, known.logins + site.logins
            site = replace(known, urls=urls, logins=logins)
        sites[site.name] = site
    if not sites:
        raise SitesError(
            "name at least one URL or a sites file (-a urls=URL, or -a sites=FILE)"
        )
    return list(sites.values())
