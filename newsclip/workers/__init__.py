"""Worker processes, which parse pages away from the main process."""

from newsclip.workers.pool import Pool, usable_cores
from newsclip.workers.worker import WorkerError

__all__ = ["Pool", "WorkerError", "usable_cores"]
