import pytest
from loopback import UNTHROTTLED, newsclip, read_records
from newsroom import rss, story, urls_of

from newsclip.middlewares.forwarding import forwarded_to

STORY = "https://gazette.example/a?b=1&c=2"
APP = '<div id="app"></div><script src="/app.js"></script>'


def refresh(url, delay=0):
    content = f"{delay};URL='{url.replace('&', '&amp;')}'"
    return f'<noscript><META http-equiv="refresh" content="{content}"></noscript>'


@pytest.mark.parametrize(
    ("page", "target"),
    [
        (f"<script>location.replace(target)</script>{refresh(STORY)}", STORY),
        (f"<title>{STORY}</title>{refresh(STORY)}{APP}<p>One moment…", STORY),
        (refresh("/story"), "https://alerts.example/story"),
        (refresh(STORY, delay=60), None),
        (refresh("/url"), None),
        (refresh("file:///notes"), None),
        (refresh("/enable-javascript") + APP, None),
        (story("ferry", head=refresh("/plain")), None),
    ],
    ids=range(8),
)
def test_only_a_page_without_content_forwards(page, target):
    assert forwarded_to(page, "https://alerts.example/url", 10) == target


def test_an_alert_services_link_gives_the_story(serve, tmp_path):
    paper, alerts = serve({"/news/ferry": story("ferry")}), serve()
    alerts.pages = {
        "/feed": rss({alerts.url("/url?id=1"): None}),
        "/url?id=1": f"<script>go()</script>{refresh(paper.url('/news/ferry'))}",
    }
    output, allow = (
        tmp_path / "out.jsonl",
        f"NEWSCLIP_ALLOW_PRIVATE=127.0.0.1:{paper.port}",
    )
    newsclip("harvest", alerts.url("/feed"), "-o", output, "-s", allow, *UNTHROTTLED)
    assert urls_of(read_records(output)) == [paper.url("/news/ferry")]
