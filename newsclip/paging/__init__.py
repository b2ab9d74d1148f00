"""Stories that run over several pages: finding the pages, confirming them and merging them."""

from newsclip.paging.chain import Chain
from newsclip.paging.links import read_pager

__all__ = ["Chain", "read_pager"]
