"""`newsclip check` tells what is wrong with an outlet, in few requests."""

import json
from datetime import datetime, timedelta, timezone

from forking import run_forked
from loopback import UNTHROTTLED, Reply
from newsroom import feed_link, hub, paged_story, paragraphs, rss, sitemap, story

NOW = datetime.now(timezone.utc).replace(microsecond=0)
SHELL = '<html><div id="app"></div><script src="/a.js"></script>'
DECLARED = '<script type="application/ld+json">{"@type": "NewsArticle", "isAccessibleForFree": false}</script>'


def stub(name, published):
    offer = '<div class="paywall"><p>Subscribe to continue reading.</p></div>'
    text = [paragraphs(name, 1)[0][:220] + "…"]
    return story(name, text=text, head=DECLARED, below=offer, published=published)


def outlet(serve, page=story, age=0, path="/news/harbour-report-{}", **more):
    days = {path.format(n): NOW - timedelta(days=age + n) for n in range(12)}
    pages = {
        one: page(one[-2:], published=day.isoformat()) for one, day in days.items()
    }
    return serve(pages | {"/": hub([], feed_link("/rss")), "/rss": rss(days)} | more)


def check(*arguments):
    return run_forked(["check", *arguments, *UNTHROTTLED, "-sNEWSCLIP_WORKERS=0"])


def test_each_kind_of_outlet_gets_its_verdict_and_advice(serve, tmp_path, monkeypatch):
    forbidding = {"/robots.txt": "User-agent: *\nDisallow: /news/"}
    token = "/rss/articles/CBMiW2h0dHBzOi8vZXhhbXBsZS5jb20{}"
    expected = {
        outlet(serve): ("ok", None, ""),
        outlet(serve, lambda *_, **__: Reply(status=403)): ("broken", "http_403", "proxy ="),
        outlet(serve, **forbidding): ("broken", "robots_txt", "robots.txt"),
        outlet(serve, stub): ("partial", "paywall", "cookies ="),
        outlet(serve, lambda *_, **__: SHELL): ("broken", "script_shell", "browser = true"),
        serve({"/": SHELL}): ("broken", "script_shell", "browser = true"),
        outlet(serve, age=365): ("broken", "gone_quiet", "closed"),
        outlet(serve, lambda *_, **__: SHELL, path=token): ("broken", "unresolved_link", "aggregator"),
        outlet(serve, **{"/": Reply(status=403), "/feed": rss({"/news/harbour-report-0": NOW})}): ("partial", "http_403", "Ask"),
    }  # fmt: skip
    monkeypatch.chdir(tmp_path)
    run = check(*(site.url() for site in expected), "--json")
    verdicts = list(map(json.loads, run.stdout.splitlines()))
    assert (run.returncode, run.stderr) == (3, "")
    assert [(one["verdict"], one["cause"]) for one in verdicts] == [
        one[:2] for one in expected.values()
    ]
    for verdict, (_, _, advice) in zip(verdicts, expected.values(), strict=True):
        assert advice in (verdict["advice"] or "")
    sound = next(iter(expected))
    assert [verdicts[0][key] for key in ("sources", "newest", "headline")] == [
        [sound.url("/rss")],
        NOW.date().isoformat(),
        "Harbour report -0 divides the town",
    ]
    assert list(tmp_path.iterdir()) == []


def test_a_large_outlet_costs_at_most_25_requests(serve, tmp_path):
    site = serve({"/": hub([]), "/robots.txt": "Sitemap: /index.xml"})
    maps = [site.url(f"/map-{n}.xml") for n in range(40)]
    site.pages["/index.xml"] = sitemap(dict.fromkeys(maps), index=True)
    for n in range(40):
        site.pages |= paged_story(n, f"/news/the-long-read-{n}", 6)
        site.pages[f"/map-{n}.xml"] = sitemap(
            {site.url(f"/news/the-long-read-{n}"): None}
        )
    (tmp_path / "sites.csv").write_text(f"name,url\nThe Tide,{site.url()}\n")
    run = check("--sites", tmp_path / "sites.csv")
    assert (run.returncode, run.stdout.splitlines()[0]) == (0, "The Tide: ok")
    assert 15 < len(site.hits) <= 25
