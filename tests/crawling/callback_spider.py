"""A spider that uses the story in its callback, and counts how often pages are parsed."""

import asyncio
from dataclasses import dataclass, field

import scrapy

import newsclip
from newsclip.workers import scanning

PARSED = []


def counted(html, url, *arguments, analyse=scanning.analyse):
    PARSED.append(url)
    return analyse(html, url, *arguments)


scanning.analyse = counted


@dataclass
class Own:
    url: str
    headline: str = ""
    body: str | None = None
    notes: list = field(default_factory=list)


class CallbackSpider(scrapy.Spider):
    name = "callback"

    async def start(self):
        for url in self.urls.split(","):
            yield scrapy.Request(url)

    async def parse(self, response):
        if "/own/" in response.url:
            yield Own(response.url, headline="Mine" * ("kept" in response.url))
            return
        page = newsclip.extract(response)
        whole, again = await asyncio.gather(*map(newsclip.stitch, [response] * 2))
        assert whole == again
        yield {"url": response.url, "page": page.to_dict(), "whole": whole.to_dict()}

    def closed(self, reason):
        self.logger.warning("Parsed %d times", len(PARSED))
