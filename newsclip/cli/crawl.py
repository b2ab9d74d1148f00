"""`scrapy crawl`, with a mistake told in one line and the exit statuses of `newsclip harvest`.

The checkout's settings take it with `COMMANDS_MODULE = "newsclip.cli.crawl"`.
"""

import asyncio
from argparse import Namespace

from scrapy.commands import crawl

from newsclip.cli.command import FAILURE, complain
from newsclip.cli.harvest import status_after
from newsclip.config import SettingError
from newsclip.discovery.sites import SitesError
from newsclip.spiders.news import NewsSpider
from newsclip.storage import StorageError


class Command(crawl.Command):
    def run(self, args: list[str], opts: Namespace) -> None:
        if args != [NewsSpider.name] or not (process := self.crawler_process):
            super().run(args, opts)
            return
        crawler = process.create_crawler(args[0])
        task = process.crawl(crawler, **opts.spargs)
        process.start()
        try:
            if isinstance(task, asyncio.Task) and task.done() and not task.cancelled():
                task.result()
        except (SitesError, SettingError, StorageError) as error:
            complain(error)
            self.exitcode = status_after(error)
            return
        if process.bootstrap_failed or (
            isinstance(crawler.spider, NewsSpider) and crawler.spider.harvest.failure
        ):
            self.exitcode = FAILURE
