"""Someone else's spider, set up for a browser as docs/guides/scrapy.md says."""

import shutil
from typing import ClassVar

import scrapy
from scrapy_playwright.page import PageMethod

HANDLER = "scrapy_playwright.handler.ScrapyPlaywrightDownloadHandler"


class BrowserSpider(scrapy.Spider):
    name = "browser"
    custom_settings: ClassVar = {
        "DOWNLOAD_HANDLERS": {"http": HANDLER, "https": HANDLER},
        "PLAYWRIGHT_LAUNCH_OPTIONS": {"executable_path": shutil.which("chromium")},
    }

    async def start(self):
        for url in self.urls.split(","):
            meta = {
                "playwright": "without-browser" not in url,
                "playwright_page_methods": [PageMethod("wait_for_selector", "article")],
                "playwright_include_page": "own-tab" in url,
            }
            yield scrapy.Request(url, meta=meta)

    async def parse(self, response):
        if tab := response.meta.get("playwright_page"):
            await tab.close()
        yield {"url": response.url}
