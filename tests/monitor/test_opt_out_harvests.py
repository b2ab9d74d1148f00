import json

from forking import run_forked
from loopback import TDMREP, UNTHROTTLED, Reply
from newsroom import rss, story

RESERVED = '[{"location": "/news/", "tdm-reservation": 1}]'
NO_TRAINING = (
    "User-agent: *\nContent-Signal: search=yes, ai-train=no\n\n"
    "User-agent: other\nDisallow: /\n"
)


def test_a_reservation_reaches_a_story_that_answers_304(monitor, serve):
    site = serve({TDMREP: Reply(status=404)})
    for name in "ab":
        site.pages[f"/news/{name}"] = Reply(story(name), headers={"ETag": '"1"'})
    feed = rss(dict.fromkeys([site.url("/news/a"), site.url("/news/b")]))
    site.pages["/rss"] = Reply(feed, headers={"ETag": '"1"'})

    def harvest(hours):
        site.hits.clear()
        records = monitor.harvest(site.url("/rss"), hours_ahead=hours)
        return [(one["revision_reason"], one["opt_outs"]) for one in records]

    assert harvest(0) == [(None, [])] * 2
    assert site.paths.count(TDMREP) == 1
    site.pages |= {TDMREP: RESERVED, "/robots.txt": NO_TRAINING}
    assert harvest(0) == [] and site.paths == ["/robots.txt", "/rss"]
    assert harvest(24) == [("minor", ["noai", "tdm-reservation"])] * 2
    assert site.paths.count(TDMREP) == 1
    assert harvest(96) == []
    assert [hit.status for hit in site.hits if "/news/" in hit.path] == [304, 304]


def test_the_file_is_asked_for_with_the_outlets_access(monitor, serve, tmp_path):
    def for_members(request):
        return RESERVED if request.headers["X-Member"] else Reply(status=403)

    site = serve({TDMREP: for_members, "/news/a": story("a"), "/free/b": story("b")})
    site.pages["/rss"] = rss(dict.fromkeys([site.url("/news/a"), site.url("/free/b")]))
    (sites := tmp_path / "sites.toml").write_text(
        f'[[site]]\nurl = "{site.url("/rss")}"\nheaders = {{ X-Member = "7" }}\n'
    )
    [record] = monitor.harvest("--sites", sites, "-sNEWSCLIP_OBEY_OPT_OUTS=True")
    assert record["url"] == site.url("/free/b")


def test_extract_reads_it_too_and_a_page_may_waive_it(serve):
    waiver = '<meta name="TDM-Reservation" content="0"><title>'
    pages = {
        "/news/a": story("a"),
        "/news/b": story("b").replace("<title>", waiver),
        "/news/c": Reply(story("c"), headers={"TDM-Reservation": "0"}),
        "/free/d": Reply(story("d"), headers={"Content-Usage": "train-ai=n"}),
    }
    site = serve(pages | {TDMREP: RESERVED})
    broken = serve({TDMREP: Reply(status=500), "/news/e": story("e")})
    urls = [*map(site.url, pages), broken.url("/news/e")]
    lines = run_forked(["extract", *urls, *UNTHROTTLED]).stdout.splitlines()
    found = [json.loads(line)["opt_outs"] for line in lines]
    assert found == [["tdm-reservation"], [], [], ["noai"], []]
