"""The spider that `scrapy crawl news` and `newsclip harvest` run."""
