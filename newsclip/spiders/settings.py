"""The components that a harvest adds to those of every newsclip crawl."""

from typing import Any

HARVEST_DEFAULTS: dict[str, Any] = {
    "SCHEDULER": "newsclip.scheduler.FrontierScheduler",
    "DOWNLOADER_MIDDLEWARES": {
        "newsclip.middlewares.feedtext.FeedTextMiddleware": 545,
        "newsclip.middlewares.conditional.ConditionalMiddleware": 940,
        "newsclip.middlewares.warc.WarcMiddleware": 960,
    },
    "ITEM_PIPELINES": {
        "newsclip.pipelines.revisions.RevisionPipeline": 50,
        "newsclip.pipelines.filters.FilterPipeline": 60,
        "newsclip.pipelines.watchlist.WatchlistPipeline": 70,
        "newsclip.pipelines.reprints.ReprintPipeline": 80,
        "newsclip.pipelines.notify.NotifyPipeline": 900,
        "newsclip.pipelines.ledger.LedgerPipeline": 910,
    },
    "EXTENSIONS": {
        "newsclip.extensions.health.HealthCheck": 500,
        "newsclip.extensions.report.Report": 500,
    },
    "FEED_STORAGES": {"": "newsclip.pipelines.ledger.LedgerFeedStorage"},
}
