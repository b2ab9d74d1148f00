"""The outlet that the files of earlier releases were harvested from.

Its address is part of each stored key, so it is fixed, and reached through a proxy.
"""

import os

from loopback import Reply
from newsroom import paged_story, rss, stories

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
    return {**os.environ, "http_proxy": proxy.url(""), "no_proxy": "", "NO_PROXY": ""}
