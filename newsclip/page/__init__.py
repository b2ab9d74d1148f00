"""One parse and one pass: a page as nodes, runs of text and blocks."""

from newsclip.page.model import Block, Headline, Node, Page, Selection
from newsclip.page.parsing import LimitExceeded, parse
from newsclip.page.text import clean_text

__all__ = ["Block", "Headline", "LimitExceeded", "Node", "Page", "Selection", "clean_text", "parse"]
