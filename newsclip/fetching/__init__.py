"""Fetch stories from Python, as politely and safely as a harvest does."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future
from dataclasses import fields
from itertools import islice
from typing import Any

from newsclip.article import Article
from newsclip.config import PREFIX, read_config
from newsclip.fetching import background
from newsclip.fetching.results import FetchError
from newsclip.options import Options

__all__ = ["FetchError", "afetch", "fetch", "fetch_all"]

logger = logging.getLogger(__name__)

_READ_AHEAD = 256  # URLs; as many as a crawl downloads at a time


def fetch(
    url: str,
    *,
    method: str = "auto",
    options: Options | None = None,
    settings: Mapping[str, Any] | None = None,
) -> Article:
    """Return the article at a URL with its pages stitched, or raise `FetchError`."""
    future = background.submit(url, _as_settings(method, options, settings))
    try:
        return future.result()
    finally:
        future.cancel()


async def afetch(
    url: str,
    *,
    method: str = "auto",
    options: Options | None = None,
    settings: Mapping[str, Any] | None = None,
) -> Article:
    """Do as `fetch` does, without blocking the event loop."""
    import asyncio  # slow to import, and the caller has it already

    future = background.submit(url, _as_settings(method, options, settings))
    return await asyncio.wrap_future(future)


def fetch_all(
    urls: Iterable[str],
    *,
    method: str = "auto",
    options: Options | None = None,
    settings: Mapping[str, Any] | None = None,
    on_error: Callable[[FetchError], object] | None = None,
) -> Iterator[Article]:
    """Yield the articles at URLs in order. Failures go to `on_error`, or to the log."""
    if isinstance(urls, str):
        raise TypeError("fetch_all takes a list of URLs; for one, use fetch")
    settings = _as_settings(method, options, settings)
    futures = (background.submit(url, settings) for url in urls)
    return _in_order(futures, on_error or _log_failure)


def _in_order(
    futures: Iterator[Future[Article]], on_error: Callable[[FetchError], object]
) -> Iterator[Article]:
    ahead: deque[Future[Article]] = deque()
    try:
        ahead.extend(islice(futures, _READ_AHEAD))
        while ahead:
            try:
                article = ahead[0].result()
            except FetchError as error:
                on_error(error)
            else:
                yield article
            ahead.popleft()
            ahead.extend(islice(futures, 1))
    finally:
        for future in ahead:
            future.cancel()


def _log_failure(error: FetchError) -> None:
    logger.warning("Not fetched: %s", error)


def _as_settings(
    method: str, options: Options | None, settings: Mapping[str, Any] | None
) -> dict[str, Any]:
    """Return the arguments as settings, or raise `ValueError`."""
    merged: dict[str, Any] = {"NEWSCLIP_METHOD": method}
    for field in fields(options) if options else ():
        merged[PREFIX + field.name.upper()] = getattr(options, field.name)
    merged.update(settings or {})
    read_config(merged)
    return merged
