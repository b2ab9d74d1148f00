"""What Scrapy has cached, or knows of a response, beside its bytes."""

from loopback import read_records, scrapy
from newsroom import paragraphs, rss, stories, story
from scrapy.http import HtmlResponse

import newsclip

URL = "https://tide.example/news/vote"


def test_an_encoding_given_to_a_response_wins_over_the_pages():
    html = story("vote", title="Совет отложил голосование о дамбе")
    response = HtmlResponse(URL, body=html.encode("koi8-r"), encoding="koi8-r")
    assert newsclip.extract(response) == newsclip.extract(html, URL)


def test_a_content_usage_header_is_an_opt_out():
    headers = {"Content-Usage": "train-ai=n"}
    response = HtmlResponse(URL, body=story("vote").encode(), headers=headers)
    assert newsclip.extract(response).opt_outs


def test_the_http_cache_hides_nothing_new_from_a_harvest(serve, tmp_path):
    site = serve(stories("a") | {"/rss": rss(dict.fromkeys(stories("a")))})
    (tmp_path / "papers.py").write_text(
        "import newsclip\n"
        "from newsclip import spiders\n"
        "class Papers(spiders.NewsSpider):\n"
        "    async def parse_story(self, response):\n"
        "        yield {'length': len((await newsclip.stitch(response)).text)}\n"
    )

    def harvest(output):
        site.hits.clear()
        settings = ["HTTPCACHE_ENABLED=1", "HTTPCACHE_DIR=" + str(tmp_path / "cache")]
        settings += ["NEWSCLIP_RECHECK=1", "NEWSCLIP_WORKERS=0", "DOWNLOAD_DELAY=0"]
        options = (f"-s{one}" for one in (*settings, f"NEWSCLIP_OUTPUT={output}"))
        scrapy(
            "runspider",
            "papers.py",
            f"-aurls={site.url('/rss')}",
            *options,
            cwd=tmp_path,
        )
        return read_records(tmp_path / output)

    [first] = harvest("news.jsonl")
    assert first["length"] == len(first["text"])
    [path_a], [path_b] = stories("a"), stories("b")
    site.pages |= stories("b") | {"/rss": rss(dict.fromkeys(stories("ab")))}
    site.pages[path_a] = story("a", text=paragraphs("a", 7))
    written = {(one["url"], one["revision"]) for one in harvest("news.jsonl")[1:]}
    assert written == {(site.url(path_a), 2), (site.url(path_b), 1)}
    assert len(harvest("afresh.jsonl")) == 2
    assert sorted(site.paths) == ["/robots.txt", "/rss"]  # stories come from the cache
