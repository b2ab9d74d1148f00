"""Stories that run over several pages: finding, confirming and merging the pages."""

from newsclip.extraction.pagination.chain import Chain
from newsclip.extraction.pagination.links import WeighedLink, weigh_links
from newsclip.extraction.pagination.pager import read_pager
from newsclip.extraction.pagination.url_parts import could_continue_a_story

__all__ = [
    "Chain",
    "WeighedLink",
    "could_continue_a_story",
    "read_pager",
    "weigh_links",
]
