"""Runs `newsclip harvest` as cron would, and brings mishaps upon it."""

import json
import sqlite3
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from threading import Timer
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from benchmarks.soak.launcher import Launcher
from benchmarks.soak.model import (
    BRIEF_OUTAGE,
    DAY,
    HOUR,
    PAUSE,
    START,
    THIRD_MORNING,
    WATCHED,
    Outlet,
    Story,
    iso,
)
from benchmarks.soak.pages import BODY_CLASS
from benchmarks.soak.server import Server

INTERVAL = 12 * HOUR
_KILLED = 0.15  # share of the runs
_DAMAGE = 16384  # bytes
_SETTINGS = ["DOWNLOAD_DELAY=0", "AUTOTHROTTLE_ENABLED=False", "NEWSCLIP_WORKERS=0"]
_NO_STORY, _EVERY_STORY = "floood", "according"  # queries


@dataclass
class Run:
    at: int
    mishap: str | None = None  # "kill", "lost state", "damaged state" or "clock"
    options: tuple[str, ...] = ()
    status: int | None = None
    lines: int = 0  # whole ones in the day's output, when the run ended
    # The entries under `flagged` in `newsclip status --json`.
    flagged: dict[Outlet, dict[str, Any]] = field(default_factory=dict)

    @property
    def was_killed(self) -> bool:
        return self.status == -9

    def wants(self, story: Story) -> bool:
        if "--matches-only" in self.options:
            return WATCHED in story.versions[0].title
        return _NO_STORY not in self.options


class Line(NamedTuple):
    at: int  # of the run that wrote it
    record: dict[str, Any]  # empty if the line is torn


