"""Running one of our spiders from a command, with no Scrapy project around it."""

import asyncio
import gc
import logging
import signal
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, TypeVar, cast

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings
from scrapy.utils.defer import deferred_from_coro

from newsclip.config import SettingError
from newsclip.crawling.settings import require_reactor
from newsclip.records.output import printable
from newsclip.safety.guard import Guard

S = TypeVar("S", bound=Spider)

_GRACE = 5.0  # seconds that downloads in progress get after Ctrl-C
# What these log reaches the user as a counted reason, or as the command's last word.
_RETOLD = (
    "scrapy.downloadermiddlewares",
    "scrapy.core.downloader",
    "newsclip.harvest.run",
)
_COMMAND_DEFAULTS = {
    "LOG_LEVEL": "WARNING",
    "LOG_FORMAT": "%(asctime)s %(levelname)s %(message)s",
    "LOG_VERSIONS": [],
    "LOG_COLOR": False,
}


def run_spider(
    spider: type[S], typed: Mapping[str, Any], /, **arguments: Any
) -> tuple[S | None, bool]:
    """Return the spider, and whether a signal ended its crawl. It works only once."""
    settings = Settings()
    settings.setdict(_COMMAND_DEFAULTS, "command")
    settings.setdict(dict(typed), "cmdline")
    _check_types(settings, typed)
    require_reactor(settings)
    spider.update_settings(settings)
    _raise_file_limit()
    process = AsyncCrawlerProcess(settings)
    crawler = process.create_crawler(spider)
    _tidy_logs(quiet="LOG_LEVEL" not in typed)
    crawl = process.crawl(crawler, **arguments)
    signals: list[int] = []

    def stop(number: int, _: object) -> None:
        signals.append(number)
        grace = 0.1 if len(signals) > 1 else _GRACE
        crawl.get_loop().call_soon_threadsafe(_stop, process, grace)

    previous = {n: signal.signal(n, stop) for n in (signal.SIGINT, signal.SIGTERM)}
    gc.freeze()  # what the imports left need not be scanned again at each collection
    try:
        process.start(install_signal_handlers=False)
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
    if crawl.done() and not crawl.cancelled():
        crawl.result()
    if signals:
        # What was abandoned would be reported piece by piece as Python exits.
        logging.getLogger("asyncio").disabled = True
    return cast("S | None", crawler.spider), bool(signals)


def _stop(process: AsyncCrawlerProcess, grace: float) -> None:
    deferred_from_coro(process.stop())
    asyncio.get_running_loop().call_later(grace, _abandon_downloads)


def _abandon_downloads() -> None:
    reactor: Any = sys.modules["twisted.internet.reactor"]
    if reactor.running:
        reactor.stop()


def _check_types(settings: Settings, typed: Mapping[str, Any]) -> None:
    """Scrapy would meet a bad value midway, and not name the setting."""
    defaults = Settings()
    for name, value in typed.items():
        default = defaults.attributes[name].value if name in defaults else None
        try:
            if isinstance(default, bool):
                settings.getbool(name)
            elif isinstance(default, int | float) and not _is_switch(value):
                settings.getfloat(name)
            elif name == "LOG_LEVEL":
                settings.set(name, str(value).upper(), "cmdline")
                logging.NullHandler(settings[name])
        except ValueError:
            raise SettingError(f"{name} cannot be {value!r}") from None
    try:
        Guard(settings)
    except ValueError as error:
        raise SettingError(str(error)) from None


def _is_switch(value: object) -> bool:
    return str(value).lower() in ("true", "false")


def _raise_file_limit() -> None:
    """Each outlet keeps a few connections open, and the usual limit is 1,024."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        ceiling = 65_536 if hard == resource.RLIM_INFINITY else min(hard, 65_536)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, ceiling), hard))


def _tidy_logs(quiet: bool) -> None:
    make_record = logging.getLogRecordFactory()
    # A filter would not last, since Scrapy replaces its handler as the crawl starts.
    logging.setLogRecordFactory(
        lambda *args, **kwargs: _made_printable(make_record(*args, **kwargs))
    )
    if quiet:
        for name in _RETOLD:
            logging.getLogger(name).setLevel(logging.CRITICAL)


def _made_printable(record: logging.LogRecord) -> logging.LogRecord:
    if record.levelno > logging.DEBUG:
        record.msg, record.args = printable(record.getMessage()), None
    return record
