"""Start another Python process that runs one of our functions."""

import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

_PACKAGE_ROOT = os.path.realpath(Path(__file__).parents[2])
# `python -c` puts the working folder on the path, so the path is set before any import.
_SCRIPT = (
    "import sys; sys.path[:] = {path!a}; from {module} import {name}; "
    "sys.exit({name}(*sys.argv[1:]))"
)


def launch(
    function: str,
    *arguments: object,
    env: Mapping[str, str] | None = None,
    **options: Any,
) -> "subprocess.Popen[bytes]":
    """Call `package.module.function` in a new process, with the arguments as text.

    What it returns is the exit status. `env` adds to the environment, and `options`
    are those of `Popen`.
    """
    module, _, name = function.rpartition(".")
    script = _SCRIPT.format(path=_import_path(), module=module, name=name)
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.Popen(command, env={**os.environ, **(env or {})}, **options)


def _import_path() -> list[str]:
    """Return our own path, on which a user's `email.py` cannot shadow the real one.

    The working folder is never added. If the caller has it, as a user's script does,
    it goes last, so that the components that the settings name are still found.
    """
    folders = [os.path.realpath(one) for one in sys.path]
    working = os.path.realpath(os.curdir)
    return sorted(folders, key=lambda one: one == working != _PACKAGE_ROOT)