def plan_runs(harvest: str, days: int, seed: int, mishaps: bool) -> list[Run]:
    random, end = Random(f"{seed} {harvest}"), START + days * DAY
    runs = [Run(at) for at in range(START + 7 * HOUR, end, INTERVAL)]
    if mishaps and harvest == "main":
        others = [run for run in runs if run.at != THIRD_MORNING]
        for run in random.sample(others, round(len(runs) * _KILLED)):
            run.mishap = "kill"
        others[len(others) * 2 // 5].mishap = "lost state"
        others[len(others) * 3 // 4].mishap = "damaged state"
    if harvest == "main":
        runs.append(Run(BRIEF_OUTAGE[-1]))
    pause = [7 * HOUR, PAUSE - DAY, PAUSE]
    runs += [Run(at + wait) for at in (end, end + PAUSE) for wait in pause]
    runs.sort(key=lambda run: run.at)
    for number, run in enumerate(runs):
        if harvest == "clock" and run.at == THIRD_MORNING:
            run.mishap = "clock"
        elif harvest == "recheck" and number % 2:
            run.options = ("--recheck",)
        elif harvest == "match" and run.at < THIRD_MORNING:
            run.options = ("--match", _NO_STORY)
        elif harvest == "match" and seed % 2:
            run.options = ("--match", _EVERY_STORY)
        elif harvest == "watchlist":
            run.options = ("--matches-only",)
    return runs


class Harvester:
    """Keeps the sites file, the state, and each day's output and log in `folder`."""

    def __init__(
        self,
        outlets: list[Outlet],
        server: Server,
        launcher: Launcher,
        folder: Path,
        seed: int,
    ) -> None:
        self._outlets, self._server, self._launcher = outlets, server, launcher
        self._folder, self._random = folder, Random(seed)
        self._state = folder / "news.state.sqlite"
        folder.mkdir()

    def harvest(self, run: Run) -> None:
        if run.mishap == "lost state":
            for path in self._folder.glob(f"{self._state.name}*"):
                path.unlink()
        elif run.mishap == "damaged state":
            self._damage_state()
        self._server.now = run.at
        output = self._output(run)
        log = output.with_suffix(".log")
        with log.open("a") as file:
            print("---", iso(run.at), run.mishap or "", *run.options, file=file)
        clock = run.at + 365 * DAY * (run.mishap == "clock")
        timer = self._kill_midway() if run.mishap == "kill" else None
        run.status = self._launcher.run(clock, log, "harvest", *self._arguments(run))
        if timer:
            timer.cancel()
            self._server.on_hit = lambda: None
        run.lines = output.read_bytes().count(b"\n") if output.exists() else 0
        if run.status == 3:  # the manual's status for "some outlet is flagged"
            self._read_flags(run, clock)

    def state_bytes(self) -> int:
        """The size of a compacted copy."""
        copy = self._folder / "compacted.tmp"
        with closing(sqlite3.connect(self._state)) as database:
            database.execute("VACUUM INTO ?", [str(copy)])
        size = copy.stat().st_size
        copy.unlink()
        return size

    def lines(self, runs: list[Run]) -> list[Line]:
        """What the output holds in the end, in the order of writing."""
        lines = []
        for path in sorted(self._folder.glob("*.jsonl")):
            own = [run for run in runs if self._output(run) == path]
            for number, text in enumerate(path.read_bytes().splitlines(keepends=True)):
                run = next((run for run in own if number < run.lines), own[-1])
                lines.append(
                    Line(run.at, json.loads(text) if text[-1:] == b"\n" else {})
                )
        return lines

    def _output(self, run: Run) -> Path:
        return self._folder / f"{iso(run.at)[:10]}.jsonl"

    def _arguments(self, run: Run) -> list[object]:
        sites = self._folder / "sites.toml"
        sites.write_text("".join(_site(outlet, run.at) for outlet in self._outlets))
        arguments = ["--sites", sites, "--state", self._state, "-o", self._output(run)]
        if "--matches-only" in run.options:
            watchlist = self._folder / "watchlist.txt"
            watchlist.write_text(WATCHED)
            arguments += ["--watchlist", watchlist]
        settings = [word for setting in _SETTINGS for word in ("-s", setting)]
        # No outlet's second host is in the sites file, which would open it.
        moved = [url for outlet in self._outlets for url in outlet.origins[1:]]
        if hosts := ",".join(urlsplit(url).hostname for url in moved):
            settings += ["-s", f"NEWSCLIP_ALLOW_PRIVATE={hosts}"]
        return [*arguments, *run.options, *settings]

    def _read_flags(self, run: Run, clock: int) -> None:
        saved = self._folder / f"status-{iso(run.at)[:16]}.json"
        self._launcher.run(clock, saved, "status", "--state", self._state, "--json")
        outlets = {}
        for outlet in self._outlets:
            address = urlsplit(outlet.origins[0])
            names = outlet.name, address.netloc, address.hostname
            outlets |= dict.fromkeys(names, outlet)
        for entry in json.loads(saved.read_text())["flagged"]:
            run.flagged[outlets[entry.pop("outlet")]] = entry

    def _kill_midway(self) -> Timer:
        """A moment after some request, so that the kill falls amid the work."""
        server, random = self._server, self._random
        fatal = len(server.hits) + random.randint(1, 5 * len(self._outlets))
        timer = Timer(random.uniform(0, 0.05), self._launcher.kill)
        server.on_hit = lambda: timer.start() if len(server.hits) == fatal else None
        return timer

    def _damage_state(self) -> None:
        with self._state.open("r+b") as file:
            file.seek(self._state.stat().st_size // 2)
            file.write(self._random.randbytes(_DAMAGE))


def _site(outlet: Outlet, now: int) -> str:
    entry = f'[[site]]\nurl = "{outlet.origins[0]}{outlet.kind.start}"\n'
    if outlet.kind.name != "renamed" or now >= outlet.turn:
        entry += f'name = "{outlet.name}"\n'
    if outlet.kind.trouble == "redesign":
        entry += f'body = ".{BODY_CLASS}"\n'
    return entry
