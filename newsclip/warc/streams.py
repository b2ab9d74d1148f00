"""Let a pipe or a download be read as a file is, without storing all of it."""

from collections.abc import Callable

# Passing over damage means going back to the start of the damaged record. This is three
# times the largest page that is read by default.
_REPLAY_BYTES = 32 << 20


class ReplayableStream:
    """A stream that can seek among the bytes that it read last."""

    def __init__(self, read: Callable[[int], bytes], opening: bytes = b"") -> None:
        self._read = read
        self._kept = bytearray(opening)
        self._start = self._position = 0  # `_start` is the offset of the kept bytes
        self._error: Exception | None = None

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int) -> int:
        self._position = max(offset, self._start)
        return self._position

    def read(self, size: int) -> bytes:
        first = self._position - self._start
        while len(self._kept) < first + size and self._fill(first + size):
            pass
        data = bytes(self._kept[first : first + size])
        if self._error and not data:
            raise self._error
        self._position += len(data)
        if (surplus := len(self._kept) - _REPLAY_BYTES) > 0:
            del self._kept[:surplus]
            self._start += surplus
        return data

    def _fill(self, wanted: int) -> bool:
        """Hold back an error until the bytes that came before it have been read."""
        try:
            more = b"" if self._error else self._read(wanted - len(self._kept))
        except Exception as error:
            more, self._error = b"", error
        self._kept += more
        return bool(more)
