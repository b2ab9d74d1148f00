"""A user's own pipelines and extension."""

import os
from datetime import date

from itemadapter import ItemAdapter
from scrapy.exceptions import DropItem

from newsclip import signals


class Editor:
    def process_item(self, item):
        story = ItemAdapter(item)
        print("saw", story["url"][-1], story["revision"])
        if story["url"].endswith("b"):
            raise DropItem("not for us")
        if story["url"].endswith("c"):
            return {"headline": story["title"], "seen": date(2026, 1, 31)}
        story["title"], story["desk"] = story["title"].upper(), "harbour"
        return item


class Database:
    def process_item(self, item):
        if os.environ.get("DATABASE") == "down":
            raise ConnectionError("the database is down")
        return item


class Listener:
    @classmethod
    def from_crawler(cls, crawler):
        listener = cls()
        listener.stats = crawler.stats
        for name in (
            "story_written",
            "story_revised",
            "story_failed",
            "outlet_flagged",
        ):
            crawler.signals.connect(getattr(listener, name), getattr(signals, name))
        return listener

    def story_written(self, item):
        print("written", item["url"][-1], self.stats.get_value("newsclip/stories/new"))

    def story_revised(self, item):
        print("revised", item["url"][-1], item["revision"])

    def story_failed(self, url, reason):
        print("failed", url[-1], reason)

    def outlet_flagged(self, flags):
        print("flagged", *flags)


class Forgetful:
    def process_item(self, item):
        pass
