"""A revision means that the newsroom changed something, and says what kind of thing."""

from itertools import count

import pytest
from loopback import UNTHROTTLED, Reply, redirect, scrapy
from newsroom import paged_story, paragraphs, rss, stories, story

ALWAYS_DUE = "-s", "NEWSCLIP_RECHECK_AFTER=0"


def test_a_counter_makes_one_revision_in_a_harvest(serve, harvest):
    views, text = count(1_000), paragraphs("a")

    def page(_):
        counter = f"This story has been read by {next(views)} people so far today."
        return story("a", text=[*text[:2], counter, *text[2:]])

    site = serve({"/news/a": page})
    assert [len(harvest(site.url("/news/a"))) for _ in range(4)] == [1, 1, 0, 0]
    text[3] += " The vote was 7 to 2."
    [corrected] = harvest(site.url("/news/a"))
    assert (corrected["revision"], corrected["revision_reason"]) == (3, "corrected")


@pytest.mark.parametrize(
    "link", ["/story/7712{n}/slug-{run}", "/news/item-{n}-x?cb={run}"]
)
def test_a_story_keeps_its_id_under_changing_links(serve, harvest, link):
    site = serve()
    for run in range(3):
        links = [link.format(n=n, run=r) for n in range(3) for r in range(run + 1)]
        for n in range(3):
            page = story(
                f"{n}/{run}" if n == 2 else n,
                title=f"Harbour vote {n}, take {run * (n > 0)}",
            )
            own = [link.format(n=n, run=r) for r in range(run + 1)]
            site.pages |= dict.fromkeys(
                [*own, own[0].partition("?cb")[0] if "cb" in link else own[0]], page
            )
        site.pages["/rss"] = rss(dict.fromkeys(links[run :: run + 1]))
        harvest(site.url("/rss"))
    assert len({one["id"] for one in harvest.records}) == 3


def test_requests_made_aside_carry_what_make_request_adds(serve, harvest, tmp_path):
    def guarded(page):
        return lambda handler: page if handler.headers["X-Key"] else Reply(status=403)

    (tmp_path / "tide.py").write_text(
        "from newsclip.spiders import NewsSpider\n"
        "class Tide(NewsSpider):\n"
        "    def make_request(self, visit):\n"
        "        return super().make_request(visit).replace(headers={'X-Key': 'k'})\n"
    )
    site = serve()
    for slug in ("old", "new"):
        path = f"/story/77120/{slug}"
        site.pages |= {
            "/story/77120/old": guarded(redirect(path)),
            path: guarded(story(slug)),
        }
        options = f"-aurls={site.url(path)}", f"-sNEWSCLIP_OUTPUT={harvest.output}"
        scrapy(
            "runspider",
            "tide.py",
            *options,
            "-sNEWSCLIP_WORKERS=0",
            *UNTHROTTLED,
            cwd=tmp_path,
        )
    assert [one["revision"] for one in harvest.records] == [1, 2]
    assert {hit.headers["X-Key"] for hit in site.hits} == {"k"}


def test_a_page_that_ends_in_mid_word_or_gains_pages_is_no_correction(serve, harvest):
    whole, pages = story("a"), paged_story("long", "/news/the-long-read")
    cut = whole[: whole.index(paragraphs("a")[4]) + 30]
    site = serve(
        {"/a": cut, "/news/the-long-read": story("long", text=paragraphs("long/1"))}
    )
    urls = list(map(site.url, site.pages))
    assert sorted(one["complete"] for one in harvest(*urls)) == [False, True]
    site.pages |= pages | {"/a": whole}
    assert [one["revision_reason"] for one in harvest(*urls)] == ["completed"] * 2
    site.pages["/a"] = cut
    assert harvest(*urls) + harvest(*urls) == []


