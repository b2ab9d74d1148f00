"""What `extract -o` keeps beside its output, so that the next run can go on.

The output alone says which stories were written. The checkpoint only saves work: it
names the inputs that are finished, and holds their pages until they are stitched. It
is committed after the output is synced, so a kill can cost work and never a story.
"""

import sqlite3
from pathlib import Path

from newsclip.storage.journal import Journal
from newsclip.urls.identity import digest

SUFFIX = ".progress"

_TABLES = """
PRAGMA auto_vacuum = FULL;
CREATE TABLE IF NOT EXISTS finished (key TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS run (choices TEXT, output_size INTEGER, output_head BLOB);
"""


def checkpoint_path(output: Path) -> Path:
    return Path(f"{output}{SUFFIX}")


class Checkpoint:
    """With no journal it is a temporary file, and nothing counts as finished.

    `choices` stands for all that decides which stories an input gives. Under other
    choices, or beside another output, an earlier run's checkpoint is void.
    """

    def __init__(self, journal: Journal | None = None, choices: str = "") -> None:
        self._journal, self._choices = journal, digest(choices)
        self.is_kept = journal is not None
        self.is_reset = False
        path = checkpoint_path(journal.path) if journal else None
        if journal and path and path.exists() and not self._is_valid(path, journal):
            self.is_reset = journal.size > 0
            path.unlink()
        self.database = sqlite3.connect(path or "")
        self.database.executescript(_TABLES)
        self.commit()

    def close(self) -> None:
        self.database.close()

    def is_finished(self, name: str) -> bool:
        query = "SELECT 1 FROM finished WHERE key = ?"
        return bool(self.database.execute(query, (digest(name),)).fetchone())

    def mark_finished(self, name: str) -> None:
        """Call it once the input's stories are written, or stored for stitching."""
        if self.is_kept:
            key = digest(name)  # a URL may hold a secret
            self.database.execute("INSERT OR IGNORE INTO finished VALUES (?)", (key,))
            self.commit()

    def commit(self) -> None:
        if journal := self._journal:
            journal.sync()
            row = self._choices, journal.size, journal.head
            self.database.execute("DELETE FROM run")
            self.database.execute("INSERT INTO run VALUES (?, ?, ?)", row)
            self.database.commit()

    def _is_valid(self, path: Path, journal: Journal) -> bool:
        database = sqlite3.connect(path)
        try:
            row = database.execute("SELECT * FROM run").fetchone()
        except sqlite3.DatabaseError:
            row = None
        finally:
            database.close()
        choices, size, head = row or ("", 0, b"")
        is_same_output = size <= journal.size and journal.head.startswith(head)
        return choices == self._choices and is_same_output
