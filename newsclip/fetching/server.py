"""The background process: pickled URLs come in, and their outcomes go out."""

import asyncio
import os
import pickle
import sys
from collections.abc import AsyncIterator

from newsclip.config import SettingError
from newsclip.crawling.process import run_spider
from newsclip.fetching.spider import FetchSpider, NumberedJob


def serve() -> None:
    """Read the settings from standard input, and then each job until it closes."""
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a `print` would garble them

    def answer(message: object) -> None:
        pickle.dump(message, answers)
        answers.flush()

    try:
        settings = pickle.load(sys.stdin.buffer)
        run_spider(FetchSpider, settings, jobs=_jobs(), deliver=answer)
    except SettingError as error:
        answer(error)


async def _jobs() -> AsyncIterator[NumberedJob]:
    while True:
        yield await asyncio.to_thread(_next_job)


def _next_job() -> NumberedJob:
    try:
        job: NumberedJob = pickle.load(sys.stdin.buffer)
    except (EOFError, pickle.UnpicklingError):
        os._exit(0)  # the caller is done or gone, so nothing in hand is wanted
    return job
