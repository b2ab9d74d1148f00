"""Clean, whole news articles from web pages."""

from newsclip.article import Article
from newsclip.extraction.analysis import find_next_page
from newsclip.extraction.render.clipping import clip
from newsclip.extraction.render.markdown import to_markdown
from newsclip.fetching import FetchError, afetch, fetch, fetch_all
from newsclip.fetching.callbacks import extract, stitch
from newsclip.options import Options, Overrides

__all__ = [
    "Article",
    "FetchError",
    "Options",
    "Overrides",
    "afetch",
    "clip",
    "extract",
    "fetch",
    "fetch_all",
    "find_next_page",
    "stitch",
    "to_markdown",
]
