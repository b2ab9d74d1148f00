"""The Scrapy plumbing that the add-on and our own spiders share."""
