"""Runs the `newsclip` command in a fork of a process that has made its imports.

That takes a tenth of the time of a fresh interpreter, and the run's clock can be set.
"""

import multiprocessing
import os
import sys
import time
from functools import cache
from multiprocessing import forkserver
from pathlib import Path
from subprocess import CompletedProcess
from tempfile import TemporaryDirectory
from unittest.mock import patch

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(["forking_preload"])


@cache
def _start_server():
    """Python does not give the server `sys.path` until it has made its imports."""
    path = os.pathsep.join([str(Path(__file__).parent), *sys.path])
    with patch.dict(os.environ, PYTHONPATH=path):
        forkserver.ensure_running()


def run_forked(arguments, seconds_ahead=0):
    _start_server()
    arguments = list(map(str, arguments))
    with TemporaryDirectory() as folder:
        logs = f"{folder}/out", f"{folder}/err"
        job = arguments, logs, dict(os.environ), seconds_ahead
        process = _context.Process(target=_run, args=job)
        process.start()
        process.join(180)
        process.kill()
        process.join()
        out, err = (Path(log).read_text("utf-8") for log in logs)
    return CompletedProcess(arguments, process.exitcode, out, err)


def _run(arguments, logs, environment, seconds_ahead):
    from newsclip.cli import main

    os.environ.update(environment)
    time.time.ahead = seconds_ahead
    for descriptor, log in enumerate(logs, start=1):
        os.dup2(os.open(log, os.O_WRONLY | os.O_CREAT), descriptor)
    sys.exit(main(arguments))
