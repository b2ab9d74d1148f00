"""A worker: runs the calls that arrive on its socket, until the socket closes or its parent dies."""

import ctypes
import os
import pickle
import signal
import socket
import sys
import traceback

_PR_SET_PDEATHSIG = 1


def main() -> None:
    descriptor, parent, timeout = int(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3])
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:
        return
    # A service manager signals every process; the parent decides when we are done.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    with (
        socket.socket(fileno=descriptor) as connection,
        connection.makefile("rb") as calls,
    ):
        while True:
            try:
                function, arguments = pickle.load(calls)
            except (EOFError, OSError, pickle.UnpicklingError):
                return
            # Where the kernel does not end an orphan, this ends one that hangs, even inside C code.
            signal.setitimer(signal.ITIMER_REAL, 2 * timeout)
            try:
                answer = pickle.dumps(
                    (True, function(*arguments)), pickle.HIGHEST_PROTOCOL
                )
            except Exception:
                answer = pickle.dumps((False, traceback.format_exc()))
            signal.setitimer(signal.ITIMER_REAL, 0)
            connection.sendall(answer)
