"""Asks inotify whether some folders have changed, which costs one call however many files they hold."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any


class Alarm:
    """Watches folders. Linux queues an event before the write that causes it returns, so no change is reported late."""

    def __init__(self) -> None:
        self._events: Any = None
        self._is_set = False
        if sys.platform == "linux":
            from inotify_simple import INotify, flags

            self._changes = flags.MODIFY | flags.ATTRIB | flags.CLOSE_WRITE | flags.CREATE | flags.DELETE
            self._changes |= flags.MOVED_FROM | flags.MOVED_TO | flags.MOVE_SELF | flags.DELETE_SELF
            # The system allows a user only so many.
            with suppress(OSError):
                self._events = INotify()

    def set(self, folders: Iterable[Path]) -> None:
        self._is_set = False
        if self._events:
            with suppress(OSError):
                for folder in folders:
                    self._events.add_watch(folder, self._changes)
                self._is_set = True

    def is_quiet(self) -> bool:
        """Whether the folders are unchanged since the last call. It is always false without inotify."""
        return self._is_set and not self._events.read(timeout=0)

    def close(self) -> None:
        self._is_set = False
        if self._events:
            self._events.close()
