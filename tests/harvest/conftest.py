import json
import sqlite3
from contextlib import closing

import pytest
from forking import run_forked
from loopback import UNTHROTTLED, command, newsclip, read_records


class Harvester:
    """Runs `newsclip harvest` into one file, and keeps what each run added to it."""

    def __init__(self, output):
        self.output, self.days_ahead = output, 0
        self.state = output.with_name(f"{output.name}.state.sqlite")

    def command(self, *arguments):
        return command("harvest", "-o", self.output, *UNTHROTTLED, *arguments)

    def __call__(self, *arguments, status=0, **options):
        before = self.lines
        line = "harvest", "-o", self.output, *UNTHROTTLED
        if options:
            self.result = newsclip(*line, *arguments, **options)
        else:
            line = *line, "-s", "NEWSCLIP_WORKERS=0", *arguments
            self.result = run_forked(line, self.days_ahead * 86_400)
        allowed = (0, 3) if status is None else (status,)
        assert self.result.returncode in allowed, (
            self.result.stdout + self.result.stderr
        )
        assert "Traceback" not in self.result.stderr, self.result.stderr
        return self.records[before:]

    @property
    def lines(self):
        """Whole ones only, so that it may be asked while a run is writing."""
        return self.output.read_bytes().count(b"\n") if self.output.exists() else 0

    @property
    def records(self):
        return read_records(self.output) if self.output.exists() else []

    @property
    def outlets(self):
        """The last run's report, read without starting another process."""
        with closing(sqlite3.connect(self.state)) as state:
            [(report,)] = state.execute(
                "SELECT value FROM notes WHERE section = 'reports'"
            )
        return json.loads(report)["outlets"]


@pytest.fixture
def harvest(tmp_path):
    return Harvester(tmp_path / "out.jsonl")
