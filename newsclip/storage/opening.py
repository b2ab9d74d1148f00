"""Which store the settings ask for."""

from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from newsclip.config import Config
from newsclip.storage.interfaces import Frontier, State, StorageError
from newsclip.storage.sqlite import STATE_SUFFIX, SqliteFrontier, SqliteState


def default_state_path(output: Path) -> Path:
    return output.with_name(output.name + STATE_SUFFIX)


def state_path(config: Config, output: Path) -> Path:
    """Where the state of a harvest into `output` is to be looked for."""
    if config.state:
        return Path(config.state).expanduser()
    return default_state_path(output if output.name else output / "-")


def open_stores(
    path: Path | None, config: Config, resources: ExitStack
) -> tuple[State, Frontier]:
    if not config.redis_url:
        state = resources.enter_context(closing(SqliteState(path)))
        return state, resources.enter_context(closing(SqliteFrontier()))
    _require_redis()
    from newsclip.storage.redis import Connection, RedisFrontier, RedisState

    connection = resources.enter_context(
        closing(Connection(config.redis_url, config.redis_prefix))
    )
    return RedisState(connection), resources.enter_context(
        closing(RedisFrontier(connection))
    )


def last_report(path: Path, config: Config) -> Any:
    """That of the last run to come to its end, or None."""
    with closing(_open_for_reading(path, config)) as state:
        return state.note("reports", "last")


def _open_for_reading(path: Path, config: Config) -> State:
    """Takes no lock and joins no run."""
    if not config.redis_url:
        return SqliteState(path, read_only=True)
    _require_redis()
    from newsclip.storage.redis import Connection, RedisState

    return RedisState(Connection(config.redis_url, config.redis_prefix))


def _require_redis() -> None:
    try:
        import scrapy_redis  # noqa: F401
    except ImportError:
        raise StorageError(
            "sharing a harvest needs an extra: in the checkout, pip install '.[redis]'"
        ) from None
