"""Locks that the system releases however their process ends."""

import sys
from time import monotonic, sleep


def try_lock(descriptor: int, patience: float = 0.0) -> bool:
    deadline = monotonic() + patience
    while True:
        try:
            _lock(descriptor)
        except (BlockingIOError, PermissionError):
            if monotonic() >= deadline:
                return False
            sleep(0.05)
        else:
            return True


def _lock(descriptor: int) -> None:
    if sys.platform == "win32":
        raise OSError(0, "keeping state needs the file locks of Linux or macOS")
    import fcntl

    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
