"""Runs `newsclip` commands with the clock set, each in a process of its own.

Starting Python, Scrapy and the models would be half the cost of a soak. So this file
runs as a parent that loads them once, and forks for each command that it is sent.
"""

import gc
import json
import os
import subprocess
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from signal import SIGKILL

import time_machine

_PRELOADED = [
    "newsclip.cli.harvest",
    "newsclip.cli.status",
    "newsclip.spiders",
    "scrapy.crawler",
    "scrapy.core.engine",
    "scrapy.core.downloader.handlers.http11",
]


class Launcher:
    def __init__(self, python: str) -> None:
        self._running: int | None = None
        self._parent = subprocess.Popen(
            [python, __file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def run(self, at: int, log: Path, *arguments: object) -> int:
        """Append all that the command prints to `log`, and return its exit status."""
        order = [at, str(log), *map(str, arguments)]
        print(json.dumps(order), file=self._parent.stdin, flush=True)
        self._running = int(self._parent.stdout.readline())
        status, self._running = int(self._parent.stdout.readline()), None
        return status

    def kill(self) -> None:
        if running := self._running:
            with suppress(ProcessLookupError):
                os.kill(running, SIGKILL)

    def close(self) -> None:
        self._parent.communicate()


def _fork_for_each_order() -> list[str]:
    """Return in each child, with its arguments. The parent exits here."""
    clock = time_machine.travel(0.0, tick=True).start()
    for module in _PRELOADED:
        with suppress(ImportError):  # only the speed depends on these names
            import_module(module)
    prose = "<p>The language of this sentence has to be found out by the model.</p>"
    import_module("newsclip").extract(f"<h1>A story</h1>{prose * 9}")
    gc.freeze()
    for line in sys.stdin:
        at, log, *arguments = json.loads(line)
        if child := os.fork():
            print(child, flush=True)
            print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
            continue
        clock.move_to(float(at))
        with Path(log).open("a") as file:
            os.dup2(file.fileno(), sys.stdout.fileno())
            os.dup2(file.fileno(), sys.stderr.fileno())
        return arguments
    sys.exit()


if __name__ == "__main__":
    sys.argv[1:] = _fork_for_each_order()
    sys.exit(import_module("newsclip.cli").main())
