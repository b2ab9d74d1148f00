"""Scrapy's HTTP cache, when a user turns it on for a harvest."""

from forking import run_forked
from loopback import UNTHROTTLED, Reply, read_records
from newsroom import rss, stories


def test_an_error_is_not_replayed(serve, tmp_path):
    pages = stories("ab")
    site = serve(pages | {"/rss": rss(dict.fromkeys(pages))})
    settings = "HTTPCACHE_ENABLED=1", f"HTTPCACHE_DIR={tmp_path}", "NEWSCLIP_WORKERS=0"

    def harvest(output):
        options = *UNTHROTTLED, *(f"-s{one}" for one in settings)
        run_forked(["harvest", site.url("/rss"), "-o", tmp_path / output, *options])
        return read_records(tmp_path / output)

    site.pages[next(iter(pages))] = Reply(status=503)
    assert len(harvest("first.jsonl")) == 1
    site.pages |= pages
    assert len(harvest("second.jsonl")) == 2
