"""The errors that any store may raise."""


class StorageError(Exception):
    """The state or the output cannot be used. The message is for the user."""


class Busy(StorageError):
    """Another harvest is using the state or the output."""


class BrokenPipe(StorageError):
    """The program that read the output has gone, perhaps with lines unread."""


class Damaged(StorageError):
    """The state's file is not as it was written."""
