"""Clean, whole news articles from web pages."""

from newsclip.article import Article
from newsclip.extraction import extract, find_next_page
from newsclip.options import Options, Overrides

__all__ = ["Article", "Options", "Overrides", "extract", "find_next_page"]
