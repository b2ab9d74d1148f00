"""The outlet that the files of earlier releases were harvested from.

Its address is part of each stored key, so it is fixed, and reached through a proxy.
"""

from loopback import Reply
from newsroom import canonical, paged_story, paragraphs, rss, stories, story

ORIGIN = "http://127.0.0.1:8516"
LONG = "/news/the-long-read"


def pages():
    own = stories("abcd") | paged_story("long", LONG)
    own["/rss"] = rss(dict.fromkeys([LONG, *stories("abcd")]))
    return {
        ORIGIN + path: Reply(page, headers={"ETag": '"one"'})
        for path, page in own.items()
    }


def through(proxy):
    return {"http_proxy": proxy.url(""), "no_proxy": "", "NO_PROXY": ""}


def hidden_pages():
    """What the rules of 25980eb took for one story, or for a wall."""
    draws = {
        f"/draws/view.html?idxno={n}": story(
            "draw",
            text=[*paragraphs("draw"), f"The numbers were {n}, 11, 23 and 41."],
            published=f"2026-12-2{n}T20:00:00+00:00",
            head=canonical("/draws/view.html"),
        )
        for n in range(1, 5)
    }
    stubs = {
        f"/news/breaking-news-{n}": story(n, text=paragraphs("more follows", 3))
        for n in "wxyz"
    }
    own = draws | stubs | {"/rss": rss(dict.fromkeys(draws | stubs))}
    return {ORIGIN + path: page for path, page in own.items()}
