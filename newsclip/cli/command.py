"""What all commands share: their exit statuses and their way of failing."""

import sys

from newsclip.output import printable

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
