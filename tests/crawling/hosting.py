"""Running someone else's spider, with the add-on or without."""

from pathlib import Path

from loopback import read_records, scrapy

ADDON = {"ADDONS": '{"newsclip.addon.Addon": 500}'}
QUIET = {
    "TELNETCONSOLE_ENABLED": 0,
    "REMOTE_CONTROL_ENABLED": 0,
    "LOG_LEVEL": "WARNING",
}


def host_crawl(spider, site, paths, settings, folder, **arguments):
    """The items by their path, and the log."""
    arguments["urls"] = ",".join(map(site.url, paths))
    result = scrapy(
        *("runspider", Path(__file__).with_name(spider), "-O", "items.jsonl"),
        *(f"-a{name}={value}" for name, value in arguments.items()),
        *(f"-s{name}={value}" for name, value in (QUIET | settings).items()),
        cwd=folder,
    )
    assert result.returncode == 0 and "Traceback" not in result.stderr, result.stderr
    items = read_records(folder / "items.jsonl")
    return {
        item["url"].removeprefix(site.url("")): item for item in items
    }, result.stderr
