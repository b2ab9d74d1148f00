"""Scrapy settings for `scrapy crawl news` in this checkout.

The spider has polite and safe defaults of its own. What is set here wins over them.
docs/reference/settings.md lists both those and the NEWSCLIP_* settings.
"""

BOT_NAME = "newsclip"
SPIDER_MODULES = ["newsclip.spiders"]
EXTENSIONS = {"newsclip.cli.exit_status.ExitStatus": -1}
LOG_LEVEL = "INFO"

# Tell outlets how to reach you:
# USER_AGENT = "newsclip (+https://example.org/crawler)"

# Harvest only what is new:
# NEWSCLIP_STATE = "news.state.sqlite"