def test_a_new_selector_is_no_correction(serve, harvest, tmp_path):
    def page(name, *more):
        box = f'<p class="box">{paragraphs("box" + name, 1)[0]}</p>'
        return story(name, text=[*paragraphs(name), *more]).replace(
            "</div>", f"{box}</div>"
        )

    site = serve(
        {"/a": page("a"), "/b": page("b"), "/rss": rss({"/a": None, "/b": None})}
    )
    harvest(site.url("/rss"), *ALWAYS_DUE)
    sites = tmp_path / "sites.toml"
    sites.write_text(f'[[site]]\nurl = "{site.url("/rss")}"\ndrop = ".box"\n')
    site.pages["/b"] = page(
        "b", "The board has since said that the vote will be held again in May."
    )
    revised = harvest("--sites", sites, *ALWAYS_DUE)
    assert {one["url"][-1]: one["revision_reason"] for one in revised} == {
        "a": "reextracted",
        "b": "corrected",
    }
    assert harvest("--sites", sites, "--recheck") == []


@pytest.mark.parametrize(
    ("after", "reason"),
    [("had been", "corrected"), ("had <i class=hint>not </i>been", "reextracted")],
)
def test_a_lost_word_is_the_newsrooms_unless_we_left_it_out(
    serve, harvest, after, reason
):
    line = "The harbour pilots {} consulted before the vote, the clerk said."
    site = serve(
        {"/a": story("a", text=[*paragraphs("a"), line.format("had not been")])}
    )
    harvest(site.url("/a"))
    site.pages["/a"] = story("a", text=[*paragraphs("a"), line.format(after)])
    [revised] = harvest(site.url("/a"), '-sNEWSCLIP_OVERRIDES={"*": {"drop": ".hint"}}')
    assert revised["revision_reason"] == reason


@pytest.fixture(params=["sqlite", "redis"])
def store(request):
    return (
        ["--redis", request.getfixturevalue("redis").url]
        if request.param == "redis"
        else []
    )


def test_a_takedown_keeps_the_last_text_and_a_return_clears_it(serve, harvest, store):
    pages = stories("abcd")
    site = serve(pages | {"/rss": rss(dict.fromkeys(pages))})
    a, b, c, _ = pages
    run = [site.url("/rss"), *ALWAYS_DUE, *store]
    first = {one["url"]: one for one in harvest(*run)}
    harvest.output.unlink()  # as when the stories are handed on
    site.pages |= {a: Reply(status=410), b: Reply(status=404), c: Reply(status=503)}
    [gone] = harvest(*run)
    harvest.days_ahead = 0.05
    [confirmed] = harvest(*run)
    for one, path in ((gone, a), (confirmed, b)):
        before = first[site.url(path)]
        assert (one["id"], one["text"], one["revision"]) == (
            before["id"],
            before["text"],
            2,
        )
        assert one["withdrawn_at"] and one["revision_reason"] == "withdrawn"
    assert harvest(*run) == []
    site.pages |= pages
    back = [(one["withdrawn_at"], one["revision_reason"]) for one in harvest(*run)]
    assert back == [(None, "restored")] * 2


@pytest.mark.parametrize("title", [None, "Retraction"])
def test_a_retraction_is_written_once_a_later_run_confirms_it(serve, harvest, title):
    site = serve({"/news/a": story("a", published="2026-01-31")})
    harvest(site.url("/news/a"))
    notice = [
        "This story has been retracted because it did not meet our standards. We apologise to the board."
    ]
    site.pages["/news/a"] = story("a", title=title, text=notice)
    assert harvest(site.url("/news/a")) == []
    [retracted] = harvest(site.url("/news/a"))
    assert (retracted["text"], retracted["revision_reason"]) == (notice[0], "corrected")


def test_recheck_finds_a_takedown_that_has_left_the_feed(serve, harvest):
    pages = stories("ab")
    site = serve(pages | {"/rss": rss(dict.fromkeys(pages))})
    a, b = pages
    harvest(site.url("/rss"))
    site.pages |= {a: Reply(status=410), "/rss": rss({b: None})}
    [gone] = harvest(site.url("/rss"), "--recheck")
    assert (gone["url"], gone["revision_reason"]) == (site.url(a), "withdrawn")
