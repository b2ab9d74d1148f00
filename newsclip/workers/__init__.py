"""Worker processes, so that a page that crashes or hangs its reader costs that page only."""

from newsclip.workers.pool import Pool, WorkerError, usable_cores

__all__ = ["Pool", "WorkerError", "usable_cores"]
