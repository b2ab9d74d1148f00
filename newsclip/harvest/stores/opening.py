"""Which store the settings ask for."""

from contextlib import ExitStack, closing
from pathlib import Path

from newsclip.config import Config
from newsclip.harvest.stores.interfaces import Frontier, State, StorageError
from newsclip.harvest.stores.sqlite import STATE_SUFFIX, SqliteFrontier, SqliteState


def default_state_path(output: Path) -> Path:
    return output.with_name(output.name + STATE_SUFFIX)


def open_stores(path: Path | None, config: Config, resources: ExitStack) -> tuple[State, Frontier]:
    if not config.redis_url:
        state = resources.enter_context(closing(SqliteState(path)))
        return state, resources.enter_context(closing(SqliteFrontier()))
    _require_redis()
    from newsclip.harvest.stores.redis import Connection, RedisFrontier, RedisState

    connection = resources.enter_context(closing(Connection(config.redis_url, config.redis_prefix)))
    return RedisState(connection), resources.enter_context(closing(RedisFrontier(connection)))


def open_for_reading(path: Path, config: Config) -> State:
    """Takes no lock and joins no run."""
    if not config.redis_url:
        return SqliteState(path, read_only=True)
    _require_redis()
    from newsclip.harvest.stores.redis import Connection, RedisState

    return RedisState(Connection(config.redis_url, config.redis_prefix))


def _require_redis() -> None:
    try:
        import scrapy_redis  # noqa: F401
    except ImportError:
        raise StorageError("sharing a harvest needs an extra: pip install 'newsclip[redis]'") from None
