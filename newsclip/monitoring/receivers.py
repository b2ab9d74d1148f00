"""Sends messages through Apprise, and keeps the secrets in its URLs out of the log."""

import logging
import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import Any

from newsclip.config import SettingError
from newsclip.monitoring.digests import ALERT_BYTES, Message, Room
from newsclip.urls.identity import digest

# Less than this cannot hold a headline and a URL, so Apprise splits the message.
_MIN_MESSAGE_BYTES = 1_000
# Apprise waits 4 s, and a hook that works before it answers would be sent all again.
_READ_TIMEOUT = 30  # seconds
_STATUS = re.compile(r"\berror=(\d{3})")  # as Apprise's plug-ins log it


@dataclass
class Delivery:
    """What became of one message. A target is a topic, chat or address in a URL."""

    skipped: Collection[str] = ()  # the targets that have it already
    is_sent: bool = False  # to every target
    status: int | None = None  # of an HTTP answer that refused it
    tried: Counter[str] = field(default_factory=Counter)
    taken: Counter[str] = field(default_factory=Counter)

    @property
    def reached(self) -> list[str]:
        """The targets that took every piece into which Apprise split the message."""
        pieces = max(self.tried.values(), default=0)
        return [target for target, count in self.taken.items() if count >= pieces]

    @property
    def cause(self) -> str:
        if self.status and 300 <= self.status < 400:
            return f"it answered {self.status}, so give the URL to which it has moved"
        return f"it answered {self.status}" if self.status else "it did not confirm"


_delivery: ContextVar[Delivery] = ContextVar("delivery")


class Receiver:
    """One Apprise URL. `name` and `key` stand for it in the log and in the state."""

    def __init__(self, url: str, number: int) -> None:
        if not find_spec("apprise"):
            raise SettingError(
                "--notify needs an extra: in the checkout, pip install '.[notify]'"
            )
        import apprise

        with _watched(Delivery()):
            asset = apprise.AppriseAsset(app_id="newsclip")
            # After a 301 or 302 the POST would be an empty GET, which may well succeed.
            asset.http_redirects = False
            service: Any = apprise.Apprise.instantiate(url.strip(), asset)
        if service is None:
            raise SettingError(
                f"--notify (NEWSCLIP_NOTIFY): Apprise does not accept URL number "
                f"{number}; its form is like ntfys://topic or json://host/path"
            )
        service.overflow_mode = apprise.OverflowMode.SPLIT
        if not re.search(r"(?i)[?&]rto=", url):
            service.socket_read_timeout = max(
                service.socket_read_timeout, _READ_TIMEOUT
            )
        if len(service) > 1:
            # Plug-ins call these for each target, so that a retry can pass it over.
            service.is_delivered, service.mark_delivered = (
                _is_delivered,
                _mark_delivered,
            )
        self.name = f"receiver {number} ({service.service_name})"
        self.key = digest(url)[:8]
        self.room = _room_in(service)
        self.timeout: float = sum(service.request_timeout) * max(len(service), 1)
        self._service = service

    def send(self, message: Message, skipped: Collection[str] = ()) -> Delivery:
        """Block until the receiver answers. A plug-in that raises has not sent."""
        with _watched(delivery := Delivery(skipped)), suppress(Exception):
            sent = self._service.notify(message.body, message.title, body_format="text")
            delivery.is_sent = bool(sent)
        return delivery


def _room_in(service: Any) -> Room:
    # Some services count the title in, and Apprise lengthens text as it escapes it.
    size = max(service.body_maxlen * 3 // 4, _MIN_MESSAGE_BYTES)
    if service.service_name == "ntfy":
        # Apprise allows 7,800 characters. ntfy takes 4,096 bytes, and 8 KB as JSON,
        # in which two bytes of Greek or Arabic are six.
        size = ALERT_BYTES
    # Apprise drops the lines past the limit, and may spend the first on the title.
    if lines := service.body_max_line_count:
        return Room(size, max(lines - (service.title_maxlen <= 0), 1))
    return Room(size)


def _is_delivered(key: object, per_message: bool = False) -> bool:
    delivery, target = _delivery.get(), digest(repr(key))[:8]
    delivery.tried[target] += 1
    return target in delivery.skipped


def _mark_delivered(key: object, per_message: bool = False) -> None:
    _delivery.get().taken[digest(repr(key))[:8]] += 1


@contextmanager
def _watched(delivery: Delivery) -> Iterator[None]:
    """Drop what this thread logs: Apprise and the libraries below it log their URLs."""
    for handler in logging.root.handlers:
        handler.addFilter(_is_not_from_apprise)  # it is added only once
    logging.getLogger("apprise").addFilter(_note_status)
    token = _delivery.set(delivery)
    try:
        yield
    finally:
        _delivery.reset(token)


def _is_not_from_apprise(record: logging.LogRecord) -> bool:
    return _delivery.get(None) is None


def _note_status(record: logging.LogRecord) -> bool:
    if (delivery := _delivery.get(None)) and record.levelno >= logging.WARNING:
        found = _STATUS.search(record.getMessage())
        delivery.status = int(found[1]) if found else delivery.status
    return True
