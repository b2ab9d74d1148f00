"""A page as nodes, runs of text and blocks."""

from newsclip.extraction.dom.model import Block, Node
from newsclip.extraction.dom.page import Headline, Page, Selection, with_footnotes
from newsclip.extraction.dom.parsing import LimitExceeded, parse
from newsclip.extraction.dom.text import clean_text

__all__ = [
    "Block",
    "Headline",
    "LimitExceeded",
    "Node",
    "Page",
    "Selection",
    "clean_text",
    "parse",
    "with_footnotes",
]
