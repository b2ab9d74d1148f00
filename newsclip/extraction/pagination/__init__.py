"""Stories that run over several pages: finding the pages, confirming them and merging them."""

from newsclip.extraction.pagination.addresses import could_continue_a_story
from newsclip.extraction.pagination.chain import Chain
from newsclip.extraction.pagination.links import WeighedLink, weigh_links
from newsclip.extraction.pagination.pager import read_pager

__all__ = [
    "Chain",
    "WeighedLink",
    "could_continue_a_story",
    "read_pager",
    "weigh_links",
]
