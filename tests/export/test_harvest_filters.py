import csv

from loopback import UNTHROTTLED, newsclip, read_records, scrapy
from newsroom import rss, story


def test_a_harvest_counts_what_it_leaves_out_and_a_wider_one_takes_it(serve, tmp_path):
    pages = {
        "/kept": story("ferry 1", published="2025-03-10"),
        "/late": story("ferry 2", published="2025-04-01"),
        "/other": story("3", published="2025-03-10"),
    }
    site = serve(pages)
    site.pages["/feed"] = rss(dict.fromkeys(map(site.url, pages)))
    harvest = ["harvest", site.url("/feed"), "-o", "out.jsonl", *UNTHROTTLED]
    filters = ["--until", "2025-03-31", "--match", '"report ferry"', "--language", "en"]
    run = newsclip(*harvest, *filters, "-s", "NEWSCLIP_OBEY_OPT_OUTS=1", cwd=tmp_path)
    assert [one["url"] for one in read_records(tmp_path / "out.jsonl")] == [
        site.url("/kept")
    ]
    for reason in ("too_new", "no_match"):
        assert reason in run.stdout
    newsclip(*harvest, cwd=tmp_path)
    assert [one["revision"] for one in read_records(tmp_path / "out.jsonl")] == [1] * 3


def test_a_bad_filter_is_refused_before_anything_is_fetched(serve, tmp_path):
    site = serve()
    run = newsclip(
        "harvest", site.url(), "-o", "out.jsonl", "--match", "a OR", cwd=tmp_path
    )
    assert (run.returncode, site.hits, list(tmp_path.iterdir())) == (2, [], [])


def test_a_suffix_that_promises_another_format_is_refused(serve, tmp_path):
    site = serve({"/a": story("a")})
    run = newsclip("harvest", site.url("/a"), "-o", "x.jsonl.gz", cwd=tmp_path)
    assert "newsclip export stories.jsonl -o x.jsonl.gz" in run.stderr
    assert (run.returncode, site.hits, list(tmp_path.iterdir())) == (2, [], [])


def test_scrapys_own_csv_feed_has_the_same_cells(serve, tmp_path):
    url = serve({"/a": story("a", title="=1+1 divides the harbour town")}).url("/a")
    scrapy("crawl", "news", "-a", f"urls={url}", "-O", tmp_path / "a.csv", *UNTHROTTLED)
    [row] = csv.DictReader(
        (tmp_path / "a.csv").read_text("utf-8").splitlines(keepends=True)
    )
    assert (row["title"], row["pages"]) == ("'=1+1 divides the harbour town", url)
