"""Someone else's spider, which yields its item from the author's page."""

import scrapy


class AuthorSpider(scrapy.Spider):
    name = "authors"

    async def start(self):
        for url in self.urls.split(","):
            yield scrapy.Request(url, meta={"newsclip_story": True})

    def parse(self, response):
        yield response.follow(
            "/author",
            self.parse_author,
            meta={"newsclip_story": response.url},
            dont_filter=True,
        )

    def parse_author(self, response):
        yield {"url": response.meta["newsclip_story"], "author_page": response.url}
