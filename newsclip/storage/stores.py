"""Opens the stores that the settings ask for."""

from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from newsclip.components import Shared
from newsclip.config import Config, read_config
from newsclip.storage.errors import StorageError
from newsclip.storage.frontier import Frontier
from newsclip.storage.journal import is_stream
from newsclip.storage.migrations import migrate
from newsclip.storage.sqlite import STATE_SUFFIX, SqliteBackend, SqliteFrontier
from newsclip.storage.state import Backend, State
from newsclip.storage.tables import OUTLET_REPORTS, RUN_REPORTS
from newsclip.storage.values import DAY
from newsclip.text.dates import timestamp

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

_ABANDONED = 7 * DAY


class Storage(Shared):
    """A crawl's state and frontier, which any component gets by `Storage.of(crawler)`.

    They are temporary unless a setting names an output, a state or a Redis server.
    """

    frontier: Frontier

    def __init__(self, config: Config) -> None:
        output = Path(config.output or "-").expanduser()
        is_temporary = not config.state and is_stream(output)
        path = None if is_temporary else state_path(config, output)
        backend = _open_backend(path, config)
        self.state = State(backend)
        if config.redis_url:
            from newsclip.storage.redis import RedisBackend, RedisFrontier

            assert isinstance(backend, RedisBackend)
            self.frontier = RedisFrontier(backend.connection)
        else:
            self.frontier = SqliteFrontier()
        migrate(self.state)
        self.state.prune()

    @classmethod
    def from_crawler(cls, crawler: "Crawler") -> "Storage":
        from scrapy import signals  # `newsclip status` needs no Scrapy

        storage = cls(read_config(crawler.settings))
        crawler.signals.connect(storage.close, signals.engine_stopped)
        return storage

    def close(self) -> None:
        self.frontier.close()
        self.state.close()


def default_state_path(output: Path) -> Path:
    return output.with_name(output.name + STATE_SUFFIX)


def state_path(config: Config, output: Path) -> Path:
    """Return where the state of a harvest into `output` lies."""
    if config.state:
        return Path(config.state).expanduser()
    return default_state_path(output if output.name else output / "-")


def read_state(path: Path, config: Config) -> closing[State]:
    """Open a state to read it, while a harvest may be running."""
    return closing(State(_open_backend(path, config, read_only=True)))


def outlet_reports(path: Path, config: Config) -> list[dict[str, Any]]:
    """Return what the latest whole poll of each outlet found. It takes no lock.

    An outlet `is_abandoned` if others have been harvested for a week without it.
    """
    with read_state(path, config) as state:
        reports, last = dict(state.scan(OUTLET_REPORTS)), state.get(RUN_REPORTS, "last")
    # State of version 1 has only its last run.
    for one in last["outlets"] if last else ():
        checked = last["ended"] if last and last["finished"] else None
        reports.setdefault(one["outlet"], one | {"checked": checked})
    in_order = sorted(reports.values(), key=_checked)
    return [
        one | {"is_abandoned": _checked(in_order[-1]) - _checked(one) > _ABANDONED}
        for one in in_order
    ]


def _checked(report: dict[str, Any]) -> float:
    return timestamp(report["checked"]) or 0


def _open_backend(
    path: Path | None, config: Config, read_only: bool = False
) -> Backend:
    if not config.redis_url:
        return SqliteBackend(path, read_only=read_only)
    if not find_spec("redis"):
        raise StorageError(
            "sharing a harvest needs an extra: in the checkout, pip install '.[redis]'"
        )
    from newsclip.storage.redis import Connection, RedisBackend

    return RedisBackend(Connection(config.redis_url, config.redis_prefix))
