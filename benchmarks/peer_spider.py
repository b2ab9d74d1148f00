"""The spider that one would write without newsclip. `-a extract=` only downloads."""

from scrapy.spiders import SitemapSpider


class PeerSpider(SitemapSpider):
    name = "peer"

    def __init__(self, urls, extract, **arguments):
        super().__init__(**arguments)
        self.sitemap_urls = [f"{url}/robots.txt" for url in urls.split(",")]
        self.extract = extract

    def parse(self, response):
        if not self.extract:
            yield {"url": response.url}
            return
        from trafilatura import bare_extraction

        if found := bare_extraction(
            response.text, url=response.url, with_metadata=True, include_comments=False
        ):
            yield {
                name: getattr(found, name)
                for name in ("url", "title", "author", "date", "text")
            }
