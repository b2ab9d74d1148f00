"""A page crosses to its worker as bytes: as text it would be encoded and decoded once more on the way."""

from collections.abc import Callable
from typing import Any, TypeVar

from w3lib.encoding import html_to_unicode

R = TypeVar("R")


def call_with_markup(
    function: Callable[..., R], body: bytes, encoding: str, *arguments: Any
) -> R:
    """Decodes as Scrapy's `response.text` does."""
    return function(html_to_unicode(f"charset={encoding}", body)[1], *arguments)
