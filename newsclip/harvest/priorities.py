"""The order of an outlet's queue. A dated story or sitemap ranks by its timestamp, so the newest come
first, and an archive's old sitemaps are not reached before the limit is."""

from newsclip.harvest.schedule import timestamp
from newsclip.storage import Address
from newsclip.urls.hints import day_in, looks_like_story
from newsclip.urls.identity import is_amp

START = 10**12
LISTING = 10**11  # later than any date
UNDATED = 1_000
STORY_LINK = 800
OTHER_LINK = 600
RECHECK = 400
RETRY = 200  # last, so that addresses which keep failing cannot starve the others


def priority_of(address: Address) -> int:
    if address.attempts:
        return RETRY
    if address.listed and (
        moment := timestamp(address.published or address.lastmod or day_in(address.url))
    ):
        return max(int(moment), UNDATED)
    if address.story:
        return RECHECK
    rank = (
        UNDATED
        if address.listed
        else STORY_LINK
        if looks_like_story(address.url)
        else OTHER_LINK
    )
    # Where a story has both editions, its record should come from the full one.
    return (
        rank
        - min(address.depth or 0, 50)
        - (50 if "amp" in address.url and is_amp(address.url) else 0)
    )
