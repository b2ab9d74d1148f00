"""A bare crawl under the safe settings. It reads a job as JSON, and prints what became of each URL.

Names are looked up in the job alone, so that nothing leaves the loopback interface.
"""

import json
import socket
import sys

import scrapy
from scrapy.crawler import CrawlerProcess

from newsclip.safety import SAFE_SETTINGS, declare_start_urls

job = json.load(sys.stdin)
names = {"localhost": ["127.0.0.1"], "127.0.0.1": ["127.0.0.1"], **job["names"]}
outcomes = {}


def gethostbyname(name):
    """Gives a name's answers in turn, and then repeats the last."""
    if not (answers := names.get(name)):
        raise socket.gaierror(socket.EAI_NONAME, "unknown name")
    return answers.pop(0) if len(answers) > 1 else answers[0]


def getaddrinfo(name, port, *args, **kwargs):
    return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", (gethostbyname(name), port))]


socket.gethostbyname, socket.getaddrinfo = gethostbyname, getaddrinfo


class Probe(scrapy.Spider):
    name = "probe"

    async def start(self):
        declare_start_urls(self.crawler, job["typed"])
        for url in job["urls"]:
            yield scrapy.Request(
                url, errback=self.failed, cb_kwargs={"url": url}, dont_filter=True
            )

    def parse(self, response, url):
        outcomes[url] = {"outcome": "ok", "bytes": len(response.body)}

    def failed(self, failure):
        outcome = getattr(failure.value, "reason", failure.type.__name__)
        outcomes[failure.request.cb_kwargs["url"]] = {
            "outcome": outcome,
            "message": str(failure.value),
        }


process = CrawlerProcess({**SAFE_SETTINGS, **job["settings"]})
crawler = process.create_crawler(Probe)
process.crawl(crawler)
process.start()
json.dump(
    {"outcomes": outcomes, "stats": crawler.stats.get_stats()}, sys.stdout, default=str
)
