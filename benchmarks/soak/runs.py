"""Runs `newsclip harvest` as cron would, and brings mishaps upon it."""

import json
import sqlite3
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from threading import Timer
from typing import Any

from benchmarks.soak.launcher import Launcher
from benchmarks.soak.pages import BODY_CLASS, iso
from benchmarks.soak.plan import DAY, HOUR, PAUSE, START
from benchmarks.soak.server import Server

INTERVAL = 12 * HOUR
_KILLED = 0.15  # share of the runs
_DAMAGE = 16384  # bytes
_OF_STORIES = """section IN ('stories', 'old', 'places', 'recent', 'twins', 'passages')
    OR (section = 'addresses' AND json_extract(value, '$.story') IS NOT NULL)"""
_SETTINGS = ["DOWNLOAD_DELAY=0", "AUTOTHROTTLE_ENABLED=False", "NEWSCLIP_WORKERS=0"]


@dataclass
class Run:
    at: int
    mishap: str | None = None  # "kill", "lost state" or "damaged state"
    status: int | None = None
    flags: dict[str, list[str]] = field(default_factory=dict)  # by outlet

    @property
    def was_killed(self) -> bool:
        return self.status == -9


def plan_runs(days: int, seed: int, mishaps: bool) -> list[Run]:
    random, end = Random(seed), START + days * DAY
    runs = [Run(at) for at in range(START + 7 * HOUR, end, INTERVAL)]
    if mishaps:
        for run in random.sample(runs, round(len(runs) * _KILLED)):
            run.mishap = "kill"
        runs[len(runs) * 2 // 5].mishap = "lost state"
        runs[len(runs) * 3 // 4].mishap = "damaged state"
    pause = [7 * HOUR, PAUSE - DAY, PAUSE]
    return runs + [Run(at + wait) for at in (end, end + PAUSE) for wait in pause]


class Harvester:
    """Keeps the sites file, the state, and each day's output and log in `folder`."""

    def __init__(self, server: Server, folder: Path, seed: int) -> None:
        self._server, self._folder, self._random = server, folder, Random(seed)
        self._launcher = Launcher()
        self._state = folder / "news.state.sqlite"
        self._sites = folder / "sites.toml"
        self._sites.write_text(
            "".join(
                f'[[site]]\nname = "{outlet.name}"\n'
                f'url = "{origin}{outlet.kind.start}"\n'
                + f'body = ".{BODY_CLASS}"\n'
                * (outlet.kind.trouble == "redesign")
                for outlet, origin in server.origins.items()
            )
        )

    def harvest(self, run: Run) -> None:
        if run.mishap == "lost state":
            for path in self._folder.glob(f"{self._state.name}*"):
                path.unlink()
        elif run.mishap == "damaged state":
            self._damage_state()
        self._server.now = run.at
        output = self._folder / f"{iso(run.at)[:10]}.jsonl"
        files = ["--state", self._state, "-o", output]
        settings = [word for setting in _SETTINGS for word in ("-s", setting)]
        log = output.with_suffix(".log")
        with log.open("a") as file:
            print(f"--- {iso(run.at)} {run.mishap or ''}", file=file)
        if run.mishap == "kill":
            self._kill_midway()
        run.status = self._launcher.run(
            run.at, log, "harvest", "--sites", self._sites, *files, *settings
        )
        self._server.on_hit = lambda: None
        if run.status == 3:  # the manual's status for "some outlet is flagged"
            saved = self._folder / f"status-{iso(run.at)[:13]}.json"
            self._launcher.run(run.at, saved, "status", output, *files[:2], "--json")
            report = json.loads(saved.read_text())
            run.flags = {row["outlet"]: row["flags"] for row in report["outlets"]}

    def close(self) -> None:
        self._launcher.close()

    def state_bytes(self) -> tuple[int, int]:
        """The size of a compacted copy, and how much of that the stories take."""
        copy = self._folder / "compacted.tmp"
        with closing(sqlite3.connect(self._state)) as database:
            database.execute("VACUUM INTO ?", [str(copy)])
        whole = copy.stat().st_size
        with closing(sqlite3.connect(copy)) as database:
            database.executescript(f"DELETE FROM notes WHERE {_OF_STORIES}; VACUUM")
        rest = copy.stat().st_size
        copy.unlink()
        return whole, whole - rest

    def records(self) -> list[dict[str, Any]]:
        """In the order of writing. A torn line is given as an empty record."""
        return [
            json.loads(line) if line.endswith(b"\n") else {}
            for path in sorted(self._folder.glob("*.jsonl"))
            for line in path.read_bytes().splitlines(keepends=True)
        ]

    def _kill_midway(self) -> None:
        """A moment after some request, so that the kill falls amid the work."""
        server, random = self._server, self._random
        fatal = len(server.hits) + random.randint(1, 5 * len(server.origins))
        timer = Timer(random.uniform(0, 0.05), self._launcher.kill)
        server.on_hit = lambda: timer.start() if len(server.hits) == fatal else None

    def _damage_state(self) -> None:
        with self._state.open("r+b") as file:
            file.seek(self._state.stat().st_size // 2)
            file.write(self._random.randbytes(_DAMAGE))
