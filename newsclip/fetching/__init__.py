"""Fetch stories from Python, as politely and safely as a harvest does."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import fields
from typing import Any

from newsclip.article import Article
from newsclip.config import PREFIX, read_config
from newsclip.fetching import background
from newsclip.fetching.results import FetchError, Job
from newsclip.options import Options

__all__ = ["FetchError", "afetch", "fetch", "fetch_all"]

logger = logging.getLogger(__name__)


def fetch(
    url: str,
    *,
    method: str = "auto",
    options: Options | None = None,
    settings: Mapping[str, Any] | None = None,
) -> Article:
    """Return the article at a URL with its pages stitched, or raise `FetchError`."""
    future = background.submit(Job(url), _as_settings(method, options, settings))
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

    future = background.submit(Job(url), _as_settings(method, options, settings))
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
    outcomes = background.in_order(map(Job, urls), settings)
    return _articles(outcomes, on_error or _log_failure)


def _articles(
    outcomes: Iterator[tuple[Job, Article | FetchError]],
    on_error: Callable[[FetchError], object],
) -> Iterator[Article]:
    for _, outcome in outcomes:
        if isinstance(outcome, FetchError):
            on_error(outcome)
        else:
            yield outcome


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
