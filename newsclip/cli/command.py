"""What all commands share: their exit statuses and their way of failing."""

import io
import sys
from typing import Any, TextIO

from newsclip.records.output import printable

SUCCESS = 0
FAILURE = 1
USAGE = 2  # as argparse has it
TROUBLE = 3  # the work was done, but some outlets or inputs need a look
BUSY = 4
INTERRUPTED = 130  # as shells report SIGINT


class CommandError(Exception):
    """Ends the command with one line on standard error."""

    def __init__(self, message: str, status: int = FAILURE) -> None:
        super().__init__(message)
        self.status = status


def complain(message: object) -> None:
    print(printable(f"newsclip: {message}"), file=sys.stderr)


def unfailing(stream: TextIO) -> TextIO:
    """Return a stream for a log, whose full disk must not end a harvest."""
    log = _UnfailingFile(stream.fileno(), "w", closefd=False)
    return io.TextIOWrapper(log, stream.encoding, "replace", write_through=True)


class _UnfailingFile(io.FileIO):
    def write(self, text: Any) -> int:
        try:
            return super().write(text)
        except OSError:
            return len(text)
