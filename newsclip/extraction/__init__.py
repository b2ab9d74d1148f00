"""From markup to an article, with no Scrapy and no I/O. Start at `analysis.py`."""
