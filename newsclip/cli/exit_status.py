"""The extension that gives `scrapy crawl` the exit statuses of `newsclip harvest`."""

import atexit
import logging
import os
import sys

from scrapy.crawler import Crawler

from newsclip.cli.command import FAILURE, complain
from newsclip.cli.harvest import status_after
from newsclip.config import SettingError
from newsclip.discovery.sites import SitesError
from newsclip.harvest.run import Harvest
from newsclip.storage import StorageError


class ExitStatus:
    """Scrapy has no hook for the status, so it ends the process. List it first."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "ExitStatus":
        try:
            harvest = Harvest.of(crawler)
        except (SitesError, SettingError, StorageError) as error:
            complain(error)
            _exit(status_after(error))
        atexit.register(lambda: _exit(FAILURE) if harvest.problem else None)
        return cls()


def _exit(status: int) -> None:
    logging.shutdown()
    sys.stdout.flush()
    os._exit(status)
