"""What the server of `forking` does once: it gets a clock, and makes the imports."""

import time
from importlib import import_module


class Clock:
    ahead, real = 0, time.time

    def __call__(self):
        return self.real() + self.ahead


time.time = Clock()
MODULES = """newsclip.cli.harvest newsclip.crawling.process newsclip.spiders
    newsclip.safety.handler newsclip.scheduler newsclip.pipelines.notify
    newsclip.pipelines.reprints newsclip.pipelines.revisions scrapy.core.engine
    scrapy.downloadermiddlewares.cookies scrapy.extensions.feedexport
    scrapy.extensions.telnet"""
for name in MODULES.split():
    import_module(name)
import_module("newsclip").extract("<h1>Sea wall</h1><p>This loads the model.</p>")
