"""Someone else's spider, which knows nothing of newsclip."""

from dataclasses import dataclass

import attrs
import scrapy


class Roomy(scrapy.Item):
    url = scrapy.Field()
    article = scrapy.Field()


class Cramped(scrapy.Item):
    url = scrapy.Field()


@dataclass
class Data:
    url: str
    article: dict | None = None


@dataclass(frozen=True)
class Frozen:
    url: str
    article: dict | None = None


@attrs.define
class Attrs:
    url: str
    article: dict | None = None


KINDS = {
    "roomy": Roomy,
    "cramped": Cramped,
    "data": Data,
    "frozen": Frozen,
    "attrs": Attrs,
}


class HostSpider(scrapy.Spider):
    name = "host"
    proxy = None

    async def start(self):
        meta = {"cookiejar": "reader", "proxy": self.proxy}
        for url in self.urls.split(","):
            yield scrapy.Request(url, headers={"X-Token": "secret"}, meta=meta)

    def parse(self, response):
        kind = KINDS.get(response.url.split("/")[3], dict)
        yield kind(url=response.url)
        if "twice" in response.url:
            yield {"url": f"{response.url}#comment"}
