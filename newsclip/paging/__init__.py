"""Stories that run over several pages: finding the pages, confirming them and merging them."""

from newsclip.paging.addresses import could_continue_a_story
from newsclip.paging.chain import Chain
from newsclip.paging.links import WeighedLink, weigh_links
from newsclip.paging.pager import read_pager

__all__ = ["Chain", "WeighedLink", "could_continue_a_story", "read_pager", "weigh_links"]
