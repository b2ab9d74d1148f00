"""Sends messages through Apprise, and keeps the secrets in its URLs out of the log."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from importlib.util import find_spec

from newsclip.config import SettingError
from newsclip.monitoring.digests import Message
from newsclip.urls.identity import digest

# Less than this cannot hold a headline and a URL, so Apprise splits the message.
_MIN_MESSAGE_LENGTH = 1_000

_in_apprise = ContextVar("in_apprise", default=False)


class Receiver:
    """One Apprise URL. `name` and `key` stand for it in the log and in the state."""

    def __init__(self, url: str, number: int) -> None:
        if not find_spec("apprise"):
            raise SettingError(
                "--notify needs an extra: in the checkout, pip install '.[notify]'"
            )
        import apprise

        with _unlogged():
            asset = apprise.AppriseAsset(app_id="newsclip", async_mode=False)
            service = apprise.Apprise.instantiate(url.strip(), asset)
        if service is None:
            raise SettingError(
                f"--notify (NEWSCLIP_NOTIFY): Apprise does not accept URL number "
                f"{number}; its form is like ntfys://topic or json://host/path"
            )
        service.overflow_mode = apprise.OverflowMode.SPLIT
        self.name = f"receiver {number} ({service.service_name})"
        self.key = digest(url)[:8]
        # Some services count the title in, and Apprise lengthens text as it escapes it.
        self.max_length = max(service.body_maxlen * 3 // 4, _MIN_MESSAGE_LENGTH)
        self._apprise = apprise.Apprise(service, asset)

    def send(self, message: Message) -> bool:
        """Block until the receiver answers, and return whether it took the message."""
        with _unlogged():
            sent = self._apprise.notify(message.body, message.title, body_format="text")
        return bool(sent)


@contextmanager
def _unlogged() -> Iterator[None]:
    """Drop what this thread logs: Apprise and the libraries below it log their URLs."""
    for handler in logging.root.handlers:
        handler.addFilter(_is_not_from_apprise)  # it is added only once
    token = _in_apprise.set(True)
    try:
        yield
    finally:
        _in_apprise.reset(token)


def _is_not_from_apprise(record: logging.LogRecord) -> bool:
    return not _in_apprise.get()
